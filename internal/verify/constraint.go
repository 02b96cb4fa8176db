package verify

import (
	"fmt"
	"slices"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/wire"
)

// nearMissSeed is fixed, since near misses are never timed.
const nearMissSeed = 1

// Diverted gives the route that takes a request from its own once constraints
// are dropped. held is the table without them. A router is not at fault for that.
func Diverted(held *route.Matcher, request route.Request) (taker int, diverted bool) {
	taker, values := held.Match(request.Method, request.Path(), nil)
	return taker, taker != request.Route || taker != route.Miss && !slices.Equal(values, request.Values)
}

// keepUndiverted leaves out the requests that only a dropped constraint would
// send the right way, and names the routes that cannot do without it.
func (s *survey) keepUndiverted(held route.Table, requests []route.Request) []route.Request {
	if len(s.dropped) == 0 {
		return requests
	}
	matcher := route.NewMatcher(held)
	return slices.DeleteFunc(requests, func(request route.Request) bool {
		taker, diverted := Diverted(matcher, request)
		if diverted && !s.isFaulty(s.accepted[taker]) {
			s.faults[s.accepted[taker]] = inexpressible(wire.NeedsConstraint, s.accepted[request.Route])
		}
		return diverted
	})
}

// findUnchecked sends near misses, for the constraints that the router says it checks.
func (s *survey) findUnchecked(registered, held route.Table) error {
	if s.overLimit() || !slices.ContainsFunc(held, route.Route.HasConstraint) {
		return nil
	}
	misses := route.NewGenerator(held, nearMissSeed).NearMisses()
	requests := make([]route.Request, len(misses))
	for i, miss := range misses {
		requests[i] = miss.Request
	}
	return s.send(requests, wire.WorkRead, func(request route.Request, seen wire.Observation) bool {
		of := misses[0].Of
		misses = misses[1:]
		problem := s.judge(registered, request, seen)
		if problem != nil && !s.isFaulty(s.accepted[of]) {
			if seen.Handlers > 0 && seen.Route == of {
				problem.Cause = "takes a value that breaks the constraint"
			}
			s.faults[s.accepted[of]] = fault{Problem: *problem, request: &request, nearMiss: true}
		}
		return !s.overLimit()
	})
}

// droppedChecks lists the constraints that a router leaves to the handlers of the routes that it serves.
func (s *survey) droppedChecks(written route.Table) (checks []result.Check) {
	dropped := route.Dropped{}
	for at, places := range s.dropped {
		if index := s.accepted[at]; !s.isFaulty(index) {
			dropped[index] = places
		}
	}
	if len(dropped) == 0 {
		return nil
	}
	owners := map[[2]int]string{}
	for _, miss := range route.NewGenerator(written, nearMissSeed).NearMisses() {
		if miss.Route != route.Miss {
			owners[[2]int{miss.Of, miss.Place}] = written[miss.Route].String()
		}
	}
	for index, r := range written {
		for _, place := range dropped[index] {
			checks = append(checks, result.Check{
				Route: r.String(), Param: r.Params()[place], Constraint: r.Constraints()[place], Otherwise: owners[[2]int{index, place}],
			})
		}
	}
	return checks
}

func warnOfDropped(row *result.Row, checks []result.Check) {
	row.DroppedConstraints = checks
	if len(checks) == 0 {
		return
	}
	symptom := "cannot check the constraint in " + checks[0].Route
	if len(checks) > 1 {
		symptom = fmt.Sprintf("cannot check %d constraints, such as that in %s", len(checks), checks[0].Route)
	}
	row.Warn(result.ConstraintsDropped, symptom, "any value reaches the handler, and no time is spent on the check", "move the checks into your handlers")
}
