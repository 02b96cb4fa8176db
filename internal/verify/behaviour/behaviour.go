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
	"routebench/internal/subject"
)

// Survey probes every feature and convention. It leaves out subjects that are
// not Go routers or were not built.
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

func routersAmong(subjects []*build.Built) []*build.Built {
	var routers []*build.Built
	for _, built := range subjects {
		if built.Can(subject.RunInProcess) && built.Status == result.OK {
			routers = append(routers, built)
		}
	}
	return routers
}

// ask gives each router one process for all questions. An interruption gives no
// probes, since it would pass for a crash.
func ask(ctx context.Context, routers []*build.Built, questions []question) []result.Probe {
	findings := make([][]finding, len(questions))
	for i := range findings {
		findings[i] = make([]finding, len(routers))
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for at, built := range routers {
		group.Go(func() error {
			p := prober{built: built}
			defer p.close()
			for i, q := range questions {
				findings[i][at] = p.try(ctx, q.trial)
				findings[i][at].ID = built.ID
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
