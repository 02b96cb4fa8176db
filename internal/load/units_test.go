package load

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"routebench/internal/analysis/rank"
	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
	"routebench/internal/result"
)

func TestTooManyConnectionsAreRefused(t *testing.T) {
	if err := (Limits{OpenFiles: 1024}).allow(1000); err == nil || !strings.Contains(err.Error(), "ulimit -n 1200") {
		t.Errorf("got %v", err)
	}
}

func TestAPacedWindowHoldsWholeRequests(t *testing.T) {
	r := quickRunner()
	for rate, want := range map[float64]time.Duration{1: time.Second, 10: 300 * time.Millisecond, 1000: 333 * time.Millisecond} {
		if got := r.newCaseRun(Case{}).paced(rate, time.Second/3).Window; got.Round(time.Microsecond) != want {
			t.Errorf("at %g a second: %v, want %v", rate, got, want)
		}
	}
	if err := r.Validate(oneCase(t, Choice{Rate: 1}), nil); err == nil {
		t.Error("a rate of 1 is accepted for 200 ms")
	}
}

func TestTimings(t *testing.T) {
	const s = time.Second
	slo := &SLO{99, s}
	for name, c := range map[string]struct {
		settings Settings
		choice   Choice
		want     Timing
	}{
		"closed":                {Settings{Duration: 6 * s}, Choice{}, Timing{Rounds: 12, Window: s / 2}},
		"long delay":            {Settings{}, delayOf(s), Timing{Rounds: 5, Window: s}},
		"a few subjects":        {Settings{Subjects: 4, Rounds: 8}, Choice{}, Timing{Rounds: 8, Window: s}},
		"more subjects":         {Settings{Subjects: 5, Rounds: 5}, Choice{}, Timing{Rounds: 5, Window: s}},
		"a JIT":                 {Settings{Duration: 6 * s, AnyJIT: true}, Choice{}, Timing{Rounds: 6, Window: s}},
		"rate":                  {Settings{}, Choice{Rate: 100}, Timing{Rounds: 3, Window: 12 * s}},
		"rate too low for p99":  {Settings{}, Choice{Rate: 7}, Timing{Rounds: 3, Window: 25 * s}},
		"short rate":            {Settings{Duration: 15 * s, Rounds: 12}, Choice{Rate: 100}, Timing{Rounds: 1, Window: 15 * s}},
		"long rate":             {Settings{Duration: 600 * s}, Choice{Rate: 100}, Timing{Rounds: 3, Window: 200 * s}},
		"SLO":                   {Settings{}, Choice{SLO: slo}, Timing{Rounds: 3, Window: 10 * s}},
		"SLO holds at least 10": {Settings{Duration: s, Rounds: 6}, Choice{SLO: slo}, Timing{Rounds: 6, Window: 10 * s}},
	} {
		if got := (&Runner{Settings: c.settings}).Timing(oneCase(t, c.choice)); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAnSLOIsHeldOnlyByAnswers(t *testing.T) {
	slo := &SLO{99, 5 * time.Second}
	for _, c := range []struct {
		sent, timedOut, broken int64
		held                   bool
	}{{1000, 0, 0, true}, {1000, 5, 0, true}, {1000, 0, 5, true}, {1000, 20, 0, false}, {1000, 0, 20, false}, {0, 0, 0, false}} {
		outcome := &loadgen.Result{RequestsPerSecond: float64(c.sent - c.timedOut - c.broken), Window: time.Second}
		outcome.Sent, outcome.TimedOut, outcome.ConnectionError = c.sent, c.timedOut, c.broken
		outcome.Latency.Record(2*time.Second, c.sent)
		if slo.heldBy(diagnose.Round{Result: outcome, Rate: max(float64(c.sent), 1)}) != c.held {
			t.Errorf("%+v is judged otherwise", c)
		}
	}
}

func TestRatesWithinAStepOfTheSearchTie(t *testing.T) {
	row := func(rate float64) result.Row {
		found := search{best: diagnose.Round{Rate: rate}, missedAt: rate + 195}
		return result.Row{Status: result.OK, Metrics: result.Metrics{result.SustainedRate: sustained(rate, []search{found, found})}}
	}
	for rate, better := range map[float64]bool{1100: false, 1400: true} {
		rows := []result.Row{row(rate), row(1000)}
		if rank.Assign(rows, result.SustainedRate); (rows[1].Rank == 2) != better {
			t.Errorf("%g against 1000, in steps of 195: ranks %d and %d", rate, rows[0].Rank, rows[1].Rank)
		}
	}
}

func TestDividingCPUs(t *testing.T) {
	for _, c := range []struct {
		given   CPUs
		allowed []int
		usable  int
		local   bool
		want    string
	}{
		{CPUs{}, []int{0, 1, 2, 3}, 4, true, "[0 1] [2 3] 2 2 "},
		{CPUs{}, []int{0, 1, 2, 3}, 2, true, "[0] [1] 1 1 "},
		{CPUs{}, []int{0, 1, 2, 3}, 4, false, "[] [0 1 2 3] 1 4 "},
		{CPUs{Server: []int{2}}, []int{0, 1, 2, 3}, 4, true, "[2] [0 1 3] 1 3 "},
		{CPUs{Generator: []int{0}}, []int{0, 1, 2}, 3, true, "[1 2] [0] 2 1 "},
		{CPUs{}, []int{5}, 1, true, "[5] [5] 1 1 there is only one"},
		{CPUs{Server: []int{0, 1}}, []int{0, 1}, 2, true, "[0 1] [0] 2 1 their lists of CPUs overlap"},
		{CPUs{}, []int{0, 1}, 1, true, "[0] [1] 1 1 they share the container's CPU quota"},
	} {
		c.given.fill(c.allowed, c.usable, c.local)
		if got := fmt.Sprintln(c.given.Server, c.given.Generator, c.given.Workers, c.given.Threads, c.given.Unpinned); got != c.want+"\n" {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func FuzzParseCPUs(f *testing.F) {
	for _, seed := range []string{"0", "0-2, 5", "2-1", "0-99999999999", "-1", "a"} {
		f.Add(seed)
	}
	allowed := []int{0, 1, 2, 5}
	f.Fuzz(func(t *testing.T, list string) {
		cpus, err := ParseCPUs("--cpus", list, allowed)
		if err == nil && list != "" && len(cpus) == 0 || slices.ContainsFunc(cpus, func(cpu int) bool { return !slices.Contains(allowed, cpu) }) {
			t.Errorf("%q gave %v", list, cpus)
		}
	})
}

func FuzzParseSLO(f *testing.F) {
	for _, seed := range []string{"p99=10ms", "P99.9 = 1s", "p999=5ms", "p100=1s", "pNaN=1s", "p99=10", "99=1s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		slo, err := ParseSLO(text)
		if err != nil {
			return
		}
		if again, err := ParseSLO(slo.String()); err != nil || *again != *slo || slo.Percent >= 100 || slo.Limit <= 0 {
			t.Errorf("%q read as %v, and that as %v, %v", text, slo, again, err)
		}
	})
}
