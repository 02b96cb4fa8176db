package worker

import (
	"slices"

	"routebench/internal/route"
	"routebench/internal/wire"
)

// Translation is a route's path in a router's syntax.
type Translation struct {
	Path    string
	Keys    []string // by which the parameters are read
	Dropped []int    // the places in Keys of those whose constraint the router cannot check
}

// commonMethods stand for route.Any where a router has no word for it. HEAD
// comes first, as in a table's order of registration.
var commonMethods = []string{"HEAD", "DELETE", "GET", "OPTIONS", "PATCH", "POST", "PUT"}

// handlers makes the handlers of the lines, in the order of registration, and
// says what the router cannot express. A handler's index is its line's.
func (s Subject) handlers(lines []string) (handlers []*Handler, loaded wire.Loaded) {
	table := route.NewTable(lines...)
	translations, loaded := s.translate(table)
	taken := methodsBesideAny(table.Without(loaded.Dropped), loaded.Inexpressible)
	for _, index := range table.RegistrationOrder() {
		if _, left := loaded.Inexpressible[index]; left {
			continue
		}
		methods := []string{table[index].Method}
		switch others := taken[index]; {
		case methods[0] != route.Any:
		case s.Any != "" && (len(others) == 0 || !s.AnyExclusive):
			methods[0] = s.Any
		default:
			methods = slices.DeleteFunc(slices.Clone(commonMethods), func(method string) bool { return slices.Contains(others, method) })
			loaded.PerMethod = true
		}
		for _, method := range methods {
			handlers = append(handlers, &Handler{
				Method: method, Path: translations[index].Path,
				index: index, keys: translations[index].Keys, catchAll: table[index].HasCatchAll(),
			})
		}
	}
	return handlers, loaded
}

func (s Subject) translate(table route.Table) ([]Translation, wire.Loaded) {
	translations := make([]Translation, len(table))
	loaded := wire.Loaded{Inexpressible: map[int]string{}, Dropped: route.Dropped{}}
	for index, r := range table {
		translation, err := s.Translate(r)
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
