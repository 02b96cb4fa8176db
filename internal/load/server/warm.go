package server

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"slices"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/load/figures"
	"routebench/internal/loadgen"
	"routebench/internal/stats"
	"routebench/internal/traffic"
)

// warming says how a kind of server is brought to a steady speed.
type warming struct {
	slice, most     time.Duration
	rehearsal, idle time.Duration // of its first load, and of the wait after that
	calm            int           // slices in a row that must show no progress
	firstCalm       int           // the same for a subject's first process
	rest            time.Duration // the longest wait for it to go idle after a slice
	again           time.Duration // of load after a long freeze
}

var (
	compiledAhead = warming{slice: 20 * time.Millisecond, most: time.Second, calm: 1, firstCalm: 1}
	// A JIT can stay at one speed for 3 s before it compiles again, as .NET does on one CPU.
	compiledLate = warming{
		slice: 250 * time.Millisecond, most: 30 * time.Second, calm: 5, firstCalm: 14,
		rehearsal: 1500 * time.Millisecond, idle: 600 * time.Millisecond, rest: 500 * time.Millisecond, again: 600 * time.Millisecond,
	}
)

const (
	// UnknownPath is one that no scenario has a route for.
	UnknownPath = "/no/such/path"
	// slowDelay is a wait beside which the cold start of compiled code does not show.
	slowDelay = 100 * time.Millisecond
	// A JIT's warm-up has one request without a wait for each fillerEvery of the delay.
	fillerEvery = 10 * time.Millisecond
	// While a JIT loads its classes, more than a few connections would time out.
	// Then it gets enough for them to contend for its locks and pools.
	coldConnections, warmingConnections = 8, 100
	// progress is the least gain in speed that shows a server to be still warming.
	progress = 1.05
	// A server that works on for stillCompiling after its last answer is not yet warm.
	stillCompiling = 60 * time.Millisecond
	// longFreeze is one that V8 may take for idleness. It then drops compiled code, and
	// runs at a quarter of its speed until it has compiled that again.
	longFreeze = 3 * time.Second
)

// warmUp is one process on its way to a steady speed.
type warmUp struct {
	in  *Instance
	how warming
	run *figures.Run
	effort
}

// effort is how much warming a process has had. Some JITs go by time, and most by counts of calls.
type effort struct {
	spent    time.Duration
	requests int64
}

// stage is a process's state after one step of its warm-up.
type stage struct {
	effort
	speed     float64
	compiling bool
}

func newWarmUp(in *Instance) *warmUp {
	how := compiledAhead
	if in.Target.host.Traits().JIT {
		how = compiledLate
	}
	how.most = cmp.Or(in.Target.Case.Warmup, how.most)
	for _, part := range []*time.Duration{&how.slice, &how.rehearsal, &how.idle, &how.rest, &how.again} {
		*part = min(*part, how.most)
	}
	return &warmUp{in: in, how: how}
}

// Warm loads the server until it has stopped improving.
func Warm(ctx context.Context, in *Instance) {
	t, w := in.Target, newWarmUp(in)
	c, jit := t.Case, t.host.Traits().JIT
	climbs := c.Policy.Careful && c.SLO != nil // and is warmed by that, where a closed loop would flood it
	if t.Log.Borrowed && t.Log.Facts().WarmupSeconds > 0 || !jit && (max(c.Delay, c.Think) >= slowDelay || climbs) {
		return
	}
	defer func() {
		if !t.Log.Borrowed {
			in.Disconnect() // some of its workers may not have been listening when these connections were opened
		}
		t.Log.Add(figures.Facts{WarmupSeconds: math.Ceil(w.spent.Seconds()*100) / 100})
	}()
	plan := w.begin(ctx)
	if !jit {
		w.untilSteady(ctx, plan)
		return
	}
	gentle := plan
	gentle.Connections = min(plan.Connections, warmingConnections)
	if !w.rehearse(ctx, gentle) || !w.untilSteady(ctx, gentle) {
		return
	}
	if gentle.Connections == plan.Connections && c.Delay == 0 { // so it has had the case's own load
		return
	}
	// More connections make its heap grow, and lead into code that is still cold.
	plan.Requests = t.Log.Requests
	for last := 0.0; ; {
		in.Disconnect()
		round, compiling := w.step(ctx, plan)
		if round.Result == nil || round.Result.TimedOut > 0 || w.spent >= w.how.most || !compiling && speedOf(round) <= progress*last {
			return
		}
		last = speedOf(round)
	}
}

// Rewarm comes before a server's first turn, for which it may have waited while others warmed.
func Rewarm(ctx context.Context, in *Instance) {
	if w := newWarmUp(in); w.how.again > 0 && time.Since(in.conns.lastUsed) > longFreeze {
		plan := w.begin(ctx)
		in.load(ctx, w.run, plan, w.schedule(w.how.again))
	}
}

