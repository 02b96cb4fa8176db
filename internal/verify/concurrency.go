package verify

import (
	"fmt"
	"net/http"
	"slices"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/worker"
	"routebench/internal/workload/scenario"
)

const simultaneous = 32

// concurrency holds many requests inside their handlers at once: to one URL, to
// one route with different values, and to different routes. It returns the
// evidence if the router lets fewer in, and a problem if it mixes them up.
func (e *examiner) concurrency(table route.Table, requests []route.Request) (serialized string, problem *result.Problem, err error) {
	// Handlers answer through the body, which a router may drop for HEAD.
	requests = slices.DeleteFunc(slices.Clone(requests), func(r route.Request) bool { return r.Method == http.MethodHead })
	if len(requests) == 0 {
		return "", nil, nil
	}
	widest := slices.MaxFunc(requests, func(a, b route.Request) int { return len(a.Values) - len(b.Values) })
	for _, crowd := range []struct {
		name     string
		requests []route.Request
	}{
		{"to different URLs", requests[:min(simultaneous, len(requests))]},
		{"to one route", route.NewGenerator(table, 1).Sweeps([]int{widest.Route}, simultaneous)},
		{"to one URL", slices.Repeat([]route.Request{widest}, simultaneous)},
	} {
		reply, err := e.ask(worker.Order{Meet: &worker.Meet{Requests: crowd.requests}})
		if err != nil {
			return "", nil, crash{nil, fmt.Errorf("under %d simultaneous requests %s: %w", len(crowd.requests), crowd.name, err)}
		}
		for i, seen := range reply.Observations {
			if problem := judgeInCrowd(table, crowd.requests[i], seen); problem != nil {
				return "", problem, nil
			}
		}
		if reply.Inside < len(crowd.requests) {
			return fmt.Sprintf("%d of %d simultaneous requests %s", reply.Inside, len(crowd.requests), crowd.name), nil, nil
		}
	}
	return "", nil, nil
}

func judgeInCrowd(table route.Table, request route.Request, seen worker.Observation) *result.Problem {
	if seen.Body == string(scenario.Identify(request.Route, request.Values)) && seen.Panic == "" {
		return nil
	}
	problem := &result.Problem{
		Kind: result.ProblemMisrouted, Route: table[request.Route].String(), Request: request.String(),
		Cause: causeMixesUp, Expected: reached(table[request.Route], request.Values),
		Got: message(fmt.Sprintf("status %d and the body %q, which is not its handler's", seen.Status, seen.Body)),
	}
	if index, values, ok := scenario.ParseIdentity(seen.Body); ok && index < len(table) {
		problem.Got = message(reached(table[index], values))
	}
	if seen.Panic != "" {
		problem.Kind, problem.Cause, problem.Got = result.ProblemCrash, causeCrowdPanic, message(seen.Panic)
	}
	return problem
}
