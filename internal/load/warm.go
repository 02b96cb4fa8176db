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
	calm               int           // slices in a row that must set no record
	again              time.Duration // of load after a long freeze
	connections        int           // the most, where fewer than the case has
}

var (
	compiledAhead = warming{slice: 20 * time.Millisecond, most: time.Second, calm: 1}
	// Uncompiled code would let a thousand connections time out, which ends a warm-up.
	compiledLate = warming{
		slice: 250 * time.Millisecond, least: 2 * time.Second, most: 15 * time.Second, calm: 5,
		again: 600 * time.Millisecond, connections: 100,
	}
)

const (
	// slowDelay is a wait beside which the cold start of compiled code does not show.
	slowDelay = 100 * time.Millisecond
	// A JIT's warm-up has one request without a wait for each fillerEvery of the delay.
	fillerEvery = 10 * time.Millisecond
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
	how.slice, how.again = min(how.slice, how.most), min(how.again, how.most)
	return how
}

// warm loads the server until its CPU time for a request, or failing that its
// throughput, has stopped improving. CPU time includes a compiler's threads, and
// still shows progress where the generator or a delay caps the throughput.
func (in *instance) warm(ctx context.Context) {
	alreadyWarm := in.Borrowed && in.facts.WarmupSeconds > 0
	if alreadyWarm || !in.JIT && in.Case.Delay >= slowDelay {
		return
	}
	// Some of its workers may not have been listening when these connections were opened.
	defer in.disconnect()
	how, traffic := in.warming(), in.warmTraffic(ctx)
	traffic.connections = min(traffic.connections, cmp.Or(how.connections, traffic.connections))
	var speeds []float64
	var spent time.Duration
	for isSteady := false; !isSteady; isSteady = spent >= how.least && steady(speeds, how.calm) {
		if spent >= how.most {
			if in.JIT {
				in.noteOnce("was not yet steady when its warm-up ended; --warmup allows longer")
			}
			break
		}
		round, ok := in.measure(ctx, traffic, in.warmSchedule(how.slice))
		if !ok {
			return
		}
		spent += round.Active
		in.facts.WarmupSeconds = max(in.facts.WarmupSeconds, math.Ceil(spent.Seconds()*100)/100)
		if round.TimedOut > 0 {
			in.cycle = 0
			in.relaunchIfClogged(ctx, round.Result)
			return
		}
		speeds = append(speeds, speedOf(round))
		cycle := max(in.Case.Delay, time.Duration(float64(in.Case.slots())/max(round.RequestsPerSecond, 1)*float64(time.Second)))
		in.cycle = min(cmp.Or(in.cycle, cycle), cycle)
	}
	if traffic.connections < in.Case.Params.Connections {
		in.load(ctx, in.verifying(), in.warmSchedule(how.slice)) // lets its heap grow to the case's size
	}
}

// rewarm comes before a server's first slice, for which it may have waited while others warmed.
func (in *instance) rewarm(ctx context.Context) {
	if again := in.warming().again; again > 0 && time.Since(in.lastUsed) > longFreeze {
		in.load(ctx, in.warmTraffic(ctx), in.warmSchedule(again))
	}
}

// warmSchedule is load that is checked but not measured.
func (in *instance) warmSchedule(window time.Duration) loadgen.Schedule {
	if rate := in.Case.Params.Rate; rate > 0 && in.Borrowed { // which must get no more than it was promised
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

// steady reports whether the last calm speeds set no record worth the name.
func steady(speeds []float64, calm int) bool {
	const record = 1.05
	split := len(speeds) - calm
	return split > 0 && slices.Max(speeds[split:]) <= record*slices.Max(speeds[:split])
}
