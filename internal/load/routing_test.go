package load

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/workload"
	"routebench/internal/workload/scenario"
)

func tableCase(t *testing.T, choice Choice) Case {
	choice.Scenarios, choice.Connections = []*scenario.Scenario{scenario.API}, []int{4}
	choice.Tables = []workload.Case{workload.Whole("rest", "", workload.RESTTable(10), 1)}
	choice.Tables[0].Timed = choice.Tables[0].Timed[:20]
	return oneCase(t, choice)
}

func tableHosts(t *testing.T, c Case, faults ...string) (hosts []host.Host) {
	for _, b := range faulty(t, faults...) {
		b.Scenarios = []string{scenario.API.Name}
		local := host.NewLocal(b, c.Duty, c.Params, host.Placement{Workers: 1})
		local.Table = c.Table.Table
		hosts = append(hosts, local)
	}
	return hosts
}

func hasNote(row result.Row, part string) bool {
	return slices.ContainsFunc(row.Notes, func(note string) bool { return strings.Contains(note, part) })
}

func TestRoutingCostIsWhatTheTableAdds(t *testing.T) {
	t.Parallel()
	r, c := quickRunner(), tableCase(t, Choice{})
	r.Rounds, r.Duration = 4, 400*time.Millisecond
	_, rows := r.Measure(t.Context(), c, tableHosts(t, c, "scans", "computes", "needs-two-routes"))
	share := func(row result.Row) float64 {
		return row.Metrics[result.RoutingCPUPerRequest].Value / row.Metrics[result.ServerCPUPerRequest].Value
	}
	// The first does one piece of work for each of ten routes, and the second ten with any table.
	if got := share(rows[0]); got < 0.6 || got > 1 || len(rows[0].Metrics[result.RoutingCPUPerRequest].Samples) != 4 {
		t.Errorf("routing is %.2f of a scan: %+v", got, rows[0].Metrics)
	}
	if got := share(rows[1]); !(math.Abs(got) < 0.4) {
		t.Errorf("routing is %.2f of work that no table changes: %+v", got, rows[1].Metrics)
	}
	for _, row := range rows[:2] {
		if row.Metrics[result.RoutingCPUPerRequest].AboveZero() == hasNote(row, "too small to tell from zero") {
			t.Errorf("%s has %+v and the notes %q", row.ID, row.Metrics[result.RoutingCPUPerRequest], row.Notes)
		}
	}
	_, measured := rows[2].Metrics[result.RoutingCPUPerRequest]
	if row := rows[2]; measured || row.Rank == 0 || !hasNote(row, "panic: too few routes") {
		t.Errorf("a subject whose twin failed has the rank %d and the notes %q", row.Rank, row.Notes)
	}
}

func TestARoutingCostIsNotMeasuredTwice(t *testing.T) {
	t.Parallel()
	c := tableCase(t, Choice{})
	hosts := tableHosts(t, c, "scans", "computes")
	c.Costed = []string{hosts[0].Row().ID}
	_, rows := quickRunner().Measure(t.Context(), c, hosts)
	for i, row := range rows {
		if _, measured := row.Metrics[result.RoutingCPUPerRequest]; measured != (i == 1) || measured == hasNote(row, "given above") {
			t.Errorf("%s has %v and the notes %q", row.ID, row.Metrics, row.Notes)
		}
	}
}

