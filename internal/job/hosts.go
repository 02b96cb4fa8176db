package job

import (
	"context"
	"errors"
	"slices"

	"routebench/internal/build"
	"routebench/internal/fleet"
	"routebench/internal/load"
	"routebench/internal/load/host"
	"routebench/internal/route"
	"routebench/internal/subject"
	"routebench/internal/verify"
	"routebench/internal/workload"
	"routebench/internal/workload/scenario"
)

// placedSubjects are built subjects, on the machine that runs them.
type placedSubjects struct {
	built     []*build.Built
	placement host.Placement
	checker   checker                     // remembers each table, so that none is verified twice
	there     func(*host.Local) host.Host // takes a host to that machine
}

// checker is a verify.Checker, here or elsewhere.
type checker interface {
	Case(context.Context, workload.Case) []verify.Standing
	UserCases(context.Context, route.Table, *route.Traffic) []workload.Case
}

func takingTables(built []*build.Built) []*build.Built {
	return slices.DeleteFunc(slices.Clone(built), func(b *build.Built) bool { return b.Can(subject.TakeTable) && !b.Serves(scenario.API.Name) })
}

func placeLocally(built []*build.Built, placement host.Placement, seed uint64) placedSubjects {
	return placedSubjects{built, placement, verify.New(takingTables(built), seed), func(local *host.Local) host.Host { return local }}
}

// place builds the subjects for the machine that is to run them.
func (m *measurement) place(ctx context.Context, subjects []*subject.Subject, cpus load.CPUs, machines *fleet.Fleet) (placedSubjects, error) {
	if machines == nil {
		built, err := m.build(ctx, subjects)
		return placeLocally(built, host.Placement{Workers: cpus.Workers, CPUs: cpus.Server}, m.common.Seed), err
	}
	built, err := m.buildFor(ctx, machines.Platform(), subjects)
	if m.unbuilt = ctx.Err() != nil; err != nil {
		return placedSubjects{}, err
	}
	installed, err := machines.Install(ctx, built)
	if m.record(built); err != nil {
		return placedSubjects{}, UnmeasuredError{err}
	}
	installed.Check(ctx, takingTables(built), m.common.Seed)
	return placedSubjects{built: built, checker: installed, there: installed.Host}, nil
}

// hosts first holds each subject to the case's table, if it has one, as run does.
func (l placedSubjects) hosts(ctx context.Context, c load.Case) (hosts []host.Host) {
	locals := map[*build.Built]*host.Local{}
	for _, b := range l.built {
		locals[b] = host.NewLocal(b, c.Duty, c.Params, l.placement)
		hosts = append(hosts, l.there(locals[b]))
	}
	if c.Table == nil {
		return hosts
	}
	for _, standing := range l.checker.Case(ctx, *c.Table) {
		if local := locals[standing.Subject]; local.Built.Speaks(local.Protocol) {
			standing.Row.Case, standing.Row.Params = c.Scenario.Name, c.Params
			local.Standing, local.Table = standing.Row, standing.Table
		}
	}
	return hosts
}

// withCommonRoutes adds, where some subjects cannot serve all of a user's table, a case of the routes that all serve.
func (l placedSubjects) withCommonRoutes(ctx context.Context, cases []load.Case) (all []load.Case) {
	for _, c := range cases {
		all = append(all, c)
		if !isUsers(c) || len(l.built) < 2 {
			continue
		}
		for _, table := range l.checker.UserCases(ctx, c.Table.Table, nil) {
			if table.Name == workload.UserCommon {
				table.Origin = c.Table.Origin
				all = append(all, c.OnTable(table))
			}
		}
	}
	return all
}

func isUsers(c load.Case) bool {
	return c.Table != nil && (c.Table.Name == workload.UserAll || c.Table.Name == workload.UserTraffic)
}

func urlHosts(c load.Case, urls []*host.URL) (hosts []host.Host) {
	for _, url := range urls {
		hosts = append(hosts, url.In(c.Scenario.Name, c.Params))
	}
	return hosts
}

// confirmURLs refuses to send requests that write to anything but 'routebench serve'.
func confirmURLs(ctx context.Context, runner *load.Runner, cases []load.Case, urls []*host.URL, allowWrites bool) error {
	for _, c := range cases {
		for _, url := range urls {
			err := runner.Confirm(ctx, c, url, allowWrites)
			if errors.Is(err, load.ErrNoAnswer) {
				return UnmeasuredError{err}
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}
