package job

import (
	"context"
	"errors"
	"slices"

	"routebench/internal/build"
	"routebench/internal/load"
	"routebench/internal/load/host"
	"routebench/internal/subject"
	"routebench/internal/verify"
	"routebench/internal/workload"
	"routebench/internal/workload/scenario"
)

// localSubjects are built subjects that run on this machine.
type localSubjects struct {
	built     []*build.Built
	placement host.Placement
	checker   *verify.Checker // remembers each table, so that none is verified twice
}

func placeLocally(built []*build.Built, placement host.Placement, seed uint64) localSubjects {
	declinesTables := func(b *build.Built) bool { return b.Can(subject.TakeTable) && !b.Serves(scenario.API.Name) }
	return localSubjects{built, placement, verify.New(slices.DeleteFunc(slices.Clone(built), declinesTables), seed)}
}

// hosts first holds each subject to the case's table, if it has one, as run does.
func (l localSubjects) hosts(ctx context.Context, c load.Case) (hosts []host.Host) {
	locals := map[*build.Built]*host.Local{}
	for _, b := range l.built {
		locals[b] = host.NewLocal(b, c.Duty, c.Params, l.placement)
		hosts = append(hosts, locals[b])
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
func (l localSubjects) withCommonRoutes(ctx context.Context, cases []load.Case) (all []load.Case) {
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
func confirmURLs(ctx context.Context, cases []load.Case, urls []*host.URL, allowWrites bool) error {
	for _, c := range cases {
		for _, url := range urls {
			err := load.Confirm(ctx, c, url, allowWrites)
			if errors.Is(err, load.ErrNoAnswer) {
				return UnmeasuredError{err}
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}
