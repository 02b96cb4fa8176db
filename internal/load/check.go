package load

import (
	"context"
	"slices"
	"time"

	"routebench/internal/load/host"
	"routebench/internal/result"
	"routebench/internal/workload"
	"routebench/internal/workload/scenario"
)

// checkedDelay is long enough to tell a server that waits from one that does not.
const checkedDelay = 30 * time.Millisecond

// CheckedCases are those in which servers are verified: one for each table, or else for each other scenario.
func CheckedCases(tables []workload.Case, protocol Protocol, seed uint64) ([]Case, error) {
	choice := Choice{Scenarios: []*scenario.Scenario{scenario.API}, Tables: tables, Connections: []int{0}, Protocol: protocol, Seed: seed}
	if tables == nil {
		choice.Scenarios = slices.DeleteFunc(slices.Clone(scenario.All), func(s *scenario.Scenario) bool { return s.AdapterOnly || s.TakesTable })
		choice.Delays = []time.Duration{checkedDelay}
	}
	return choice.Cases()
}

// Check verifies servers in a case, without load. It also returns what they did in
// the probes of HTTP/1.1, in the hello scenario, and of middleware, in the service.
func Check(ctx context.Context, c Case, hosts []host.Host) (rows []result.Row, probes []result.Probe) {
	runner := Runner{Settings: Settings{Timeout: DefaultTimeout, CPUs: CPUs{Workers: 1}}}
	targets := newTargets(c, hosts)
	instances := runner.newCaseRun(c).launchFrozen(ctx, slices.DeleteFunc(slices.Clone(targets), func(t *target) bool { return !t.alive() }))
	switch {
	case c.Scenario == scenario.Hello && !c.Params.HTTP2:
		probes = probeAll(ctx, instances)
	case c.Scenario == scenario.Service:
		probes = probeMiddleware(ctx, instances)
	}
	eachAtOnce(instances, func(in *instance) { in.close(ctx) })
	for _, t := range targets {
		if t.alive() {
			t.row.Load = &t.facts
		}
		rows = append(rows, t.row)
	}
	return rows, probes
}
