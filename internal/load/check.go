package load

import (
	"context"
	"time"

	"routebench/internal/build"
	"routebench/internal/progress"
	"routebench/internal/result"
)

// checkedDelay is long enough to tell a server that waits from one that does not.
const checkedDelay = 30 * time.Millisecond

// Check verifies servers in each of their scenarios, without load, and gives
// each finished case to add. It returns what they did in the conformance probes.
func Check(ctx context.Context, servers []*build.Built, seed uint64, bar *progress.Bar, add func(result.Case, []result.Row) error) ([]result.Probe, error) {
	runner := Runner{Settings: Settings{Timeout: DefaultTimeout, CPUs: CPUs{Workers: 1}, Seed: seed}}
	var probes []result.Probe
	for _, c := range []Case{
		{Work: NewWork(Hello, 0, seed)},
		{Work: NewWork(JSON, 0, seed)},
		{Work: NewWork(Delay, checkedDelay, seed), Params: result.Params{DelayMS: new(milliseconds(checkedDelay))}},
	} {
		bar.Describe(c.Scenario)
		entrants := runner.enter(ctx, c, Subjects(servers))
		if c.Scenario == Hello {
			probes = probeAll(ctx, entrants)
		}
		stopAll(entrants)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		var rows []result.Row
		for _, e := range entrants {
			if e.alive() {
				e.row.Load = &e.load
			}
			rows = append(rows, e.row)
		}
		if err := add(result.Case{Name: c.Scenario, Params: c.Params, Description: c.Description}, rows); err != nil {
			return nil, err
		}
		bar.Advance(1)
	}
	return probes, nil
}

func probeAll(ctx context.Context, entrants []*entrant) (probes []result.Probe) {
	for _, e := range entrants {
		if !e.alive() {
			continue
		}
		e.server.Resume()
		for i, answer := range e.probe(ctx) {
			if probe := conformanceProbes[i]; i == len(probes) {
				probes = append(probes, result.Probe{Name: probe.name, Group: result.GroupConformance, Request: probe.request, Expected: probe.expected})
			}
			probes[i].Answers = append(probes[i].Answers, answer)
		}
	}
	return probes
}
