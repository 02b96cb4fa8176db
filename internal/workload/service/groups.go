package service

import (
	"slices"

	"routebench/internal/route"
	"routebench/internal/workload/scenario"
)

const (
	leastInAGroup = 3
	mostDepth     = 3
)

// Grouped has a table in nested groups, each with one mark. A group has every route at
// or under its prefix, so it is the same to a router that runs middleware by prefix.
func Grouped(table route.Table, requests []route.Request) *App {
	n := nester{table: table}
	return newApp(n.group(table.Indexes(), 0, 0), requests)
}

type nester struct {
	table route.Table
	marks scenario.Middleware
}

// group arranges routes that share their first so many segments.
func (n *nester) group(indexes []int, shared, depth int) (group scenario.Group) {
	var own []int
	for len(indexes) > 0 {
		next := n.prefix(indexes[0], shared+1)
		isAlike := func(index int) bool { return n.prefix(index, shared+1) == next }
		alike := slices.DeleteFunc(slices.Clone(indexes), func(index int) bool { return !isAlike(index) })
		indexes = slices.DeleteFunc(indexes, isAlike)
		if next == "" || len(alike) < leastInAGroup || depth == mostDepth {
			own = append(own, alike...)
			continue
		}
		length := n.commonLength(alike, shared+1)
		inner := n.group(slices.Clone(alike), length, depth+1)
		n.marks++
		inner.Prefix, inner.Middleware = n.prefix(alike[0], length), []scenario.Middleware{n.marks}
		group.Groups = append(group.Groups, inner)
	}
	group.Routes = endpoints(n.table, own)
	return group
}

// prefix is "" for a route with fewer segments.
func (n *nester) prefix(index, length int) string {
	if segments := n.table[index].Segments; len(segments) >= length {
		return route.Route{Segments: segments[:length]}.Pattern()
	}
	return ""
}

func (n *nester) commonLength(indexes []int, atLeast int) int {
	next := n.prefix(indexes[0], atLeast+1)
	if next == "" || slices.ContainsFunc(indexes, func(index int) bool { return n.prefix(index, atLeast+1) != next }) {
		return atLeast
	}
	return n.commonLength(indexes, atLeast+1)
}
