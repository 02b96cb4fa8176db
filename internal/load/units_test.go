package load

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/machine"
	"routebench/internal/result"
)

// played makes an entrant whose rounds all had the given throughput and use of CPUs.
func played(t *testing.T, r *Runner, rate, serverBusy, generatorBusy float64) *entrant {
	e := r.newEntrant(Subjects(faulty(t, "sound"))[0], oneCase(t, Choice{}))
	for round := range 4 {
		outcome := &loadgen.Result{RequestsPerSecond: rate + float64(round), Busy: generatorBusy, Active: time.Second, Served: []int64{1}}
		outcome.Sent, outcome.Right = int64(rate), int64(rate)
		e.counts.Add(outcome.Counts)
		e.rounds = append(e.rounds, turn{Result: outcome, round: round, server: machine.Scheduled{Ran: time.Duration(serverBusy * 1e9)}})
	}
	return e
}

func TestFiguresThatTheGeneratorLimitedTie(t *testing.T) {
	r := quickRunner()
	entrants := []*entrant{played(t, r, 120e3, 0.6, 0.99), played(t, r, 100e3, 0.8, 0.95), played(t, r, 90e3, 0.99, 0.92), played(t, r, 40e3, 1, 0.5)}
	var got []string
	for _, row := range ranked(entrants[0].Case, entrants) {
		got = append(got, fmt.Sprint(row.Rank, row.Load.AtLeast, row.Warned(result.GeneratorBound)))
	}
	if want := []string{"1 true true", "1 true true", "3 false false", "4 false false"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTiedServersMeetAtACommonRate(t *testing.T) {
	r := quickRunner()
	entrants := []*entrant{played(t, r, 2468, 0.5, 1), played(t, r, 3000, 0.5, 1), played(t, r, 500, 1, 0.2)}
	defer stopAll(entrants)
	r.separate(t.Context(), entrants, ranked(entrants[0].Case, entrants))
	for i, row := range ranked(entrants[0].Case, entrants) {
		if _, measured := row.Metrics[result.ServerCPUAtCommonRate]; measured != (i < 2) || measured && row.Load.CommonRate != 1200 {
			t.Errorf("row %d: measured %v at %g", i, measured, row.Load.CommonRate)
		}
	}
}

func TestABusyMachineIsNotTakenForALock(t *testing.T) {
	e := played(t, quickRunner(), 5000, 0.2, 0.2)
	for _, kept := range []float64{0, 0.6} {
		for _, round := range e.rounds {
			round.Fastest, round.Kept = time.Millisecond, kept
		}
		if row := e.summarize(); row.Warned(result.Serialized) != (kept == 0) {
			t.Errorf("kept from a CPU %g of the time: %v", kept, row.Warnings)
		}
	}
}

func TestWarningsAboutTheMachine(t *testing.T) {
	r := quickRunner()
	e := played(t, r, 1000, 1, 0.5)
	if row := e.summarize(); len(row.Warnings) > 0 {
		t.Errorf("got %v", row.Warnings)
	}
	r.CPUs.Unpinned, r.Limits.Backlog, e.Case.Params.NoKeepAlive = "there is only one", 10, true
	e.rounds[0].RequestsPerSecond = 500
	if row := e.summarize(); !row.Warned(result.Unpinned) || !row.Warned(result.KernelLimit) || !row.Warned(result.Noisy) {
		t.Errorf("got %v", row.Warnings)
	}
	if err := (Limits{OpenFiles: 1024}).allow(1000); err == nil || !strings.Contains(err.Error(), "ulimit -n 1200") {
		t.Errorf("got %v", err)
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
		{CPUs{}, []int{0, 1, 2, 3}, 4, true, "{[0 1] [2 3] 2 2 }"},
		{CPUs{}, []int{0, 1, 2, 3}, 2, true, "{[0] [1] 1 1 }"},
		{CPUs{}, []int{0, 1, 2, 3}, 4, false, "{[] [0 1 2 3] 1 4 }"},
		{CPUs{Server: []int{2}}, []int{0, 1, 2, 3}, 4, true, "{[2] [0 1 3] 1 3 }"},
		{CPUs{Generator: []int{0}}, []int{0, 1, 2}, 3, true, "{[1 2] [0] 2 1 }"},
		{CPUs{}, []int{5}, 1, true, "{[5] [5] 1 1 there is only one}"},
		{CPUs{Server: []int{0, 1}}, []int{0, 1}, 2, true, "{[0 1] [0] 2 1 their lists of CPUs overlap}"},
		{CPUs{}, []int{0, 1}, 1, true, "{[0] [1] 1 1 they share the container's CPU quota}"},
	} {
		if c.given.fill(c.allowed, c.usable, c.local); fmt.Sprint(c.given) != c.want {
			t.Errorf("got %v, want %s", c.given, c.want)
		}
	}
}

func TestSteady(t *testing.T) {
	for want, speeds := range map[bool][][]float64{
		true:  {{100, 103, 99}, {10, 50, 100, 90, 101}},
		false: {{100}, {100, 100}, {10, 50, 100}, {100, 90, 120}},
	} {
		for _, s := range speeds {
			if steady(s, 2) != want {
				t.Errorf("steady(%v) is not %v", s, want)
			}
		}
	}
}

func FuzzParseCPUs(f *testing.F) {
	for _, seed := range []string{"0", "0-2, 5", "2-1", "0-99999999999", "-1", "a"} {
		f.Add(seed)
	}
	allowed := []int{0, 1, 2, 5}
	f.Fuzz(func(t *testing.T, list string) {
		cpus, err := parseCPUs("--cpus", list, allowed)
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
