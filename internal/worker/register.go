package worker

import (
	"routebench/internal/route"
	"routebench/internal/syntax"
	"routebench/internal/wire"
)

// handlers makes the handlers of the lines, in the order of registration, and
// says what the router cannot express. A handler's index is its line's.
func (s Subject) handlers(lines []string) (handlers []*Handler, loaded wire.Loaded) {
	table := route.NewTable(lines...)
	entries, loaded := syntax.Registrar{Translate: s.Translate, Any: s.Any, AnyExclusive: s.AnyExclusive}.Entries(table)
	for _, entry := range entries {
		handlers = append(handlers, &Handler{
			Method: entry.Method, Path: entry.Path,
			index: entry.Route, keys: entry.Keys, catchAll: table[entry.Route].HasCatchAll(),
		})
	}
	return handlers, loaded
}
