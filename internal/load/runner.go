package load

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"routebench/internal/build"
	"routebench/internal/loadgen"
	"routebench/internal/progress"
	"routebench/internal/result"
	"routebench/internal/rounds"
	"routebench/internal/verify"
)

// The defaults and limits of Settings.
const (
	DefaultDuration = 4 * time.Second
	DefaultRounds   = 12
	LeastRounds     = 2
	DefaultTimeout  = 2 * time.Second
	leastWindow     = 10 * time.Millisecond
)

// Settings are a run's choices.
type Settings struct {
	Duration  time.Duration // for each subject and case, all rounds together
	Rounds    int
	Timeout   time.Duration // on top of the scenario's delay
	Warmup    time.Duration // the longest; 0 leaves it to the kind of server
	Generator loadgen.Generator
	CPUs      CPUs
	Limits    Limits
	Seed      uint64
}

// Runner measures one case after another.
type Runner struct {
	Settings
	Progress *progress.Bar // advances for each target, after its warm-up and each planned round
	// Look, if set, sees a case's ranked rows after the planned rounds, and again
	// after each batch of further rounds that it asks for. Looks count from 0.
	Look func(rows []result.Row, look int) (moreRounds int)
}

// Validate refuses a case that could not be run, before anything is started.
func (r *Runner) Validate(c Case, secure bool) error {
	switch {
	case r.Rounds < LeastRounds || r.Rounds > 10000:
		return fmt.Errorf("--rounds must be from %d to 10000; fewer give no interval", LeastRounds)
	case r.Duration < leastWindow*time.Duration(r.Rounds):
		return fmt.Errorf("-d must be at least %v for %d rounds; try -d 2s", leastWindow*time.Duration(r.Rounds), r.Rounds)
	case r.Timeout <= 0 || r.Warmup < 0:
		return errors.New("--timeout and --warmup must be above zero")
	case c.Params.Rate > 0 && c.Params.Rate*r.Duration.Seconds() < LeastRounds:
		return fmt.Errorf("--rate %g sends fewer than %d requests in %v; raise it, or -d", c.Params.Rate, LeastRounds, r.Duration)
	case r.Generator == loadgen.Wrk && c.SLO != nil:
		return errors.New("wrk cannot hold a fixed rate, which --slo needs; use the built-in generator")
	case r.Generator == loadgen.Epoll && secure:
		return errors.New("the epoll generator has no TLS; leave out --generator")
	case r.Generator == loadgen.Wrk && loadgen.FindWrk() != nil:
		return loadgen.FindWrk()
	}
	plan := r.plan(c, c.Params.Rate, r.Duration)
	plan.Requests = []loadgen.Request{{Target: "/"}}
	if err := plan.Validate(); err != nil {
		return err
	}
	return r.Limits.allow(c.Params.Connections)
}

// verifyingGenerator stands in for wrk where it would not do.
func (r *Runner) verifyingGenerator() loadgen.Generator {
	if r.Generator == loadgen.Wrk {
		return ""
	}
	return r.Generator
}

// schedule divides the duration into rounds. There are fewer of them where each
// must last longer.
func (r *Runner) schedule(c Case) (rounds int, window time.Duration) {
	window = r.Duration / time.Duration(r.Rounds)
	least := c.Delay / 2
	if c.Params.Rate > 0 {
		least = max(c.Delay, time.Duration(float64(time.Second)/c.Params.Rate))
	}
	switch {
	case c.SLO != nil:
		return max(r.Rounds/3, LeastRounds), window
	case r.Generator == loadgen.Wrk:
		return max(min(r.Rounds, int(r.Duration/max(time.Second, 20*c.Delay))), LeastRounds), window
	case window < least:
		rounds = max(int(r.Duration/least), LeastRounds)
		return rounds, r.Duration / time.Duration(rounds)
	}
	return r.Rounds, window
}

// RoundsFor is the number of rounds planned for a case.
func (r *Runner) RoundsFor(c Case) int {
	rounds, _ := r.schedule(c)
	return rounds
}

// Measure returns a ranked row for every target. Its results mean nothing if ctx has ended.
func (r *Runner) Measure(ctx context.Context, c Case, targets []Target) (result.Case, []result.Row) {
	entrants := r.enter(ctx, c, targets)
	defer stopAll(entrants)
	r.inTurn(ctx, entrants, 0, true, func(e *entrant) { e.warm(ctx) })

	planned, window := r.schedule(c)
	var rows []result.Row
	for round, look := 0, 0; round < planned; look++ {
		for ; round < planned; round++ {
			r.inTurn(ctx, entrants, round, look == 0, func(e *entrant) { e.playRound(ctx, round, window) })
		}
		if ctx.Err() != nil {
			return result.Case{}, nil
		}
		if rows = ranked(c, entrants); r.Look != nil {
			planned += r.Look(rows, look)
		}
	}
	r.separate(ctx, entrants, rows)
	r.inTurn(ctx, entrants, 0, false, func(e *entrant) { e.finish(ctx) })
	// A gate has judged the rows, and its verdicts must outlast the last figures.
	final := ranked(c, entrants)
	for i := range final {
		if final[i].Status == rows[i].Status {
			final[i].Change = rows[i].Change
		}
	}
	return c.Describe(), final
}

