package load

import (
	"strings"
	"testing"
	"time"

	"routebench/internal/analysis/rank"
	"routebench/internal/loadgen"
	"routebench/internal/result"
)

func TestNoRateBeatsConnectionsOverDelay(t *testing.T) {
	t.Parallel()
	// 20 connections that each wait 500 ms carry 40 requests a second at most.
	row := measure(t, quickRunner(), Choice{Scenarios: []string{Delay}, Delays: []time.Duration{500 * time.Millisecond}, Rate: 80}, "sound")[0]
	if achieved := row.Metrics[result.RequestsPerSecond].Value; achieved > 44 || !row.Warned(result.RateMissed) {
		t.Errorf("achieved %g, with %v", achieved, row.Warnings)
	}
}

func TestAPacedWindowHoldsWholeRequests(t *testing.T) {
	r := quickRunner()
	for rate, want := range map[float64]time.Duration{1: time.Second, 10: 300 * time.Millisecond, 1000: 333 * time.Millisecond} {
		if got := r.plan(Case{}, rate, time.Second/3).Window; got.Round(time.Microsecond) != want {
			t.Errorf("at %g a second: %v, want %v", rate, got, want)
		}
	}
	if err := r.Validate(oneCase(t, Choice{Rate: 1}), false); err == nil {
		t.Error("a rate of 1 is accepted for 200 ms")
	}
}

func TestSendingABacklogCountsAsActiveTime(t *testing.T) {
	t.Parallel()
	r := quickRunner()
	e := r.newEntrant(Subjects(faulty(t, "slow"))[0], oneCase(t, Choice{Rate: 3000}))
	defer e.stop(0)
	// Shares of CPU time are taken of this. 360 requests need 18 waves of 50 ms.
	if got, ok := e.take(t.Context(), r.plan(e.Case, 3000, 100*time.Millisecond)); !ok || got.Active < 800*time.Millisecond {
		t.Errorf("got %+v", got.Result)
	}
}

func TestAnSLOIsHeldOnlyByAnswers(t *testing.T) {
	slo := &SLO{99, 5 * time.Second}
	for _, c := range []struct {
		sent, timedOut int64
		held           bool
	}{{1000, 0, true}, {1000, 5, true}, {1000, 20, false}, {0, 0, false}} {
		outcome := &loadgen.Result{RequestsPerSecond: float64(c.sent - c.timedOut)}
		outcome.Sent, outcome.TimedOut = c.sent, c.timedOut
		outcome.Latency.Record(2*time.Second, c.sent)
		if slo.heldBy(turn{Result: outcome, rate: max(float64(c.sent), 1), window: time.Second}) != c.held {
			t.Errorf("%+v is judged otherwise", c)
		}
	}
}

func TestConnectionsDroppedAfterAnAnswerAreStarved(t *testing.T) {
	e := played(t, quickRunner(), 1000, 1, 0.2)
	for timedOut, starved := range map[int64]bool{0: false, 2: false, 46: true, 100: false} {
		for _, round := range e.rounds {
			round.Served, round.TimedOut = make([]int64, 100), timedOut
		}
		if row := e.summarize(); row.Warned(result.Starved) != starved {
			t.Errorf("%d of 100 timed out: %v", timedOut, row.Warnings)
		}
	}
}

func TestACoarseTimerIsNotTakenForALock(t *testing.T) {
	for rate, serialized := range map[float64]bool{20 / 0.0021: false, 900: true} {
		e := played(t, quickRunner(), rate, 0.1, 0.1)
		e.Case.Delay = time.Millisecond
		for _, round := range e.rounds {
			round.Fastest = 1050 * time.Microsecond
		}
		if row := e.summarize(); row.Warned(result.Serialized) != serialized {
			t.Errorf("%.0f a second: %v", rate, row.Warnings)
		}
	}
}

func TestALateButIdleGeneratorIsNoise(t *testing.T) {
	for busy, bound := range map[float64]bool{0.02: false, 0.95: true} {
		e := played(t, quickRunner(), 1000, 0.1, busy)
		e.Case.Params.Rate = 1000
		for _, round := range e.rounds {
			round.Lag.Record(5*time.Millisecond, 1000)
		}
		if row := e.summarize(); row.Warned(result.GeneratorBound) != bound || row.Warned(result.Noisy) == bound {
			t.Errorf("busy %g of the time: %v", busy, row.Warnings)
		}
	}
}

func TestRatesWithinAStepOfTheSearchTie(t *testing.T) {
	row := func(rate float64) *result.Row {
		s := search{capacity: turn{Result: &loadgen.Result{RequestsPerSecond: 10_000}}}
		s.held = []result.Sample{{Round: 0, Value: rate}, {Round: 1, Value: rate}}
		return &result.Row{Status: result.OK, Load: &result.Load{}, Metrics: result.Metrics{result.SustainedRate: s.sustained()}}
	}
	for rate, better := range map[float64]bool{1100: false, 1400: true} {
		rows := []result.Row{*row(rate), *row(1000)}
		if rank.Assign(rows, result.SustainedRate); (rows[1].Rank == 2) != better {
			t.Errorf("%g against 1000, in steps of 195: beats is not %v", rate, better)
		}
	}
}

func TestQuickAnswersOnAStarvedCPUAreNoLock(t *testing.T) {
	e := played(t, quickRunner(), 3000, 0.03, 0.03)
	for _, round := range e.rounds {
		round.Fastest, round.Kept = 450*time.Microsecond, 0.9
	}
	if row := e.summarize(); row.Warned(result.Serialized) {
		t.Errorf("got %v", row.Warnings)
	}
}

func TestTooFewRoundsAreNotBlamedOnTheMachine(t *testing.T) {
	e := played(t, quickRunner(), 1000, 1, 0.2)
	e.rounds = e.rounds[:2]
	for second, advice := range map[float64]string{1040: "they agree", 1500: "other work"} {
		e.rounds[1].RequestsPerSecond = second
		if warnings := e.summarize().Warnings; len(warnings) != 1 || !strings.Contains(warnings[0].Message, advice) {
			t.Errorf("rounds of 1000 and %g: %v", second, warnings)
		}
	}
}
