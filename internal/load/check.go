package load

import (
	"context"
	"slices"
	"time"

	"routebench/internal/load/host"
	"routebench/internal/result"
	"routebench/internal/workload/scenario"
)

// checkedDelay is long enough to tell a server that waits from one that does not.
const checkedDelay = 30 * time.Millisecond

// CheckedCases are those in which a server in any language is verified.
func CheckedCases(seed uint64) (cases []Case) {
	for _, s := range scenario.All {
		switch {
		case s.AdapterOnly, s.TakesTable:
		case s.Waits:
			cases = append(cases, Case{Work: newWork(s, checkedDelay, seed), Params: result.Params{DelayMS: new(result.Milliseconds(checkedDelay))}})
		default:
			cases = append(cases, Case{Work: newWork(s, 0, seed)})
		}
	}
	return cases
}

// Check verifies servers in a case, without load. In the hello scenario it also
// returns what they did in the conformance probes.
func Check(ctx context.Context, c Case, hosts []host.Host) (rows []result.Row, probes []result.Probe) {
	runner := Runner{Settings: Settings{Timeout: DefaultTimeout, CPUs: CPUs{Workers: 1}}}
	targets := newTargets(c, hosts)
	instances := runner.newCaseRun(c).launchFrozen(ctx, slices.DeleteFunc(slices.Clone(targets), func(t *target) bool { return !t.alive() }))
	if c.Scenario == scenario.Hello {
		probes = probeAll(ctx, instances)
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