// begin fills the waits of a slow handler, through which too few requests
// pass to compile anything, with requests that the server refuses at once.
func (w *warmUp) begin(ctx context.Context) loadgen.Plan {
	t := w.in.Target
	w.run = t.Log.Begin(figures.WarmUp, w.in.round)
	if t.host.Traits().JIT && t.Case.Delay > fillerEvery {
		filler, c := traffic.Request{Target: UnknownPath}, w.in.Client()
		defer c.Close()
		if got, err := c.Ask(ctx, &filler, true); err == nil && got.Status >= http.StatusBadRequest {
			filler.Want = traffic.Expected{Status: got.Status, AnyBody: true}
			w.run.Requests = slices.Concat(w.run.Requests, slices.Repeat([]traffic.Request{filler}, int(t.Case.Delay/fillerEvery)))
		}
	}
	plan := t.Case.Plan(w.run.Requests)
	plan.Generator = t.Case.CheckingGenerator()
	return plan
}

// rehearse shows a JIT all that a round brings, before it optimises: connections that open and close, and an
// idle spell, after which a pool checks its connections. A JIT leaves out the paths that it has not seen taken,
// and compiles again when one is. It is false where the server failed or timed out.
func (w *warmUp) rehearse(ctx context.Context, plan loadgen.Plan) bool {
	cold := plan
	cold.Connections = min(plan.Connections, coldConnections)
	for next := cold; w.spent < w.how.rehearsal; next = plan {
		if round, _ := w.step(ctx, next); !w.survived(ctx, round) {
			return false
		}
		w.in.Disconnect()
	}
	time.Sleep(w.how.idle)
	return true
}

func (w *warmUp) survived(ctx context.Context, round diagnose.Round) bool {
	if round.Result != nil && round.Result.TimedOut > 0 {
		w.in.Target.Cycle = 0
		w.in.RelaunchIfClogged(ctx, round.Result)
	}
	return round.Result != nil && round.Result.TimedOut == 0
}

// untilSteady takes as progress a record in CPU time for a request, or failing that in
// throughput, and work that goes on without requests. CPU time still shows progress where the
// generator or a delay caps the throughput. It is false where the server failed or timed out.
//
// A subject's first process waits longer for progress, and the others get at least the effort that it needed.
func (w *warmUp) untilSteady(ctx context.Context, plan loadgen.Plan) bool {
	t := w.in.Target
	needed, jit, calm := t.settlesAfter, t.host.Traits().JIT, w.how.calm
	first := needed == effort{}
	if first {
		calm = w.how.firstCalm
	}
	var stages []stage
	best := -1.0
	for quiet := 0; quiet < calm || w.spent < needed.spent || w.requests < needed.requests; quiet++ {
		if w.spent >= w.how.most && stages != nil {
			if jit && quiet < w.how.calm {
				t.Log.Add(figures.Facts{Note: "was not yet steady when its warm-up ended; raise --warmup"})
			}
			break
		}
		round, compiling := w.step(ctx, plan)
		if !w.survived(ctx, round) {
			return false
		}
		if speedOf(round) > progress*best || compiling {
			quiet = -1
		}
		best, stages = max(best, speedOf(round)), append(stages, stage{w.effort, speedOf(round), compiling})
	}
	if first && jit {
		t.settlesAfter = settledAt(stages, calm)
	}
	return true
}

// settledAt finds in hindsight when a process had stopped compiling and reached the usual speed
// of its last few stages. Its last record would not do, since the machine's swings set records too.
func settledAt(stages []stage, last int) effort {
	var speeds []float64
	for _, s := range stages[max(len(stages)-last, 0):] {
		speeds = append(speeds, s.speed)
	}
	usual := stats.Median(speeds)
	settled := stages[len(stages)-1]
	for _, s := range slices.Backward(stages) {
		if s.compiling {
			break
		}
		if progress*s.speed >= usual {
			settled = s
		}
	}
	return settled.effort
}

// step is one slice of load, and then a rest in which a compiler has the CPU to itself. Its round has no Result where the server failed.
func (w *warmUp) step(ctx context.Context, plan loadgen.Plan) (round diagnose.Round, compiling bool) {
	t := w.in.Target
	w.in.ReadMeter()
	if round.Result = w.in.load(ctx, w.run, plan, w.schedule(w.how.slice)); round.Result == nil {
		return round, false
	}
	round.Server = w.in.ReadMeter()
	var rested time.Duration
	if w.how.rest > 0 {
		rested = w.in.Server.AwaitIdle(w.how.rest)
	}
	w.spent += round.Result.Active + rested
	w.requests += round.Result.Sent
	t.noteLatency(round.Result.Latency.Correct().At(90))
	if round.Result.TimedOut == 0 {
		inFlight := t.Case.Params.Connections * t.Case.Params.Depth()
		cycle := max(t.Case.Delay, time.Duration(float64(inFlight)*traffic.MeanSteps(plan.Requests)/max(round.Result.RequestsPerSecond, 1)*float64(time.Second)))
		t.Cycle = min(cmp.Or(t.Cycle, cycle), cycle)
	}
	return round, rested > stillCompiling
}

// schedule is load that is checked but not measured.
func (w *warmUp) schedule(window time.Duration) loadgen.Schedule {
	t := w.in.Target
	if rate := t.Case.Params.Rate; rate > 0 && t.Case.Policy.Careful {
		return t.FixedRate(rate, window)
	}
	return t.ClosedLoop(window)
}

func speedOf(round diagnose.Round) float64 {
	if round.Server.Ran > 0 {
		return 1 / round.Server.MicrosEach()
	}
	return round.Result.RequestsPerSecond
}
