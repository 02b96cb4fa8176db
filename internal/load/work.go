package load

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/route"
	"routebench/internal/workload"
	"routebench/internal/workload/mix"
	"routebench/internal/workload/scenario"
	"routebench/internal/workload/service"
)

// The scenarios in which a server gets the user's own request, or a mix of them.
var (
	Own   = &scenario.Scenario{Name: "url", Description: "your own request", Connections: []int{100}}
	Mixed = &scenario.Scenario{Name: "requests", Description: "your own requests", Connections: []int{100}}
)

// mostNamedRoutes is the largest table whose routes get figures. On a larger one each gets too few requests.
const mostNamedRoutes = 2000

// Work is what a server is asked to do, and what it must answer.
type Work struct {
	host.Duty
	Table    *workload.Case // where the scenario takes one
	Mix      *mix.Mix       // in the scenario Mixed
	Requests []loadgen.Request
	// Exchanges verify a scenario that is an application. They start with one for each of Requests.
	Exchanges []service.Exchange
}

// newWork describes a scenario that takes no table.
func newWork(s *scenario.Scenario, delay time.Duration, seed uint64) Work {
	if s.App != nil {
		return newServiceWork(s, seed)
	}
	work := Work{Duty: host.Duty{Scenario: s, Delay: delay, Own: s == Own}}
	method, path, hasRoute := strings.Cut(s.Route, " ")
	add := func(target string, values ...string) {
		want := loadgen.Answer{Status: http.StatusOK, Body: s.Answer(0, values)}
		work.Requests = append(work.Requests, loadgen.Request{Method: method, Target: target, Want: want})
	}
	switch {
	case strings.Contains(path, "{name}"):
		for _, name := range names(seed) {
			add(strings.Replace(path, "{name}", name, 1), name)
		}
	case hasRoute:
		add(path)
	}
	return work
}

// newTableWork sends the requests that run times on a table.
func newTableWork(s *scenario.Scenario, table workload.Case) Work {
	work := Work{Duty: host.Duty{Scenario: s}, Table: &table}
	for _, r := range table.Timed {
		request := routed(s, r)
		if r.Route != route.Miss && len(table.Table) > 1 && len(table.Table) <= mostNamedRoutes {
			request.Name = table.Table[r.Route].String()
		}
		work.Requests = append(work.Requests, request)
	}
	return work
}

func newMixedWork(m *mix.Mix) Work {
	return Work{Duty: host.Duty{Scenario: Mixed, Own: true}, Mix: m, Requests: m.Requests}
}

func routed(s *scenario.Scenario, r route.Request) loadgen.Request {
	want := loadgen.Answer{Status: http.StatusNotFound, AnyBody: true}
	if r.Route != route.Miss {
		want = loadgen.Answer{Status: http.StatusOK, Body: s.Answer(r.Route, r.Values)}
	}
	return loadgen.Request{Method: r.Method, Target: r.Target, Header: scenario.HeaderFor(r.Method), Want: want}
}

// names are of 3 to 12 letters, the first a capital.
func names(seed uint64) []string {
	random := rand.New(rand.NewPCG(seed, 0x6e616d65))
	all := make([]string, 100)
	for i := range all {
		name := []byte{'A' + byte(random.IntN(26))}
		for range 2 + i%10 {
			name = append(name, 'a'+byte(random.IntN(26)))
		}
		all[i] = string(name)
	}
	return all
}
