package load

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
)

const (
	// DefaultHold is the least time for which a rate is confirmed.
	DefaultHold     = 10 * time.Second
	defaultSearches = 3
	// bisections find the rate to within 2% of the capacity.
	bisections = 6
	searchStep = time.Second / 3
	// A rate that held and one that missed are narrowed until they are this close.
	closeEnough = 1.2
)

// stepsDown are the factors by which a rate that missed is lowered. The last repeats.
var stepsDown = []float64{0.95, 0.9, 0.8, 0.5, 0.25}

// sloSearch finds the highest rate within an SLO. Short steps only guess it, since
// they can miss a pause. The rate that counts is one that held without interruption.
type sloSearch struct{ *caseRun }

// search is one round of one target.
type search struct {
	capacity diagnose.Round // in a closed loop
	guesses  []attempt
	holds    []attempt
	best     diagnose.Round // the hold at the highest rate that held; its Rate is 0 where none did
	missedAt float64        // the lowest rate that missed, above that
}

type attempt struct {
	diagnose.Round
	held bool
}

func (p sloSearch) timing() Timing {
	rounds := cmp.Or(p.Rounds, defaultSearches)
	return Timing{Rounds: rounds, Window: max(p.Duration/time.Duration(rounds), cmp.Or(p.leastHold, DefaultHold))}
}

func (p sloSearch) play(ctx context.Context, round int, targets []*target) {
	p.oneByOne(ctx, targets, func(in *instance) {
		var s search
		guess := p.bisect(ctx, in, &s)
		p.confirm(ctx, in, &s, guess)
		if !in.alive() {
			return
		}
		s.best.Number = round
		in.searches = append(in.searches, s)
		in.rounds = nil
		if typical := p.typical(in.target); typical.best.Rate > 0 {
			in.rounds = []diagnose.Round{typical.best}
		}
	})
}

// bisect guesses the rate, between nothing and one that misses, which is usually a
// quarter over the server's capacity.
func (p sloSearch) bisect(ctx context.Context, in *instance, s *search) (guess float64) {
	step := min(searchStep, p.timing().Window)
	var ok bool
	if s.capacity, ok = in.measure(ctx, in.measured(), in.closed(step)); !ok {
		return 0
	}
	p.recover(ctx, in, s.capacity)
	s.missedAt = 1.25 * max(diagnose.Answered(s.capacity), 1)
	// Until a rate has missed, the upper end is doubled: a pause may have hidden the capacity.
	for steps, anyMissed := 0, false; steps < bisections; {
		rate := math.Round(s.missedAt)
		if anyMissed {
			rate = math.Round((guess + s.missedAt) / 2)
			steps++
		}
		rate = min(max(rate, 1), loadgen.MaxRate)
		got := p.try(ctx, in, rate, step)
		if !got.held { // one hiccup must not halve the guess
			got = p.try(ctx, in, rate, step)
		}
		if !in.alive() {
			return 0
		}
		s.guesses = append(s.guesses, got)
		switch {
		case !got.held || rate == loadgen.MaxRate:
			s.missedAt, anyMissed = rate, true
		case anyMissed:
			guess = rate
		default:
			guess, s.missedAt = rate, 2*rate
		}
	}
	return cmp.Or(guess, s.missedAt)
}

// confirm holds the guess, and steps down until a rate holds or is too low to show the percentile.
func (p sloSearch) confirm(ctx context.Context, in *instance, s *search, guess float64) {
	length := p.timing().Window
	lowest := max(min(tailSamples/(1-p.Case.SLO.Percent/100)/length.Seconds(), guess/8), 1)
	for rate, misses := guess, 0; in.alive(); misses++ {
		got := p.try(ctx, in, rate, length)
		s.holds = append(s.holds, got)
		if got.held {
			s.best = got.Round
		} else {
			s.missedAt = rate
		}
		next := math.Round(max(rate*stepsDown[min(misses, len(stepsDown)-1)], lowest))
		if s.best.Rate > 0 {
			next = math.Round(math.Sqrt(s.best.Rate * s.missedAt))
		}
		if s.missedAt <= closeEnough*s.best.Rate || next <= s.best.Rate || next >= s.missedAt {
			return
		}
		rate = next
	}
}

// try ends as soon as too many requests were late for the rate to hold.
func (p sloSearch) try(ctx context.Context, in *instance, rate float64, length time.Duration) attempt {
	slo, schedule := p.Case.SLO, p.paced(rate, length)
	schedule.LateAfter, schedule.MostLate = slo.Limit, slo.mostLate(rate*schedule.Window.Seconds())+1
	round, ok := in.watch(ctx, schedule)
	if !ok {
		return attempt{}
	}
	p.recover(ctx, in, round)
	return attempt{round, slo.heldBy(round) && !p.overBudget(round.Counts)}
}

func (p sloSearch) recover(ctx context.Context, in *instance, after diagnose.Round) {
	if replaced := in.relaunchIfClogged(ctx, after.Result); replaced {
		in.warm(ctx)
	}
}

// typical is the search with the middle rate, or the lower of two. Its hold is the one reported.
func (p sloSearch) typical(t *target) search {
	sorted := slices.SortedFunc(slices.Values(t.searches), func(a, b search) int { return cmp.Compare(a.best.Rate, b.best.Rate) })
	return sorted[(len(sorted)-1)/2]
}

func (p sloSearch) reach() string { return watchedFor(p.timing().Window) }
