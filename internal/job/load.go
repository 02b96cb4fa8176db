package job

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"routebench/internal/analysis/advice"
	"routebench/internal/analysis/require"
	"routebench/internal/build"
	"routebench/internal/experiment"
	"routebench/internal/fleet/kube"
	"routebench/internal/load"
	"routebench/internal/load/server"
	"routebench/internal/result"
	"routebench/internal/rounds"
	"routebench/internal/workload"
)

// LoadSpec says what load is to measure.
type LoadSpec struct {
	Common  Common
	Options experiment.Options
	// These say more of the other machines that the options ask for.
	Cluster       kube.Options
	ServerAddress string
}

// Load measures throughput and latency over TCP. A dry run has no outcome.
func (a *App) Load(ctx context.Context, spec LoadSpec) (*Outcome, error) {
	o := spec.Options
	e, err := experiment.Compile(o, a.inputs(ctx))
	spec.Cluster.Generators, a.Builds.WithDB = o.Generators, o.NamesDB()
	switch {
	case err != nil:
		return nil, err
	case o.DryRun && o.Kubernetes:
		return nil, kube.New(spec.Cluster, e.Total()).WriteManifests(ctx, a.Stdout, e.URLs == nil)
	case o.DryRun:
		_, err := fmt.Fprint(a.Stdout, e.Preview())
		a.Note("Nothing was sent.")
		return nil, err
	}
	on := placement{site: server.Here(e.Resources), urls: e.URLs}
	if e.Resources.Remote {
		if on.fleet, err = openFleet(ctx, a, spec, e); err != nil {
			return nil, err
		}
		defer on.fleet.Close()
		on.site = on.fleet
	}
	if err := cmp.Or(e.Fits(on.site.Resources().Limits), on.confirm(ctx, e.Cases, o.AllowWrites)); err != nil {
		return nil, err
	}
	return conclude(a.record(ctx, spec.Common, o.Seed, func(m *measurement) error {
		if err := on.install(ctx, m, e.Subjects); err != nil {
			return err
		}
		var trials []trial
		for _, c := range on.withCommonRoutes(ctx, a, e.Cases) {
			trials = append(trials, overTCP(m, c, &on))
		}
		err := m.driveGated(ctx, "Loading "+count(e.Servers(), "server"), trials, e.Gate)
		if e.Subjects != nil {
			m.document.Advice = advice.For(m.document, o.AtRate)
		}
		if rate := e.Cases[0].AtRate; rate > 0 {
			m.document.Advice = advice.WithSizings(m.document.Advice, m.document, rate)
		}
		return err
	}))
}

// overTCP also records the settings.
func overTCP(m *measurement, c experiment.Case, on *placement) trial {
	servers := len(on.built) + len(on.urls)
	c = c.Among(servers)
	planned := c.Main().Rounds
	recordLoadSettings(m.document, c, on)
	return trial{c.Describe(), planned, planned * servers, func(ctx context.Context, look rounds.Look) (_ result.Case, _ []result.Row, err error) {
		if c.Table != nil && c.Table.Name == workload.UserCommon {
			c.Costed = withRoutingCost(m.document)
		}
		hosts := on.hosts(ctx, c)
		site := m.app.withDatabases(ctx, on.site, hosts)
		defer site.Close()
		measured, rows := load.Measure(ctx, c, hosts, site, m.app.Progress, look)
		measured.Database = site.describe()
		require.Hold(rows, c.Limits, m.document.Settings.Baseline)
		if planned < m.document.Settings.Rounds {
			measured.Notes = append(measured.Notes, fmt.Sprintf("This case ran as %d longer rounds because of its waits.", planned))
		}
		recordMachines(m.document, on.fleet) // some may have been replaced
		if on.fleet != nil && on.fleet.Ended() != nil {
			err = UnmeasuredError{on.fleet.Ended()}
		} else if site.lost != nil {
			err = UnmeasuredError{fmt.Errorf("%w, which is no subject's fault; run again", site.lost)}
		}
		return measured, rows, err
	}}
}

func recordLoadSettings(document *result.Document, c experiment.Case, on *placement) {
	settings, resources, main := &document.Settings, on.site.Resources(), c.Main()
	settings.TimeoutMS, settings.MaxErrors = result.Milliseconds(c.Timeout-c.Delay), c.Policy.MaxErrors
	settings.Generator, settings.GeneratorCPUs = string(c.Generator), resources.GeneratorCPUs
	document.Environment.Limits = resources.Limits.Named()
	if on.built != nil {
		settings.Workers, settings.ServerCPUs, settings.GOGC = resources.Workers, resources.ServerCPUs, build.GOGC
	}
	if c.Table != nil {
		document.Table = c.Table.Origin
	}
	if main.Rounds > settings.Rounds {
		settings.Rounds, settings.DurationMS = main.Rounds, result.Milliseconds(c.Total().Round(time.Millisecond))
	}
	if main.Frozen {
		settings.SliceMS = result.Milliseconds(main.Slice)
	}
	recordMachines(document, on.fleet)
}

// withRoutingCost lists the subjects that have one in the last case.
func withRoutingCost(document *result.Document) (ids []string) {
	for _, row := range document.Results {
		if _, has := row.Metrics[result.RoutingCPUPerRequest]; has && document.Cases[len(document.Cases)-1].Holds(row) {
			ids = append(ids, row.ID)
		}
	}
	return ids
}
