package load

import (
	"context"
	"crypto/tls"
	"slices"
	"strings"
	"time"

	"routebench/internal/build"
	"routebench/internal/load/server"
	"routebench/internal/loadgen"
	"routebench/internal/printable"
	"routebench/internal/result"
	"routebench/internal/route"
)

// stopGrace is how long a server gets to end by itself, and to collect its workers.
const stopGrace = 2 * time.Second

// Target is something to measure: a subject to start, or a server that runs already.
type Target struct {
	Built  *build.Built
	Remote *Remote
}

// Subjects makes targets of built subjects.
func Subjects(built []*build.Built) (targets []Target) {
	for _, b := range built {
		targets = append(targets, Target{Built: b})
	}
	return targets
}

// entrant is one target in one case.
type entrant struct {
	Target
	Case   Case
	runner *Runner

	server   *server.Server // nil for a Remote, and between a stop and the next start
	address  string
	tls      *tls.Config
	requests []loadgen.Request
	table    route.Table // as the subject accepts it

	row      result.Row
	load     result.Load
	counts   loadgen.Counts
	rounds   []turn
	search   search  // under an SLO
	common   []turn  // at the common rate
	lastSlip string  // the latest connection error
	memory   float64 // the peak so far
}

func (r *Runner) newEntrant(target Target, c Case) *entrant {
	e := &entrant{Target: target, Case: c, runner: r}
	if remote := target.Remote; remote != nil {
		e.row = result.Row{ID: remote.ID, Subject: remote.ID, Case: c.Scenario, Params: c.Params, Status: result.OK}
		e.address, e.tls, e.requests = remote.address, remote.tls, remote.requests(c.Work)
		if c.Scenario == Own && remote.request.Want.AnyBody {
			e.row.Notes = []string{"only the status of its answers was checked; --expect-body checks the body too"}
		}
		return e
	}
	e.row, e.requests = target.Built.Row(c.Scenario, c.Params), slices.Clone(c.Requests)
	if !target.Built.Serves(c.Scenario) {
		e.row.Status, e.row.Reason, e.row.Problems = result.Unsupported, "has no "+c.Scenario+" scenario", nil
	}
	return e
}

func (e *entrant) alive() bool { return e.row.Status == result.OK }

// enter starts and verifies the server, and leaves it frozen.
func (e *entrant) enter(ctx context.Context) {
	if e.start(ctx); e.alive() {
		e.verify(ctx)
	}
	if e.alive() && e.server != nil && e.server.Control != "" {
		e.countGoroutines(ctx)
	}
	e.rest()
}

func (e *entrant) start(ctx context.Context) {
	if !e.alive() || e.Remote != nil || e.server != nil {
		return
	}
	var err error
	e.server, err = server.Start(ctx, e.Built, server.Config{
		Scenario: e.Case.Scenario, Delay: e.Case.Delay, Table: e.table,
		Workers: e.runner.CPUs.Workers, CPUs: e.runner.CPUs.Server,
	})
	if err != nil {
		e.fail(err)
		return
	}
	e.address = e.server.Address
}

// rest freezes the server until its next turn, or ends it if it has none.
func (e *entrant) rest() {
	if !e.alive() {
		e.stop(0)
	} else if e.server != nil {
		e.server.Pause()
	}
}

func (e *entrant) stop(grace time.Duration) {
	if e.server != nil {
		e.server.Close(grace)
		e.server = nil
	}
}

// fail marks the row as failed. If the server has ended, that is the better reason.
func (e *entrant) fail(err error) {
	var output string
	if e.server != nil {
		if ended := e.server.Ended(100 * time.Millisecond); ended != nil {
			err = ended
		}
		output = printable.Text(e.server.Output())
	}
	e.row.Status, e.row.Reason = result.Failed, printable.Line(err.Error())
	e.row.Problems = append(e.row.Problems, result.Problem{Kind: result.ProblemCrash, Got: strings.TrimSpace(e.row.Reason + "\n" + output)})
}

// client is patient, since a first answer may wait for classes to load.
func (e *entrant) client() *client {
	return &client{address: e.address, tls: e.tls, patience: e.Case.Delay + max(e.runner.Timeout, server.Patience/2)}
}

// name leaves out the query, which may hold a secret.
func (e *entrant) name(request *loadgen.Request) string {
	name, _, _ := strings.Cut(request.String(), "?")
	return name
}
