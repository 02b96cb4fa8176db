// Package behaviour finds out how routers differ, by asking them. It holds the
// questions and knows no router's answer.
//
// A feature has a right answer, the reference matcher's. A convention has none:
// it changes a good request in one way and describes what came of it. [Survey]
// asks about both on tiny tables of its own, and [Migration] on a user's table.
package behaviour

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"routebench/internal/build"
	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/verify/probe"
)

// Survey probes every feature and convention. It leaves out subjects that cannot
// be probed.
func Survey(ctx context.Context, subjects []*build.Built) []result.Probe {
	var questions []question
	for _, f := range features {
		questions = append(questions, f.question())
	}
	for _, c := range conventions {
		table := route.NewTable(c.route)
		questions = append(questions, conventionQuestion(table, table, []convention{c}))
	}
	return ask(ctx, routersAmong(subjects), questions)
}

// question is one trial, and the probes that its findings answer.
type question struct {
	trial
	// probes gets one finding for each subject.
	probes func([]finding) []result.Probe
}

// router is a subject that can be probed.
type router struct {
	id    string
	start probe.Start
}

func routersAmong(subjects []*build.Built) []router {
	var routers []router
	for _, built := range subjects {
		if start := probe.For(built); start != nil {
			routers = append(routers, router{built.ID, start})
		}
	}
	return routers
}

// ask gives each router one process for all questions. An interruption gives no
// probes, since it would pass for a crash.
func ask(ctx context.Context, routers []router, questions []question) []result.Probe {
	findings := make([][]finding, len(questions))
	for i := range findings {
		findings[i] = make([]finding, len(routers))
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for at, r := range routers {
		group.Go(func() error {
			c := candidate{prober: probe.Supervise(ctx, r.start)}
			defer c.prober.Close()
			for i, q := range questions {
				findings[i][at] = c.try(q.trial)
				findings[i][at].ID = r.id
			}
			return nil
		})
	}
	_ = group.Wait() // failures are findings
	if ctx.Err() != nil || len(routers) == 0 {
		return nil
	}
	var probes []result.Probe
	for i, q := range questions {
		probes = append(probes, q.probes(findings[i])...)
	}
	return probes
}
