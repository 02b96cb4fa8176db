package load

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"routebench/internal/load/server"
	"routebench/internal/loadgen"
	"routebench/internal/result"
)

func quickRunner() *Runner {
	return &Runner{Settings: Settings{
		Duration: 200 * time.Millisecond, Rounds: 2, Timeout: 5 * time.Second, Warmup: 20 * time.Millisecond,
		CPUs: CPUs{Workers: 1, Threads: 1},
	}}
}

func oneCase(t *testing.T, choice Choice) Case {
	if choice.Scenarios == nil {
		choice.Scenarios = []string{Hello}
	}
	if choice.Connections == nil {
		choice.Connections = []int{20}
	}
	cases, err := choice.Cases()
	if err != nil || len(cases) != 1 {
		t.Fatal(cases, err)
	}
	return cases[0]
}

func measure(t *testing.T, r *Runner, choice Choice, faults ...string) []result.Row {
	_, rows := r.Measure(t.Context(), oneCase(t, choice), Subjects(faulty(t, faults...)))
	for _, row := range rows {
		if row.Load == nil {
			continue
		}
		if n := row.Load.Requests; n.Sent != n.Right+n.WrongStatus+n.WrongBody+n.TimedOut+n.ConnectionError+n.Unanswered {
			t.Errorf("%s: requests are unaccounted for: %+v", row.ID, n)
		}
	}
	return rows
}

func TestBrokenServersAreNamedAndTheRunGoesOn(t *testing.T) {
	broken := []struct {
		fault  string
		status result.Status
		reason string
	}{
		{"one-in-1000", result.Wrong, `"Hello Wurld"`},
		{"404", result.Wrong, "status 404"},
		{"404-later", result.Wrong, "under load were wrong"},
		{"html", result.Wrong, "text/html"},
		{"endless", result.Wrong, "a body starting"},
		{"endless-later", result.Wrong, "far longer than expected"},
		{"crash", result.Failed, "panic: out of luck"},
		{"no-start", result.Failed, "panic: no configuration"},
		{"sound", result.OK, ""},
	}
	var faults []string
	for _, b := range broken {
		faults = append(faults, b.fault)
	}
	r := quickRunner()
	// However slow the machine, go on until the rarest fault has had its chance.
	r.Look = func(rows []result.Row, _ int) int {
		if rows[0].Status == result.OK && rows[0].Load.Requests.Sent < 1000 || rows[6].Status == result.OK && rows[6].Load.Requests.Sent < 300 {
			return 1
		}
		return 0
	}
	for i, row := range measure(t, r, Choice{}, faults...) {
		want := broken[i]
		if row.Status != want.status || !strings.Contains(row.Reason, want.reason) {
			t.Errorf("%s: got %s, %q", want.fault, row.Status, row.Reason)
		}
		if ok := want.status == result.OK; ok != (row.Rank == 1) || ok != (len(row.Metrics) > 0) || ok != (len(row.Problems) == 0) {
			t.Errorf("%s: rank %d, %d metrics, problems %v", want.fault, row.Rank, len(row.Metrics), row.Problems)
		}
	}
}

func TestServersThatNeverAnswer(t *testing.T) {
	r := quickRunner()
	r.Timeout = 100 * time.Millisecond
	if row := measure(t, r, Choice{}, "hang")[0]; row.Status != result.Failed || row.Load.Requests.TimedOut == 0 {
		t.Errorf("hang: got %s, %q", row.Status, row.Reason)
	}
	defer func(usual time.Duration) { server.Patience = usual }(server.Patience)
	server.Patience = 200 * time.Millisecond
	if row := measure(t, r, Choice{}, "no-port")[0]; row.Status != result.Failed || !strings.Contains(row.Reason, "port was not opened") {
		t.Errorf("no port: got %s, %q", row.Status, row.Reason)
	}
}

func TestLockIsSerialized(t *testing.T) {
	t.Parallel()
	rows := measure(t, quickRunner(), Choice{}, "lock", "slow")
	if row := rows[0]; !row.Warned(result.Serialized) || row.Warned(result.Starved) || row.Rank != 0 || row.Metrics[result.RequestsPerSecond].Value > 55 {
		t.Errorf("one lock around 20 ms: %+v", row)
	}
	if row := rows[1]; !row.Rankable() {
		t.Errorf("slow but parallel: %+v", row.Warnings)
	}
}

