package load

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
	"routebench/internal/result"
)

const (
	// settle is the longest wait for every connection's first answer.
	settle = 200 * time.Millisecond
	// A lead-in follows that, in which a thawed server refills the CPU's caches. That
	// takes tens of milliseconds, and a few answers on each connection.
	leastLeadIn, mostLeadIn = 32 * time.Millisecond, 50 * time.Millisecond
	cyclesInALeadIn         = 2
	// cyclesInASlice is how many answers each connection should get in one slice.
	cyclesInASlice = 4
)

// closedLoop measures throughput. The servers take turns in slices that are
// shorter than the machine's moods, so that those reach all alike.
type closedLoop struct{ *caseRun }

// timing has fewer rounds than were asked for where each must last longer.
func (p closedLoop) timing() Timing {
	total, least := cmp.Or(p.Duration, p.usualDuration()), p.Case.Delay
	if p.Generator == loadgen.Wrk { // which loses what is in flight when it stops
		least = max(time.Second, 20*p.Case.Delay)
	}
	rounds := p.roundsOfTurns()
	if least > 0 {
		rounds = max(min(rounds, int(total/least)), LeastRounds)
	}
	return Timing{Rounds: rounds, Window: max(total/time.Duration(rounds), least)}
}

func (p closedLoop) usualDuration() time.Duration {
	if p.Subjects > 1 && p.Subjects <= few {
		return DefaultDurationForFew
	}
	return DefaultDuration
}

func (p closedLoop) play(ctx context.Context, round int, targets []*target) {
	var playing []*target
	for _, t := range targets {
		// One that has lost its rank makes every round wait for timeouts, to show nothing new.
		if round < LeastRounds || !diagnose.StalledThroughout(p.evidence(t, t.rounds)) {
			playing = append(playing, t)
		}
	}
	p.Progress.Advance(len(targets) - len(playing))
	window := p.timing().Window
	played := p.takeTurns(ctx, round, withTwins(playing), func(in *instance) turns {
		in.cycle = in.subject().cycle // a twin's turns are as long as its subject's, so that thawing costs both alike
		slices := 1
		// A borrowed server that has no rival is spared the gaps, in which it would rest.
		if in.cycle > 0 && p.Generator != loadgen.Wrk && (len(targets) > 1 || !in.Borrowed) {
			slices = max(int(window/in.slice()), 1)
		}
		schedule := in.closed(window / time.Duration(slices))
		if p.Case.Own && slices == 1 && window > 2*time.Second {
			schedule.Steps = stepsIn(window)
		}
		return turns{slices, in.measured(), schedule}
	})
	for t, round := range played {
		t.rounds = append(t.rounds, round)
	}
}

// slice is the length of turn that suits the server's speed. It grows by doubling,
// so that servers of like speed get the same.
func (in *instance) slice() time.Duration {
	slice := in.Slice
	for slice < cyclesInASlice*in.cycle {
		slice *= 2
	}
	return slice
}

// closed is the schedule of a closed loop.
func (in *instance) closed(window time.Duration) loadgen.Schedule {
	leadIn := min(max(cyclesInALeadIn*(in.cycle-in.Case.Delay), leastLeadIn), mostLeadIn)
	schedule := loadgen.Schedule{Stagger: min(in.Case.Delay, settle/2), Settle: settle, LeadIn: leadIn, Window: window}
	if in.Fleet != nil && in.cycle > 0 { // whose generators cannot bring the window forward as answers come
		schedule.Settle = min(settle, schedule.Stagger+cyclesInALeadIn*in.cycle+leadIn)
	}
	return schedule
}

func (p closedLoop) complete(t *target, row *result.Row) {
	if p.Case.Delay > 0 && len(t.rounds) > 0 {
		ideal := float64(p.Case.Params.AtOnce()) / p.Case.Delay.Seconds()
		row.Metrics[result.ShareOfIdeal] = summarize(t.rounds, func(r diagnose.Round) float64 { return r.RequestsPerSecond / ideal })
	}
	warn(row, diagnose.ClosedLoop(p.evidence(t, t.rounds)))
	p.addRoutingCost(t, row)
}

func (p closedLoop) reach() string {
	return fmt.Sprintf("Each server was measured for %s in all, in short turns. A pause that comes less often than that, "+
		"or only after a process has run for longer, does not show; use --rate to find those.", diagnose.Span(p.timing().Total()))
}