// enter starts and verifies the servers, a few at a time, since that is not timed.
func (r *Runner) enter(ctx context.Context, c Case, targets []Target) []*entrant {
	entrants := make([]*entrant, len(targets))
	for i, target := range targets {
		entrants[i] = r.newEntrant(target, c)
	}
	if c.Table != nil {
		r.admit(ctx, c, entrants)
	}
	var group errgroup.Group
	group.SetLimit(r.CPUs.Workers + 3)
	for _, e := range entrants {
		group.Go(func() error {
			if ctx.Err() == nil {
				e.enter(ctx)
			}
			return nil
		})
	}
	_ = group.Wait() // what goes wrong is in the rows
	return entrants
}

// admit holds Go subjects to a table as run does, with its explanations and renaming.
func (r *Runner) admit(ctx context.Context, c Case, entrants []*entrant) {
	var candidates []*entrant
	var subjects []*build.Built
	for _, e := range entrants {
		if e.alive() && e.Built != nil {
			candidates, subjects = append(candidates, e), append(subjects, e.Built)
		}
	}
	for i, verdict := range verify.New(subjects, r.Seed).Case(ctx, *c.Table) {
		verdict.Row.Case, verdict.Row.Params = c.Scenario, c.Params
		candidates[i].row, candidates[i].table = verdict.Row, verdict.Table
	}
}

// inTurn gives each living entrant a turn, in the round's order.
func (r *Runner) inTurn(ctx context.Context, entrants []*entrant, round int, counted bool, turn func(*entrant)) {
	for _, i := range rounds.Order(len(entrants), round, r.Seed) {
		if e := entrants[i]; e.alive() && ctx.Err() == nil {
			r.Progress.Describe(e.Case.Scenario + ": " + e.row.ID)
			turn(e)
		}
		if counted {
			r.Progress.Advance(1)
		}
	}
}

func (e *entrant) playRound(ctx context.Context, round int, window time.Duration) {
	// One that has lost its rank makes every round wait for timeouts, to show nothing new.
	if round >= LeastRounds && e.Case.SLO == nil && e.stalls() {
		return
	}
	e.refresh(ctx)
	if e.Case.SLO != nil {
		e.searchRound(ctx, round, window)
	} else if t, ok := e.takeWarm(ctx, e.runner.plan(e.Case, e.Case.Params.Rate, window)); ok {
		t.round = round
		e.rounds = append(e.rounds, t)
	}
}

// stalls reports whether every round so far has shown the server serialized or starved.
func (e *entrant) stalls() bool {
	for _, t := range e.rounds {
		var row result.Row
		if e.diagnoseStalls(&row, []turn{t}); len(row.Warnings) == 0 {
			return false
		}
	}
	return true
}

func (e *entrant) finish(ctx context.Context) {
	if e.server != nil && e.Case.Delay > 0 {
		e.server.Resume()
		e.notePeak(ctx)
		e.rest()
	}
}

// separate measures the servers that the generator limited at one rate that all
// of them hold, where their CPU time can be compared.
func (r *Runner) separate(ctx context.Context, entrants []*entrant, rows []result.Row) {
	var limited []*entrant
	rate := math.Inf(1)
	for i, row := range rows {
		if row.Load != nil && row.Load.AtLeast && row.Rankable() && entrants[i].Built != nil {
			limited = append(limited, entrants[i])
			rate = min(rate, row.Metrics[result.RequestsPerSecond].Value/2)
		}
	}
	if len(limited) < 2 {
		return
	}
	unit := math.Pow10(int(math.Log10(rate)) - 1)
	rounds, window := r.schedule(limited[0].Case)
	plan := r.plan(limited[0].Case, math.Floor(rate/unit)*unit, 0)
	plan.Generator, plan.Window = r.verifyingGenerator(), window/3
	for round := range rounds {
		r.inTurn(ctx, limited, round, false, func(e *entrant) {
			e.refresh(ctx)
			if t, ok := e.takeWarm(ctx, plan); ok {
				t.round = round
				e.common = append(e.common, t)
			}
		})
	}
}

func stopAll(entrants []*entrant) {
	var group errgroup.Group
	for _, e := range entrants {
		group.Go(func() error { e.stop(stopGrace); return nil })
	}
	_ = group.Wait()
}