func TestRoutingCostPairsRounds(t *testing.T) {
	played := func(micros map[int]time.Duration) (rounds []diagnose.Round) {
		for number := range 10 {
			if each, has := micros[number]; has {
				round := diagnose.Round{Number: number, Result: &loadgen.Result{}}
				round.Server.Right, round.Server.Ran = 1, each*time.Microsecond
				rounds = append(rounds, round)
			}
		}
		return rounds
	}
	// The machine's speed swings by far more than the cost, and the twin lacks a round.
	table, twin := played(map[int]time.Duration{0: 110, 1: 999, 2: 312, 3: 211}), played(map[int]time.Duration{0: 100, 2: 300, 3: 200})
	if cost, _ := routingCost(table, twin); cost.Value != 11 || math.Abs(cost.Low-8.516) > 0.001 || math.Abs(cost.High-13.484) > 0.001 {
		t.Errorf("got %+v", cost)
	}
	if cost, _ := routingCost(twin, table); cost.Value != -11 || cost.AboveZero() {
		t.Errorf("a difference below zero became %+v", cost)
	}
	table[0].TimedOut, twin[1].Unanswered = 1, 1
	if cost, paired := routingCost(table, twin); paired {
		t.Errorf("one whole pair gave %+v", cost)
	}
}

func TestATwinsTurnIsNextToItsSubjects(t *testing.T) {
	a, b, c := &target{}, &target{}, &target{}
	twinOfA, twinOfB := &target{twinOf: a}, &target{twinOf: b}
	var takers []*taker
	for _, each := range []*target{twinOfB, a, c, b, twinOfA} {
		takers = append(takers, &taker{instance: &instance{target: each}})
	}
	pairUp(takers)
	for i, want := range []*target{twinOfB, b, a, twinOfA, c} {
		if takers[i].target != want {
			t.Errorf("another takes turn %d", i)
		}
	}
}

// countedHost counts the servers that run, and how often one was started beside another.
type countedHost struct {
	host.Host
	running, crowded *atomic.Int64
}

func (h countedHost) Start(ctx context.Context) (host.Server, error) {
	if h.running.Add(1) > 1 {
		h.crowded.Add(1)
	}
	server, err := h.Host.Start(ctx)
	return &countedServer{Server: server, running: h.running}, err
}

type countedServer struct {
	host.Server
	running *atomic.Int64
	stopped bool
}

func (s *countedServer) setStopped(stopped bool) {
	if stopped != s.stopped {
		s.running.Add(map[bool]int64{true: -1, false: 1}[stopped])
	}
	s.stopped = stopped
}

func (s *countedServer) Pause()                    { s.Server.Pause(); s.setStopped(true) }
func (s *countedServer) Resume()                   { s.Server.Resume(); s.setStopped(false) }
func (s *countedServer) Close(grace time.Duration) { s.Server.Close(grace); s.setStopped(true) }

func TestEachStartIsTimedAloneUntilTheFirstAnswer(t *testing.T) {
	t.Parallel()
	for name, choice := range map[string]Choice{"closed loop": {}, "fixed rate": {Rate: 200}} {
		c := tableCase(t, choice)
		var running, crowded atomic.Int64
		hosts := tableHosts(t, c, "listens-early", "sound", "sound")
		for i := range hosts {
			hosts[i] = countedHost{hosts[i], &running, &crowded}
		}
		r := quickRunner()
		_, rows := r.Measure(t.Context(), c, hosts)
		if crowded.Load() > 0 {
			t.Errorf("%s: %d servers started while another ran", name, crowded.Load())
		}
		startup := rows[0].Metrics[result.StartupMS]
		if len(startup.Samples) != r.Timing(c).Rounds || startup.Value < result.Milliseconds(tableBuilding) {
			t.Errorf("%s: a server that works for %v after it listens has %+v", name, tableBuilding, startup)
		}
		if more := rows[0].Metrics[result.IdleRSS].Value - rows[1].Metrics[result.IdleRSS].Value; more < tableBytes*0.9 {
			t.Errorf("%s: a table of %d bytes adds %g to the idle memory", name, tableBytes, more)
		}
	}
}

func TestOnlyATableHasAStartUpAndATwin(t *testing.T) {
	t.Parallel()
	metrics := measure(t, quickRunner(), Choice{}, "sound")[0].Metrics
	for _, name := range []string{result.StartupMS, result.IdleRSS, result.RoutingCPUPerRequest} {
		if figure, has := metrics[name]; has {
			t.Errorf("hello has the %s %+v", name, figure)
		}
	}
}
