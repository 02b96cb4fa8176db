package route

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Table is a list of routes, no two of one Shape, in the order their author
// gave them.
type Table []Route

// NewTable makes a table of lines that are known to be valid.
func NewTable(lines ...string) Table {
	table := make(Table, len(lines))
	for i, line := range lines {
		table[i] = MustParse(line)
	}
	return table
}

// Traffic says how often each route of a table was requested.
type Traffic struct {
	Counts []int64 // one for each route of the table
	Misses int64   // requests that match no route
}

// Hash identifies the table's routes, whatever their order.
func (t Table) Hash() string {
	lines := t.Lines()
	slices.Sort(lines)
	return shortHash(lines)
}

// Hash identifies a table together with its weights.
func (traffic Traffic) Hash(table Table) string {
	lines := table.Lines()
	for i := range lines {
		lines[i] += fmt.Sprint("\t", traffic.Counts[i])
	}
	slices.Sort(lines)
	return shortHash(append(lines, fmt.Sprint(traffic.Misses)))
}

func shortHash(lines []string) string {
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return hex.EncodeToString(sum[:8])
}

// Lines gives each route as text.
func (t Table) Lines() []string {
	lines := make([]string, len(t))
	for i, route := range t {
		lines[i] = route.String()
	}
	return lines
}

// Renamed names the parameters of every route by position.
func (t Table) Renamed() Table {
	renamed := make(Table, len(t))
	for i, route := range t {
		renamed[i] = route.Renamed()
	}
	return renamed
}

// Indexes lists every index of the table.
func (t Table) Indexes() []int {
	indexes := make([]int, len(t))
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// Pick returns the routes at the given indexes.
func (t Table) Pick(indexes []int) Table {
	picked := make(Table, len(indexes))
	for i, index := range indexes {
		picked[i] = t[index]
	}
	return picked
}

// RegistrationOrder lists the table's indexes most specific first, with HEAD
// before GET and Any last. A router in which the first registered route wins then agrees
// with the reference matcher, and one that adds HEAD to each GET finds it taken.
func (t Table) RegistrationOrder() []int {
	order := t.Indexes()
	methodKey := func(r Route) string {
		if r.Method == Any {
			return "~"
		}
		return strings.TrimPrefix(r.Method, "HEAD")
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(
			slices.CompareFunc(t[a].Segments, t[b].Segments, compareSegments),
			cmp.Compare(methodKey(t[a]), methodKey(t[b])),
		)
	})
	return order
}

// compareSegments puts the more specific segment first.
func compareSegments(a, b Segment) int {
	if a.Kind != b.Kind {
		return cmp.Compare(a.Kind, b.Kind)
	}
	return cmp.Or(
		cmp.Compare(b.literalLength(), a.literalLength()),
		cmp.Compare(a.breadth(), b.breadth()),
		cmp.Compare(a.format(false), b.format(false)),
	)
}

// breadth is smaller the more a segment's constraints rule out.
func (s Segment) breadth() float64 {
	total := math.Inf(1)
	if s.hasConstraint() {
		total = 1
	}
	for _, part := range s.Parts {
		if rule := part.Rule(); rule != nil {
			total *= rule.breadth
		} else if part.IsParam {
			total *= longestValue
		}
	}
	return total
}

func (s Segment) literalLength() int {
	length := 0
	for _, part := range s.Parts {
		if !part.IsParam {
			length += len(part.Text)
		}
	}
	return length
}
