package load

import (
	"context"
	"fmt"
	"net/http"

	"routebench/internal/result"
	"routebench/internal/wire"
	"routebench/internal/workload/scenario"
	"routebench/internal/workload/service"
)

// middlewareProbe is a request to the service that no route of its group takes.
// The application's middleware shows by the id that it copies, and the group's by
// its refusal of a request without a token.
type middlewareProbe struct {
	name, method, path string
	try                func(ask asker) (outcome string, last *response)
}

// asker sends a probe's request, and returns nil if no answer came.
type asker func(withToken bool) *response

const (
	probeID   = "middleware-probe"
	groupPath = scenario.APIPrefix + "/customers"

	runs, skipped, noAnswer = "runs", "skipped", "no answer"
)

var middlewareProbes = []middlewareProbe{
	{"app middleware on a 404", http.MethodGet, unknownPath, appsRuns},
	{"app middleware on a 405", http.MethodPut, scenario.HealthPath, appsRuns},
	{"app middleware on a preflight", http.MethodOptions, scenario.HealthPath, appsRuns},
	{"group middleware on a 404", http.MethodGet, scenario.APIPrefix + unknownPath, groupsRuns},
	{"group middleware on a 405", http.MethodPut, groupPath, groupsRuns},
	{"group middleware on a preflight", http.MethodOptions, groupPath, groupsRuns},
	{"group middleware beside the group", http.MethodGet, scenario.SamePrefixPath, groupsLeaks},
	{"group middleware on a longer prefix", http.MethodGet, scenario.SimilarPrefixPath, groupsLeaks},
}

func appsRuns(ask asker) (string, *response) {
	got := ask(false)
	return whether(got, func() bool { return got.header.Get(scenario.RequestIDHeader) == probeID }), got
}

func groupsRuns(ask asker) (string, *response) {
	got := ask(false)
	return whether(got, func() bool { return got.status == http.StatusUnauthorized }), got
}

func whether(got *response, ran func() bool) string {
	switch {
	case got == nil:
		return noAnswer
	case ran():
		return runs
	}
	return skipped
}

// groupsLeaks asks for a route that was registered outside the group.
func groupsLeaks(ask asker) (string, *response) {
	if got := ask(true); got != nil && got.status != http.StatusOK {
		return "hides the route", got
	}
	switch outcome, got := groupsRuns(ask); outcome {
	case runs:
		return "leaks", got
	case skipped:
		return "no leak", got
	default:
		return outcome, got
	}
}

func (p middlewareProbe) exchange(withToken bool) service.Exchange {
	header := http.Header{scenario.RequestIDHeader: {probeID}}
	if withToken {
		header.Set("Authorization", scenario.Authorization)
	}
	if p.method == http.MethodOptions {
		header.Set("Origin", "http://localhost")
		header.Set("Access-Control-Request-Method", http.MethodGet)
	}
	return service.Exchange{Message: wire.Message{Method: p.method, Target: p.path, Header: header}}
}

// probeMiddleware asks servers that have passed the service scenario.
func probeMiddleware(ctx context.Context, instances []*instance) (probes []result.Probe) {
	for _, p := range middlewareProbes {
		probe := result.Probe{Name: p.name, Group: result.GroupMiddleware, Request: p.method + " " + p.path}
		for _, in := range instances {
			probe.Answers = append(probe.Answers, in.answerTo(ctx, p))
		}
		if probe.Answers != nil {
			probes = append(probes, probe)
		}
	}
	return probes
}

func (in *instance) answerTo(ctx context.Context, p middlewareProbe) result.Answer {
	in.server.Resume()
	c := in.client()
	defer c.close()
	outcome, last := p.try(func(withToken bool) *response {
		got, _ := in.exchange(ctx, c, p.exchange(withToken)) // no answer is an outcome
		return got
	})
	answer := result.Answer{ID: in.row.ID, Outcome: outcome}
	if last != nil {
		answer.Detail = fmt.Sprint("status ", last.status)
	}
	return answer
}
