package load

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"slices"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
)

// warming says how a kind of server is brought to a steady speed.
type warming struct {
	slice, least, most time.Duration
	calm               int           // slices in a row that must show no progress
	firstCalm          int           // the same for a subject's first process
	rest               time.Duration // the longest wait for it to go idle after a slice
	again              time.Duration // of load after a long freeze
}

var (
	compiledAhead = warming{slice: 20 * time.Millisecond, most: time.Second, calm: 1, firstCalm: 1}
	// A JIT can stay at one speed for 3 s before it compiles again, as .NET does on one CPU.
	compiledLate = warming{
		slice: 250 * time.Millisecond, least: 2 * time.Second, most: 30 * time.Second, calm: 5, firstCalm: 14,
		rest: 500 * time.Millisecond, again: 600 * time.Millisecond,
	}
)

const (
	// slowDelay is a wait beside which the cold start of compiled code does not show.
	slowDelay = 100 * time.Millisecond
	// A JIT's warm-up has one request without a wait for each fillerEvery of the delay.
	fillerEvery = 10 * time.Millisecond
	// A JIT warms on few connections for each worker, since a thread for each of many would
	// leave its compiler no CPU. At a delay too few requests would pass, so it gets more.
	fewConnections, connectionsAtADelay = 8, 100
	// A server that works on for stillCompiling after its last answer is not yet warm.
	stillCompiling = 60 * time.Millisecond
	// longFreeze is one that V8 may take for idleness. It then drops compiled code, and
	// runs at a quarter of its speed until it has compiled that again.
	longFreeze = 3 * time.Second
)

func (in *instance) warming() warming {
	how := compiledAhead
	if in.JIT {
		how = compiledLate
	}
	how.most = cmp.Or(in.Warmup, how.most)
	how.slice, how.rest, how.again = min(how.slice, how.most), min(how.rest, how.most), min(how.again, how.most)
	return how
}

// warmUp is one process on its way to a steady speed.
type warmUp struct {
	*instance
	warming
	spent time.Duration
}

// warm loads the server until it has stopped improving.
func (in *instance) warm(ctx context.Context) {
	alreadyWarm := in.Borrowed && in.facts.WarmupSeconds > 0
	if alreadyWarm || !in.JIT && in.Case.Delay >= slowDelay {
		return
	}
	// Some of its workers may not have been listening when these connections were opened.
	defer in.disconnect()
	w, traffic := warmUp{instance: in, warming: in.warming()}, in.warmTraffic(ctx)
	if !in.JIT {
		w.untilSteady(ctx, traffic)
		return
	}
	gentle := traffic.onAtMost(fewConnections * max(in.CPUs.Workers, 1))
	if in.Case.Delay > 0 {
		w.step(ctx, gentle) // while it loads its classes, more would time out
		gentle = traffic.onAtMost(max(connectionsAtADelay, gentle.connections))
	}
	if !w.untilSteady(ctx, gentle) {
		return
	}
	// The case's own connections make its heap grow, and may lead into code that is still cold.
	for more := gentle.connections < traffic.connections; more; {
		round, compiling, ok := w.step(ctx, in.verifying())
		more = ok && round.TimedOut == 0 && compiling && w.spent < w.most
	}
}

// untilSteady takes as progress a record in CPU time for a request, or failing that in
// throughput, and work that goes on without requests. CPU time still shows progress where the
// generator or a delay caps the throughput. It is false where the server failed or timed out.
//
// A subject's first process waits longer for progress, and the others get as long as it needed.
func (w *warmUp) untilSteady(ctx context.Context, traffic traffic) bool {
	const record = 1.05
	first, calm := w.settlesAfter == 0, w.calm
	if first {
		calm = w.firstCalm
	}
	best := -1.0 // until there is a speed
	for quiet := 0; quiet < calm || w.spent < max(w.least, w.settlesAfter); quiet++ {
		if w.spent >= w.most && best >= 0 {
			if w.JIT && quiet < w.calm {
				w.noteOnce("was not yet steady when its warm-up ended; raise --warmup")
			}
			break
		}
		round, compiling, ok := w.step(ctx, traffic)
		if !ok {
			return false
		}
		if round.TimedOut > 0 {
			w.cycle = 0
			w.relaunchIfClogged(ctx, round.Result)
			return false
		}
		if speedOf(round) > record*best || compiling {
			quiet = -1
			if first && w.JIT {
				w.settlesAfter = w.spent
			}
		}
		best = max(best, speedOf(round))
	}
	return true
}

// step is one slice of load, and then a rest in which a compiler has the CPU to itself.
func (w *warmUp) step(ctx context.Context, traffic traffic) (round diagnose.Round, compiling, ok bool) {
	if round, ok = w.measure(ctx, traffic, w.warmSchedule(w.warming.slice)); !ok {
		return round, false, false
	}
	var rested time.Duration
	if w.rest > 0 {
		rested = w.server.AwaitIdle(w.rest)
	}
	w.spent += round.Active + rested
	w.noteLatency(round.Latency.At(90))
	w.facts.WarmupSeconds = max(w.facts.WarmupSeconds, math.Ceil(w.spent.Seconds()*100)/100)
	if round.TimedOut == 0 {
		cycle := max(w.Case.Delay, time.Duration(float64(w.Case.slots())/max(round.RequestsPerSecond, 1)*float64(time.Second)))
		w.cycle = min(cmp.Or(w.cycle, cycle), cycle)
	}
	return round, rested > stillCompiling, true
}

// rewarm comes before a server's first slice, for which it may have waited while others warmed.
func (in *instance) rewarm(ctx context.Context) {
	if again := in.warming().again; again > 0 && time.Since(in.lastUsed) > longFreeze {
		in.load(ctx, in.warmTraffic(ctx), in.warmSchedule(again))
	}
}

// warmSchedule is load that is checked but not measured.
func (in *instance) warmSchedule(window time.Duration) loadgen.Schedule {
	if rate := in.Case.Params.Rate; rate > 0 && in.foreign { // which must get no more than it was promised
		return in.paced(rate, window)
	}
	return in.closed(window)
}

// warmTraffic fills the waits of a slow handler, through which too few requests
// pass to compile anything, with requests that the server refuses at once.
func (in *instance) warmTraffic(ctx context.Context) traffic {
	traffic := in.verifying()
	if !in.JIT || in.Case.Delay <= fillerEvery {
		return traffic
	}
	filler := loadgen.Request{Target: unknownPath}
	c := in.client()
	defer c.close()
	got, err := c.ask(ctx, &filler, true)
	if err != nil || got.status < http.StatusBadRequest {
		return traffic
	}
	filler.Want = loadgen.Answer{Status: got.status, AnyBody: true}
	filled := slices.Concat(in.requests, slices.Repeat([]loadgen.Request{filler}, int(in.Case.Delay/fillerEvery)))
	traffic.requests = &filled
	return traffic
}

func speedOf(round diagnose.Round) float64 {
	if round.Server.Ran > 0 {
		return 1 / round.Server.MicrosEach()
	}
	return round.RequestsPerSecond
}
