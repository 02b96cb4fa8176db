package syntax

import (
	"slices"

	"routebench/internal/route"
	"routebench/internal/wire"
)

// Entry is one registration with a router.
type Entry struct {
	Method string
	Translation
	Route int // its index in the table
}

// Registrar turns a table into a router's registrations.
type Registrar struct {
	Translate    func(route.Route) (Translation, error)
	Any          string
	AnyExclusive bool
}

// Entries is [Registrar.Entries] for a router with this syntax.
func (s Syntax) Entries(table route.Table) ([]Entry, wire.Loaded) {
	return Registrar{s.Translate, s.Any, s.AnyExclusive}.Entries(table)
}

// commonMethods stand for route.Any where a router has no word for it. HEAD
// comes first, as in a table's order of registration.
var commonMethods = []string{"HEAD", "DELETE", "GET", "OPTIONS", "PATCH", "POST", "PUT"}

// Entries lists the registrations in their order, and says what the router cannot express.
func (r Registrar) Entries(table route.Table) (entries []Entry, loaded wire.Loaded) {
	translations, loaded := r.translate(table)
	taken := methodsBesideAny(table.Without(loaded.Dropped), loaded.Inexpressible)
	for _, index := range table.RegistrationOrder() {
		if _, left := loaded.Inexpressible[index]; left {
			continue
		}
		methods := []string{table[index].Method}
		switch others := taken[index]; {
		case methods[0] != route.Any:
		case r.Any != "" && (len(others) == 0 || !r.AnyExclusive):
			methods[0] = r.Any
		default:
			methods = slices.DeleteFunc(slices.Clone(commonMethods), func(method string) bool { return slices.Contains(others, method) })
			loaded.ByEachMethod = append(loaded.ByEachMethod, index)
		}
		for _, method := range methods {
			at := len(entries)
			// The HEAD that stands for Any also comes before the GET that its path has already.
			for method == "HEAD" && at > 0 && table[entries[at-1].Route].PathShape() == table[index].PathShape() {
				at--
			}
			entries = slices.Insert(entries, at, Entry{method, translations[index], index})
		}
	}
	return entries, loaded
}

func (r Registrar) translate(table route.Table) ([]Translation, wire.Loaded) {
	translations := make([]Translation, len(table))
	loaded := wire.Loaded{Inexpressible: map[int]string{}, Dropped: route.Dropped{}}
	for index := range table {
		translation, err := r.Translate(table[index])
		if err != nil {
			loaded.Inexpressible[index] = err.Error()
		} else if len(translation.Dropped) > 0 {
			loaded.Dropped[index] = translation.Dropped
		}
		translations[index] = translation
	}
	loaded.Twins = table.Twins(loaded.Dropped)
	for index := range loaded.Twins {
		loaded.Inexpressible[index] = wire.NeedsConstraint
	}
	return translations, loaded
}

// methodsBesideAny gives, for each route for Any, the methods that have a route of their own on its path.
func methodsBesideAny(table route.Table, left map[int]string) map[int][]string {
	anyAt := map[string]int{}
	for index, r := range table {
		if _, isLeft := left[index]; r.Method == route.Any && !isLeft {
			anyAt[r.PathShape()] = index
		}
	}
	if len(anyAt) == 0 {
		return nil
	}
	taken := map[int][]string{}
	for index, r := range table {
		_, isLeft := left[index]
		if at, shared := anyAt[r.PathShape()]; shared && at != index && !isLeft {
			taken[at] = append(taken[at], r.Method)
		}
	}
	return taken
}
