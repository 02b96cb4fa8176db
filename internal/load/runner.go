// Package load measures servers over TCP.
//
// Three things are kept apart. Package host knows where a server runs. A player
// knows how a round is played: in a closed loop, at a fixed rate, or as a search
// for the rate within an SLO. Package diagnose turns finished rounds into warnings.
// Every round has a fresh process of each subject, and the load itself comes from
// package loadgen.
package load

import (
	"context"
	"fmt"
	"slices"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/progress"
	"routebench/internal/result"
	"routebench/internal/rounds"
)

// Runner measures one case after another.
type Runner struct {
	Settings
	Progress *progress.Bar // advances for each subject in each planned round
	Look     rounds.Look   // optional
	Fleet    Fleet         // nil where all runs on this machine
	// Connect makes the generator's connections. It is loadgen.Connect where nil.
	Connect func(context.Context, loadgen.Plan) (loadgen.Pool, error)

	leastHold time.Duration // DefaultHold where 0
}

// player is a way to play a round.
type player interface {
	timing() Timing
	// play gives each target one round. They come in the round's order.
	play(ctx context.Context, round int, targets []*target)
	// complete adds to a row the figures and warnings that belong to this way alone.
	complete(t *target, row *result.Row)
	// reach says how rare an event the rounds could have shown.
	reach() string
}

// caseRun is a runner at work on one case.
type caseRun struct {
	*Runner
	Case     Case
	round    int           // the one being played
	starting chan struct{} // holds a token for each server that is starting
	began    time.Time
	shown    time.Time // when figures were last shown
	faults   []string  // notes on machines that were lost
}

func (r *Runner) newCaseRun(c Case) *caseRun {
	return &caseRun{Runner: r, Case: c, began: time.Now(), starting: make(chan struct{}, r.CPUs.Workers+3)}
}

func (b *caseRun) player() player {
	switch {
	case b.Case.SLO != nil:
		return sloSearch{b}
	case b.Compares && b.Case.Describe().GatedBy != "":
		return pacedTurns{fixedRate{b}}
	case b.Case.Params.Rate > 0:
		return fixedRate{b}
	}
	return closedLoop{b}
}

// Timing says how a case will be measured.
func (r *Runner) Timing(c Case) Timing { return r.newCaseRun(c).player().timing() }

// Measure returns a ranked row for every host. If ctx has ended, it returns what a watched case has so far, or else none.
// If the fleet has ended, it returns the rounds that were finished.
func (r *Runner) Measure(ctx context.Context, c Case, hosts []host.Host) (result.Case, []result.Row) {
	defer loadgen.Confine(r.CPUs.Generator)() // keeps routebench's other threads off the server's CPUs
	b, targets := r.newCaseRun(c), newTargets(c, hosts)
	player := b.player()
	planned := player.timing().Rounds
	described := c.Describe()
	_, takesTurns := player.(closedLoop)
	if takesTurns {
		b.giveTwins(targets)
	} else if c.Table != nil {
		described.Notes = append(described.Notes, "The cost of routing is measured only without --rate and --slo.")
	}
	summarize := func() (rows []result.Row) {
		for _, t := range targets {
			rows = append(rows, b.summarize(t, player))
		}
		return rows
	}
	playing, end := context.WithCancel(ctx)
	defer end()
	finished := 0
	rows := rounds.Loop{
		Case: described, Planned: planned, Look: r.Look, Rows: summarize,
		Play: func(first, last int) {
			for round := first; round < last && playing.Err() == nil; round++ {
				b.round = round
				if !b.whole(playing, fmt.Sprint("Round ", round+1), targets, func(ctx context.Context) {
					living := b.inOrder(targets, round)
					player.play(ctx, round, living)
					r.Progress.Advance(len(targets) - len(living))
				}) {
					end()
					return
				}
				finished++
			}
			// Before any look, so that a gate sees all that can happen to a subject.
			if first == 0 && playing.Err() == nil &&
				!b.whole(playing, "The measurement at a common rate", targets, func(ctx context.Context) { b.measureAtCommonRate(ctx, targets, summarize()) }) {
				end()
			}
		},
	}.Run(playing)
	described.Notes = slices.Concat(described.Notes, b.faults)
	if playing.Err() != nil && slices.ContainsFunc(targets, func(t *target) bool { return t.rounds != nil }) {
		note := fmt.Sprintf("The run ended early, and these are the figures of the %d of %d rounds that were finished.", finished, max(planned, finished))
		if ctx.Err() != nil {
			if !c.isWatched() {
				return described, nil
			}
			note = "The run was interrupted after " + diagnose.Span(time.Since(b.began)) + ", and these are its figures until then."
		}
		rows = summarize()
		// One round of turns has no interval, so all would tie.
		if !takesTurns || len(rows) == 1 || slices.ContainsFunc(targets, func(t *target) bool { return len(t.rounds) >= LeastRounds }) {
			rounds.Rank(rows, described.RankedBy)
		}
		described.Notes = append(described.Notes, note)
		return described, rows
	}
	if slices.ContainsFunc(rows, func(row result.Row) bool { return row.Metrics != nil }) {
		described.Notes = slices.Concat(described.Notes, handshakeNote(c.Params, rows), []string{player.reach()})
	}
	return described, rows
}

// inOrder lists the living targets in a round's order.
func (b *caseRun) inOrder(targets []*target, round int) (living []*target) {
	for _, i := range rounds.Order(len(targets), round, b.Seed) {
		living = append(living, targets[i])
	}
	return slices.DeleteFunc(living, func(t *target) bool { return !t.alive() })
}

// oneByOne gives each target a warm process of its own, while no other exists.
// Nothing is frozen, so no timer falls due out of sight.
func (b *caseRun) oneByOne(ctx context.Context, targets []*target, play func(*instance)) {
	for _, t := range targets {
		if ctx.Err() != nil {
			return
		}
		b.Progress.Describe(b.Case.Scenario.Name + ": " + t.row.ID)
		if in := b.launch(ctx, t); in != nil {
			in.warm(ctx)
			if in.alive() {
				play(in)
			}
			in.close(ctx)
		}
		b.Progress.Advance(1)
	}
}

func (r *Runner) connectPool(ctx context.Context, plan loadgen.Plan) (loadgen.Pool, error) {
	if r.Connect != nil {
		return r.Connect(ctx, plan)
	}
	return loadgen.Connect(ctx, plan)
}