func TestIgnoredConnectionsAreStarved(t *testing.T) {
	t.Parallel()
	r := quickRunner()
	r.Timeout, r.Rounds, r.Duration = 700*time.Millisecond, 6, 300*time.Millisecond
	row := measure(t, r, Choice{}, "four-threads")[0]
	if !row.Warned(result.Starved) || row.Rank != 0 || row.Load.Requests.TimedOut == 0 || row.Metrics[result.LatencyMax].Value < 700 {
		t.Errorf("got %+v", row)
	}
}

func TestStallShowsInP99(t *testing.T) {
	t.Parallel()
	r := quickRunner()
	c := oneCase(t, Choice{Rate: 1000})
	e := r.newEntrant(Subjects(faulty(t, "stall"))[0], c)
	defer e.stop(0)
	for round := range 4 { // with no warm-up, the stall falls into the first
		e.playRound(t.Context(), round, 300*time.Millisecond)
	}
	row := ranked(c, []*entrant{e})[0]
	if p99 := row.Metrics[result.LatencyP99]; p99.Value < 900 || p99.High < p99.Value || row.Rank != 1 {
		t.Errorf("p99 is %+v, in %+v", p99, row)
	}
	if _, shown := row.Metrics[result.LatencyP999]; shown {
		t.Error("p99.9 is shown for 1,200 requests")
	}
}

func TestRateBeyondTheServerIsMissed(t *testing.T) {
	t.Parallel()
	row := measure(t, quickRunner(), Choice{Rate: 3000}, "slow")[0]
	if !row.Warned(result.RateMissed) || row.Metrics[result.LatencyP50].Value < 2*row.Metrics[result.LatencyFromSendP50].Value {
		t.Errorf("got %+v", row)
	}
}

func TestDelayIsMeasuredAgainstTheIdeal(t *testing.T) {
	t.Parallel()
	rows := measure(t, quickRunner(), Choice{Scenarios: []string{Delay}, Delays: []time.Duration{500 * time.Millisecond}}, "sound", "hasty")
	if share := rows[0].Metrics[result.ShareOfIdeal].Value; share < 0.6 || share > 1 {
		t.Errorf("got %g of the ideal", share)
	}
	if rows[1].Status != result.Wrong {
		t.Errorf("a server that does not wait is %s", rows[1].Status)
	}
}

func TestJSONInAnotherEncodersForm(t *testing.T) {
	t.Parallel()
	rows := measure(t, quickRunner(), Choice{Scenarios: []string{JSON}}, "sound", "cached")
	if rows[0].Status != result.OK || rows[1].Status != result.Wrong {
		t.Errorf("got %s (%s) and %s", rows[0].Status, rows[0].Reason, rows[1].Status)
	}
}

func TestForkedWorkersAreMetered(t *testing.T) {
	t.Parallel()
	rows := measure(t, quickRunner(), Choice{Connections: []int{2}}, "forked", "computes")
	for _, metric := range []string{result.ServerCPUPerRequest, result.ServerRSS} {
		if forked, alone := rows[0].Metrics[metric].Value, rows[1].Metrics[metric].Value; alone == 0 || forked < alone/3 {
			t.Errorf("%s is %g with a forked worker and %g alone", metric, forked, alone)
		}
	}
	if want := []string{"Content-Length: 11", "Content-Type: text/plain"}; !slices.Equal(rows[0].Load.Headers, want) || int(rows[0].Load.ResponseBytes+0.5) != 75 {
		t.Errorf("got %q in %g bytes", rows[0].Load.Headers, rows[0].Load.ResponseBytes)
	}
}

func TestWaitingServerIsFrozen(t *testing.T) {
	e := quickRunner().newEntrant(Subjects(faulty(t, "sound"))[0], oneCase(t, Choice{}))
	defer e.stop(0)
	e.enter(t.Context())
	time.Sleep(50 * time.Millisecond)
	if !e.alive() || e.isClear(t.Context()) {
		t.Errorf("it is %s, and answers between its turns", e.row.Status)
	}
}

