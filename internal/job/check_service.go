package job

import (
	"context"
	"slices"

	"routebench/internal/build"
	"routebench/internal/load"
	"routebench/internal/load/host"
	"routebench/internal/result"
	"routebench/internal/workload/scenario"
)

// askedIn leaves out the servers that never claimed a scenario which is optional.
func askedIn(s *scenario.Scenario, servers []*build.Built) []*build.Built {
	return slices.DeleteFunc(slices.Clone(servers), func(b *build.Built) bool { return s.OptIn && !b.Serves(s.Name) })
}

// checkService verifies the service over TCP, in any language, and probes its middleware.
func (m *measurement) checkService(ctx context.Context, spec CheckSpec, built []*build.Built) error {
	c := load.ServiceCase(spec.Seed)
	asked := askedIn(c.Scenario, built)
	if len(asked) == 0 || ctx.Err() != nil {
		return nil
	}
	m.Progress.Describe(c.Scenario.Name)
	rows, probes := load.Check(ctx, c, localHosts(ctx, c, asked, host.Placement{Workers: 1}, spec.Seed))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if spec.From != "" {
		probes = m.changesFrom(built, probes)
	}
	m.document.Behaviour = append(m.document.Behaviour, probes...)
	// One who names a table or a move asks about that, and the service is no part of the verdict.
	if spec.Tables.given() || spec.From != "" {
		for i, row := range rows {
			if row.Status != result.OK && asked[i].Status == result.OK {
				m.Note("The middleware of %s was not probed. In the service scenario it is %s: %s", row.ID, row.Status, row.Reason)
			}
		}
		return nil
	}
	described := c.Describe()
	described.RankedBy = result.RankingMetric("check", c.Params)
	return m.add(described, rows)
}

// changesFrom keeps the probes in which some subject differs from the first.
func (m *measurement) changesFrom(built []*build.Built, probes []result.Probe) []result.Probe {
	for _, b := range built {
		if !b.Serves(scenario.Service.Name) {
			m.Note("The middleware of %s was not probed, since it has no service scenario.", b.ID)
		}
	}
	return slices.DeleteFunc(probes, func(probe result.Probe) bool {
		before := probe.Answers[0]
		return before.ID != built[0].ID || !slices.ContainsFunc(probe.Answers, func(a result.Answer) bool { return a.Outcome != before.Outcome })
	})
}
