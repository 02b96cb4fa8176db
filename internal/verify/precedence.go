package verify

import (
	"fmt"
	"maps"
	"slices"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/wire"
)

// FollowsOwnRule reports whether a request went to a rival of its route, in a router
// that documents its own precedence. That is a difference, and no fault.
func FollowsOwnRule(precedence string, table route.Table, request route.Request, seen wire.Observation) bool {
	return precedence != "" && reachedRival(table, request, seen)
}

func reachedRival(table route.Table, request route.Request, seen wire.Observation) bool {
	return seen.Handlers == 1 && seen.Status/100 == 2 && table.IsRival(request, seen.Route, seen.Values)
}

// judge is Judge for the subject that is examined.
func (e *examiner) judge(table route.Table, request route.Request, seen wire.Observation) *result.Problem {
	if FollowsOwnRule(e.precedence, table, request, seen) {
		return nil
	}
	return Judge(table, request, seen)
}

// overruling is a request that a router's own precedence sends to another route.
type overruling struct {
	request route.Request
	taker   int // in the survey's table; route.Miss where its rule cannot choose, and it answers with an error
}

// findOverruled asks for paths that fit two routes which cross. Routers choose
// between those by different rules, so no answer counts as a fault.
func (s *survey) findOverruled(registered, held route.Table) error {
	contested := s.keepUndiverted(held, route.NewGenerator(registered, 1).Contested())
	return s.send(contested, wire.WorkRead, func(request route.Request, seen wire.Observation) bool {
		switch index := s.accepted[request.Route]; {
		case reachedRival(registered, request, seen):
			s.overruled[index] = overruling{request, s.accepted[seen.Route]}
		case seen.Status/100 == 5:
			s.overruled[index] = overruling{request, route.Miss}
		}
		return true
	})
}

// precedenceWarning names the routes as written. It is nil where no request was overruled.
func (s *survey) precedenceWarning(written route.Table) *result.Warning {
	if len(s.overruled) == 0 {
		return nil
	}
	index := slices.Min(slices.Collect(maps.Keys(s.overruled)))
	first := s.overruled[index]
	symptom := fmt.Sprintf("answers %s with a server error, since it fits %s and another route", first.request, written[index])
	if first.taker != route.Miss {
		symptom = fmt.Sprintf("sends %s to %s, and not to %s", first.request, written[first.taker], written[index])
	}
	if len(s.overruled) > 1 {
		symptom += fmt.Sprintf("; %d routes in all lose such paths", len(s.overruled))
	}
	cause := "both routes fit, and it does not prefer the one with the leftmost literal"
	if s.precedence != "" {
		cause = "both routes fit, and its documented precedence is: " + oneLine(s.precedence)
	}
	return new(result.NewWarning(result.PrecedenceDiffers, symptom, cause, "make sure that no client sends such a path, or rename one route"))
}