func TestSLOSearch(t *testing.T) {
	t.Parallel()
	r := quickRunner()
	for limit, held := range map[time.Duration]bool{5 * time.Second: true, time.Millisecond: false} {
		row := measure(t, r, Choice{SLO: &SLO{99, limit}}, "slow")[0]
		rate, found := row.Metrics[result.SustainedRate]
		if found != held || held == row.Warned(result.RateMissed) || len(row.Load.Curve) < 4 || held && (rate.Value < 50 || rate.Value > 500) {
			t.Errorf("20 connections at 50 ms within %v: %+v, %+v", limit, row, row.Load.Curve)
		}
	}
}

func TestLookAddsRounds(t *testing.T) {
	t.Parallel()
	r := quickRunner()
	r.Generator = loadgen.Portable
	r.Look = func(rows []result.Row, look int) int {
		rows[0].Change = &result.Change{Value: float64(look)}
		return 2 - look
	}
	row := measure(t, r, Choice{}, "sound")[0]
	if rounds := len(row.Metrics[result.RequestsPerSecond].Samples); rounds != 5 || row.Change.Value != 2 {
		t.Errorf("got %d rounds and %+v", rounds, row.Change)
	}
}

func TestInterruptEndsTheCase(t *testing.T) {
	t.Parallel()
	r := quickRunner()
	r.Duration = time.Hour
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, rows := r.Measure(ctx, oneCase(t, Choice{}), Subjects(faulty(t, "sound", "no-port"))); rows != nil {
		t.Errorf("got %+v", rows)
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	statuses := map[string]result.Status{}
	probes, err := Check(t.Context(), faulty(t, "sound", "sloppy", "cached"), 1, nil, func(_ result.Case, rows []result.Row) error {
		for _, row := range rows {
			statuses[row.ID+" "+row.Case] = row.Status
		}
		return nil
	})
	if err != nil || len(statuses) != 9 || statuses["sound json"] != result.OK || statuses["cached json"] != result.Wrong {
		t.Fatal(statuses, err)
	}
	var sloppy []string
	for _, probe := range probes {
		if probe.Answers[0].Failed {
			t.Errorf("a sound server fails %s: %s", probe.Name, probe.Answers[0].Outcome)
		}
		if probe.Answers[1].Failed {
			sloppy = append(sloppy, probe.Answers[1].Outcome)
		}
	}
	if want := []string{"answers, stays open", "answers, stays open", "answers only the first", "status 200, with a body", "status 200"}; !slices.Equal(sloppy, want) {
		t.Errorf("the sloppy server failed with %q", sloppy)
	}
}

func TestARestartedServerThatCompilesIsWarmedAgain(t *testing.T) {
	t.Parallel()
	r := quickRunner()
	built := *faulty(t, "sound")[0]
	described := *built.Subject
	described.JIT, built.Subject = true, &described
	e := r.newEntrant(Target{Built: &built}, oneCase(t, Choice{}))
	defer e.stop(0)
	e.playRound(t.Context(), 0, 100*time.Millisecond)
	if len(e.rounds) != 1 || e.load.WarmupSeconds == 0 {
		t.Errorf("%d rounds after %v s of warming", len(e.rounds), e.load.WarmupSeconds)
	}
}

func TestAJITGetsUnmeasuredLoadAtTheStartOfItsTurn(t *testing.T) {
	t.Parallel()
	for _, jit := range []bool{false, true} {
		built := faulty(t, "sound")[0]
		built.JIT = jit
		e := quickRunner().newEntrant(Target{Built: built}, oneCase(t, Choice{}))
		e.enter(t.Context())
		before := e.counts.Sent
		e.playRound(t.Context(), 0, leastWindow)
		e.stop(0)
		if len(e.rounds) != 1 {
			t.Fatalf("jit = %v: %d rounds; %s", jit, len(e.rounds), e.row.Reason)
		}
		if unmeasured := e.counts.Sent - before - e.rounds[0].Sent; (unmeasured > 0) != jit {
			t.Errorf("jit = %v: %d requests outside the round", jit, unmeasured)
		}
	}
}

func TestAColdJITIsNotOverwhelmedByItsWarmUp(t *testing.T) {
	t.Parallel()
	built := faulty(t, "cold")
	built[0].JIT = true
	_, rows := quickRunner().Measure(t.Context(), oneCase(t, Choice{Connections: []int{300}}), Subjects(built))
	if row := rows[0]; !row.Rankable() || row.Load.Requests.TimedOut > 0 {
		t.Errorf("got %s, %q, %+v", row.Status, row.Reason, row.Load)
	}
}
