package load

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
)

// turns is one server's part in a round: so many slices of one load.
type turns struct {
	slices   int
	traffic  traffic
	schedule loadgen.Schedule
}

// taker is an instance that takes turns.
type taker struct {
	*instance
	turns
	taken int
	total loadgen.Result
}

func (b *caseRun) roundsOfTurns() int {
	if b.AnyJIT {
		return cmp.Or(b.Rounds, DefaultRoundsWithJIT)
	}
	return cmp.Or(b.Rounds, DefaultRounds)
}

// takeTurns plays a round in which all targets have a process at once. Each is
// frozen outside its slices, so whatever CPU it uses is its own and harms no
// other. It returns the round of each target that finished it.
func (b *caseRun) takeTurns(ctx context.Context, round int, targets []*target, divide func(*instance) turns) map[*target]diagnose.Round {
	instances := b.launchFrozen(ctx, targets)
	defer eachAtOnce(instances, func(in *instance) { in.close(ctx) })
	stayOpen := b.Limits.holdOpen(len(instances) * b.Case.Params.Connections)
	var takers []*taker
	cycles := 0
	for _, in := range instances {
		b.Progress.Describe(b.Case.Scenario.Name + ": " + in.row.ID)
		in.thawed(stayOpen, func() { in.warm(ctx) })
		if in.twinOf == nil {
			b.Progress.Advance(1)
		}
		if !stayOpen {
			in.cycle = 0 // opening connections for every short slice would take longer than the slices
		}
		t := &taker{instance: in, turns: divide(in)}
		takers, cycles = append(takers, t), max(cycles, t.slices)
	}
	pairUp(takers)

	witness := b.witness(targets)
	// One order for the whole round spaces each server's slices evenly, so that a swing
	// of the machine's speed takes more nearly the same from each than shuffling would.
	for cycle := 1; cycle <= cycles && ctx.Err() == nil; cycle++ {
		for _, t := range takers {
			// One with longer slices sits out some cycles, evenly spread.
			if due := (t.slices*cycle + cycles/2) / cycles; t.taken < due && t.alive() {
				t.thawed(stayOpen, func() { t.takeSlice(ctx) })
			}
		}
	}

	played := map[*target]diagnose.Round{}
	for _, t := range takers {
		if t.alive() && t.taken > 0 {
			played[t.target] = diagnose.Round{Number: round, Result: &t.total, Rate: t.schedule.Rate, Server: t.readMeter()}
		}
	}
	seen := witness.testify(slices.Collect(maps.Values(played))...)
	for t, round := range played {
		round.Machine = seen
		played[t] = round
	}
	return played
}

func (t *taker) takeSlice(ctx context.Context) {
	if t.taken == 0 {
		t.rewarm(ctx)
		t.readMeter()
	}
	got, ok := t.load(ctx, t.traffic, t.schedule)
	if !ok {
		return
	}
	t.total.Append(got)
	t.taken++
	t.showSoFar(&t.total)
	if got.TimedOut+got.Unanswered > 0 { // which it would serve in its next slice
		t.taken = t.slices
	}
}

// thawed lets a frozen server run while work does.
func (in *instance) thawed(stayOpen bool, work func()) {
	in.server.Resume()
	work()
	if !stayOpen {
		in.disconnect()
	}
	in.freeze()
}

// freeze is left out where latency is ranked, since timers would fall due meanwhile and delay the next turn's requests.
func (in *instance) freeze() {
	if in.Case.Params.Rate == 0 {
		in.server.Pause()
	}
}

// launchFrozen starts the servers side by side, except for one whose start is timed.
func (b *caseRun) launchFrozen(ctx context.Context, targets []*target) []*instance {
	instances := make([]*instance, len(targets))
	launch := func(i int) {
		if instances[i] = b.launch(ctx, targets[i]); instances[i] != nil {
			instances[i].freeze()
		}
	}
	var untimed []int
	for i, t := range targets {
		if b.timesStart(t) {
			launch(i)
		} else {
			untimed = append(untimed, i)
		}
	}
	var launches sync.WaitGroup
	for _, i := range untimed {
		launches.Go(func() { launch(i) })
	}
	launches.Wait()
	return slices.DeleteFunc(instances, func(in *instance) bool { return in == nil })
}

func eachAtOnce(instances []*instance, do func(*instance)) {
	var group sync.WaitGroup
	for _, in := range instances {
		group.Go(func() { do(in) })
	}
	group.Wait()
}
