package load

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
	"routebench/internal/result"
)

const (
	// leastWatch holds at least one pause of a server that has one every 10 s.
	leastWatch     = 12 * time.Second
	defaultWatches = 3
	defaultRamp    = time.Minute
	// longestByDefault bounds how far a low rate lengthens the default, to get a p99.
	longestByDefault = 2 * time.Minute
	// A watch is divided into seconds, but into no fewer and no more steps than these.
	leastSteps, mostSteps = 4, 600
)

// fixedRate measures latency. Each server is watched alone and without
// interruption, since a pause does not fit into a slice.
type fixedRate struct{ *caseRun }

// timing prefers few long rounds to many short ones.
func (p fixedRate) timing() Timing {
	rounds := cmp.Or(p.Rounds, defaultWatches)
	if p.Case.Params.RampTo > 0 {
		rounds = cmp.Or(p.Rounds, 1)
	}
	if p.Duration > 0 {
		rounds = max(min(int(p.Duration/leastWatch), rounds), 1)
		return Timing{Rounds: rounds, Window: p.Duration / time.Duration(rounds)}
	}
	if p.Case.Params.RampTo > 0 {
		return Timing{Rounds: rounds, Window: defaultRamp}
	}
	return Timing{Rounds: rounds, Window: max(leastWatch, p.timeForP99()/time.Duration(rounds))}
}

func (b *caseRun) timeForP99() time.Duration {
	return min(timeForTail(99, b.Case.Params.Rate), longestByDefault)
}

// timeForTail is how long a rate takes to give a percentile, in whole seconds and with some to spare.
func timeForTail(percent, rate float64) time.Duration {
	return time.Duration(math.Ceil(1.05*tailSamples/(1-percent/100)/rate)) * time.Second
}

func (p fixedRate) play(ctx context.Context, round int, targets []*target) {
	p.watchEach(ctx, round, targets, p.timing().Window)
}

func (b *caseRun) watchEach(ctx context.Context, round int, targets []*target, window time.Duration) {
	schedule := b.paced(b.Case.Params.Rate, window)
	schedule.RampTo = b.Case.Params.RampTo
	b.oneByOne(ctx, targets, func(in *instance) {
		// One that crashed has a record of how it got there.
		if watched, ok := in.watch(ctx, schedule); ok || in.foreign && watched.Result != nil && watched.Right > 0 {
			watched.Number = round
			in.rounds = append(in.rounds, watched)
		}
	})
}

func stepsIn(window time.Duration) int {
	return min(max(int(window.Round(time.Second)/time.Second), leastSteps), mostSteps)
}

// watch is one load with figures by the second, and with what else the machine did meanwhile.
func (in *instance) watch(ctx context.Context, schedule loadgen.Schedule) (diagnose.Round, bool) {
	schedule.Steps = stepsIn(schedule.Window)
	schedule.Settle += in.slowAnswer // or the slow answers that miss the window's end would have none to make up for them
	witness := in.witness([]*target{in.target})
	watched, ok := in.measure(ctx, in.measured(), schedule)
	if ok {
		watched.Machine = witness.testify(watched)
	}
	return watched, ok
}

// paced is the schedule of a fixed rate. Connections run out only once a whole
// delay's requests are waiting, so the window opens after that.
//
// The window is rounded to whole delays, in which a server short of connections
// answers in bursts, and then to whole intervals between requests. Part of either
// would bias the achieved rate in every round alike.
func (b *caseRun) paced(rate float64, window time.Duration) loadgen.Schedule {
	delay := b.Case.Delay
	if delay > 0 {
		window = max(window.Round(delay), delay)
	}
	requests := max(math.Round(window.Seconds()*rate), 1)
	return loadgen.Schedule{Rate: rate, Settle: settle/10 + delay, Window: time.Duration(requests / rate * float64(time.Second))}
}

func (p fixedRate) complete(t *target, row *result.Row) {
	if _, has := row.Metrics[result.LatencyP99]; !has {
		note := fmt.Sprintf("has no p99, and so no rank: that takes %d measured requests, and it had %d", 100*tailSamples, diagnose.Pooled(t.allRounds(), latency).Count())
		if needed := timeForTail(99, p.Case.Params.Rate); needed > p.timing().Total() {
			note += fmt.Sprint("; raise --rate, or give -d ", needed)
		}
		row.Notes = append(row.Notes, note)
	}
	warn(row, diagnose.FixedRate(p.evidence(t, t.rounds)))
}

func (p fixedRate) reach() string {
	timing := p.timing()
	if p.Case.Params.RampTo > 0 {
		return "On a ramp, the figures above are of all its rates together. It passes each rate briefly, so confirm one with --rate or --slo."
	}
	reach := watchedFor(timing.Window) + " A longer -d sees rarer ones."
	if timing.Rounds < max(p.Rounds, LeastRounds) {
		reach += fmt.Sprintf(" It also gives more rounds, which take %s each and show how far processes differ.", diagnose.Span(leastWatch))
	}
	return reach
}

func watchedFor(window time.Duration) string {
	return fmt.Sprintf("Each server was watched for %s at a stretch, so a pause that comes less often than that may have been missed.", diagnose.Span(window))
}
