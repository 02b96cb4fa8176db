package verify

import (
	"net/http"
	"slices"

	"routebench/internal/route"
	"routebench/internal/wire"
)

// HeadsAlone prepares a second look at HEAD requests whose answers named no handler,
// and so may have come from a GET route's. It gives the indexes of the table's HEAD
// routes, and those requests for a table of them alone.
func HeadsAlone(table route.Table, nameless []route.Request) (heads []int, requests []route.Request) {
	heads = slices.DeleteFunc(table.Indexes(), func(index int) bool { return table[index].Method != http.MethodHead })
	matcher := route.NewMatcher(table)
	for _, request := range nameless {
		at, isHeads := slices.BinarySearch(heads, request.Route)
		if other, _ := matcher.Match(http.MethodGet, request.Path(), nil); isHeads && other != route.Miss {
			request.Route = at
			requests = append(requests, request)
		}
	}
	return heads, requests
}

func (s *survey) findUnreachedHeads(registered route.Table) error {
	heads, requests := HeadsAlone(registered, s.nameless)
	if len(requests) == 0 || s.overLimit() {
		return nil
	}
	alone := registered.Pick(heads)
	if _, err := s.reload(alone); err != nil {
		return err
	}
	return s.send(requests, wire.WorkRead, func(request route.Request, seen wire.Observation) bool {
		s.note(s.accepted[heads[request.Route]], s.judge(alone, request, seen), request)
		return !s.overLimit()
	})
}
