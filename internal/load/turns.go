package load

import (
	"context"
	"slices"
	"time"

	"routebench/internal/experiment"
	"routebench/internal/load/diagnose"
	"routebench/internal/load/figures"
	"routebench/internal/load/server"
	"routebench/internal/loadgen"
)

// cyclesInATurn is how many responses each connection should get in one turn.
const cyclesInATurn = 4

// player is a server's part in a round of turns.
type player struct {
	in           *server.Instance
	run          *figures.Run
	rate         float64
	schedule     loadgen.Schedule
	extra        map[string]float64
	turns, taken int
}

// turns is a round in which all targets have a process at once. Where each is frozen
// outside its turns, whatever CPU it uses is its own and harms no other.
type turns struct {
	e                *engine
	round            int
	instances        []*server.Instance
	frozen, stayOpen bool
}

func (e *engine) takeTurns(ctx context.Context, phase experiment.Phase, round int, targets []*server.Target) {
	r := &turns{e: e, round: round, frozen: phase.Frozen}
	r.instances = server.LaunchAll(ctx, targets, round, r.freeze)
	defer server.CloseAll(ctx, r.instances)
	r.stayOpen = e.site.Resources().Limits.HoldOpen(len(r.instances) * e.c.Params.Connections)
	for _, in := range r.instances {
		t := in.Target
		e.progress.Describe(e.c.Scenario.Name + ": " + t.ID())
		r.thawed(in, func() { server.Warm(ctx, in) })
		if t.Case == e.c {
			e.advance(phase)
		}
		if !r.stayOpen {
			t.Cycle = 0 // opening connections for every short turn would take longer than the turns
		}
	}
	for _, each := range append([]experiment.Phase{phase}, phase.Then...) {
		r.play(ctx, each, r.players(each, targets))
	}
}

func (r *turns) freeze(in *server.Instance) {
	if r.frozen {
		in.Server.Pause()
	}
}

func (r *turns) thawed(in *server.Instance, work func()) {
	in.Server.Resume()
	if work(); !r.stayOpen {
		in.Disconnect()
	}
	r.freeze(in)
}

func (r *turns) players(phase experiment.Phase, targets []*server.Target) (players []*player) {
	var logs []*figures.Log
	for _, t := range targets {
		logs = append(logs, t.Log)
	}
	extra, rates := figures.Extras(r.e.c, logs, phase), r.e.rates(phase, targets)
	for _, in := range r.instances {
		var plays bool
		if phase.Rate, plays = rates[in.Target]; !plays {
			continue
		}
		p := &player{in: in, rate: phase.Rate, extra: extra}
		if last := len(players) - 1; last >= 0 && players[last].in.Target.Twin == in.Target {
			p.turns, p.schedule = players[last].turns, players[last].schedule // so that thawing costs both alike
		} else {
			p.turns, p.schedule = divide(phase, in.Target, targets)
		}
		players = append(players, p)
	}
	return players
}

func (r *turns) play(ctx context.Context, phase experiment.Phase, players []*player) {
	cycles := 0
	for _, p := range players {
		cycles = max(cycles, p.turns)
	}
	monitor := r.e.site.Monitor()
	// One order for the whole round spaces each server's turns evenly, so that a swing
	// of the machine's speed takes more nearly the same from each than shuffling would.
	for cycle := 1; cycle <= cycles && ctx.Err() == nil; cycle++ {
		for _, p := range players {
			// One with longer turns sits out some cycles, evenly spread.
			if due := (p.turns*cycle + cycles/2) / cycles; p.taken < due && p.in.Target.Alive() {
				r.thawed(p.in, func() { r.e.takeTurn(ctx, p, phase, r.round) })
			}
		}
	}

	players = slices.DeleteFunc(players, func(p *player) bool { return p.taken == 0 || !p.in.Target.Alive() })
	var played []diagnose.Round
	for _, p := range players {
		p.run.Rate, p.run.Server, p.run.Whole = p.rate, p.in.ReadMeter(), true
		played = append(played, p.run.Round)
	}
	seen := monitor(played...)
	for _, p := range players {
		p.run.Machine = seen
	}
}

// divide gives a server turns of a length that suits its speed.
func divide(phase experiment.Phase, t *server.Target, all []*server.Target) (turns int, schedule loadgen.Schedule) {
	if phase.Rate > 0 {
		// A turn opens once as many requests are in flight as in a continuous run.
		var usual time.Duration
		for _, other := range all {
			for _, run := range other.Log.Rounds(figures.Continuous) {
				usual = max(usual, min(run.Result.FromSend.Correct().At(90), phase.Window))
				for _, flow := range run.Result.Flows {
					usual = max(usual, min(flow.Latency.Correct().At(90), phase.Window))
				}
			}
		}
		turns = max(int(phase.Window/max(phase.Slice, cyclesInATurn*max(usual+t.Case.Think, t.Case.Delay), experiment.TimeForATurn(phase.Rate))), 1)
		schedule = t.FixedRate(phase.Rate, phase.Window/time.Duration(turns))
		schedule.Settle += usual
		return turns, schedule
	}
	turns = 1
	if slice := phase.Slice; slice > 0 && t.Cycle > 0 {
		for slice < cyclesInATurn*t.Cycle { // by doubling, so that servers of like speed get the same
			slice *= 2
		}
		turns = max(int(phase.Window/slice), 1)
	}
	schedule = t.ClosedLoop(phase.Window / time.Duration(turns))
	if phase.BySecond && turns == 1 && phase.Window > 2*time.Second {
		schedule.Steps = stepsIn(phase.Window)
	}
	return turns, schedule
}

func (e *engine) takeTurn(ctx context.Context, p *player, phase experiment.Phase, round int) {
	if p.run == nil {
		server.Rewarm(ctx, p.in)
		p.in.ReadMeter()
		p.run = p.in.Target.Log.Begin(figures.StageOf(phase), round)
		p.run.Extra = p.extra
	}
	defer e.follow(p.in, p.schedule)()
	if !p.in.Load(ctx, p.run, phase.Generator, p.schedule) {
		return
	}
	if p.taken++; phase.Frozen && p.run.Result.TimedOut+p.run.Result.Unanswered > 0 { // which it would serve in its next turn
		p.taken = p.turns
	}
	if e.isWatched() && time.Since(e.shown) > time.Second {
		e.show(p.in.Target, p.run.Result.RequestsPerSecond, p.run.Result.Latency.At(99), p.in.Target.Log.Account().Errors())
	}
}
