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

// checkServers verifies servers over TCP. In the service scenario it asks all subjects,
// since their middleware is probed there.
func (m *measurement) checkServers(ctx context.Context, spec CheckSpec, cases []load.Case, servers, all []*build.Built) error {
	askedIn := func(c load.Case) []*build.Built {
		asked := servers
		if c.Scenario == scenario.Service {
			asked = all
		}
		return slices.DeleteFunc(slices.Clone(asked), func(b *build.Built) bool { return c.Scenario.OptIn && !b.Serves(c.Scenario.Name) })
	}
	cases = slices.DeleteFunc(cases, func(c load.Case) bool { return len(askedIn(c)) == 0 })
	if len(cases) == 0 || ctx.Err() != nil {
		return nil
	}
	m.Progress.Begin("Checking "+count(len(cases), "scenario")+" over TCP", len(cases))
	for _, c := range cases {
		m.Progress.Describe(c.Scenario.Name)
		rows, probes := load.Check(ctx, c, placeLocally(askedIn(c), host.Placement{Workers: 1}, spec.Seed).hosts(ctx, c))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if c.Scenario == scenario.Service && (spec.Tables.given() || spec.From != "") {
			m.addMiddleware(all, rows, probes)
		} else if err := m.addChecked(c, rows, probes); err != nil {
			return err
		}
		m.Progress.Advance(1)
	}
	return nil
}

func (m *measurement) addChecked(c load.Case, rows []result.Row, probes []result.Probe) error {
	m.document.Behaviour = append(m.document.Behaviour, probes...)
	described := c.Describe()
	described.RankedBy = result.RankingMetric("check", c.Params)
	return m.add(described, rows)
}

// addMiddleware keeps the probes alone. One who names a table or a move asks about
// that, so the service is no part of the verdict.
func (m *measurement) addMiddleware(all []*build.Built, rows []result.Row, probes []result.Probe) {
	from := m.document.Settings.From
	for _, b := range all {
		at := slices.IndexFunc(rows, func(row result.Row) bool { return row.ID == b.ID })
		switch {
		case b.Status != result.OK:
		case at >= 0 && rows[at].Status != result.OK:
			m.Note("The middleware of %s was not probed. In the service scenario it is %s: %s", b.ID, rows[at].Status, rows[at].Reason)
		case at < 0 && from != "":
			m.Note("The middleware of %s was not probed, since it has no service scenario.", b.ID)
		}
	}
	for _, probe := range probes {
		before := probe.Answers[0]
		if from == "" || before.ID == from && slices.ContainsFunc(probe.Answers, func(a result.Answer) bool { return a.Outcome != before.Outcome }) {
			m.document.Behaviour = append(m.document.Behaviour, probe)
		}
	}
}
