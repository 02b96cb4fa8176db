package syntax

import "routebench/internal/route"

// Numbering gives, for the number with which a handler answers, its route's index in the table.
type Numbering []int

// Number is the numbering of a server that registers these entries.
func Number(entries []Entry) Numbering {
	numbering := make(Numbering, len(entries))
	for number, entry := range entries {
		numbering[number] = entry.Route
	}
	return numbering
}

// Numberings lists those that a subject of any syntax can have on a table that
// it serves whole. A Go subject's comes first, and is the table's own order.
func Numberings(table route.Table) []Numbering {
	all := []Numbering{table.Indexes()}
	for _, registrar := range []Registrar{{}, {Any: route.Any}, {Any: route.Any, AnyExclusive: true}} {
		registrar.Translate = func(route.Route) (Translation, error) { return Translation{}, nil }
		entries, _ := registrar.Entries(table)
		all = append(all, Number(entries))
	}
	return all
}
