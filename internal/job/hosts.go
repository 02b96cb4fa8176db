package job

import (
	"context"
	"errors"

	"routebench/internal/build"
	"routebench/internal/load"
	"routebench/internal/load/host"
	"routebench/internal/result"
	"routebench/internal/verify"
)

// localHosts places built subjects on this machine. In a scenario with a table,
// each is first held to that as in run, with its explanations and renaming.
func localHosts(ctx context.Context, c load.Case, built []*build.Built, placement host.Placement, seed uint64) (hosts []host.Host) {
	var candidates []*host.Local
	var subjects []*build.Built
	for _, b := range built {
		local := host.NewLocal(b, c.Duty, c.Params, placement)
		hosts = append(hosts, local)
		if local.Standing.Status == result.OK {
			candidates, subjects = append(candidates, local), append(subjects, b)
		}
	}
	if c.Table == nil {
		return hosts
	}
	for i, standing := range verify.New(subjects, seed).Case(ctx, *c.Table) {
		standing.Row.Case, standing.Row.Params = c.Scenario.Name, c.Params
		candidates[i].Standing, candidates[i].Table = standing.Row, standing.Table
	}
	return hosts
}

func urlHosts(c load.Case, urls []*host.URL) (hosts []host.Host) {
	for _, url := range urls {
		hosts = append(hosts, url.In(c.Scenario.Name, c.Params))
	}
	return hosts
}

// confirmURLs refuses to send a table's requests to anything but 'routebench serve'.
func confirmURLs(ctx context.Context, cases []load.Case, urls []*host.URL, allowWrites bool) error {
	for _, c := range cases {
		if c.Table == nil {
			continue
		}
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
