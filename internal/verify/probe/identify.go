package probe

import (
	"net/http"

	"routebench/internal/route"
	"routebench/internal/syntax"
	"routebench/internal/wire"
)

// identify reads from an answer which handler gave it, and with what values.
func identify(table route.Table, numbering syntax.Numbering, request route.Request, seen wire.Observation) wire.Observation {
	seen.Route, seen.Values = route.Miss, nil
	if index, values, known := numbering.Identify(table, request.Path(), seen.Body); known && seen.Status == http.StatusOK {
		seen.Handlers, seen.Route, seen.Values = 1, index, values
	}
	return seen
}
