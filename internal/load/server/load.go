package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"routebench/internal/experiment"
	"routebench/internal/load/diagnose"
	"routebench/internal/load/figures"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/machine"
	"routebench/internal/result"
	"routebench/internal/traffic"
)

const (
	// A server gets acceptLimit to take up its connections, and acceptEach more for each.
	acceptLimit = 500 * time.Millisecond
	acceptEach  = 2 * time.Millisecond
	// Connections are opened anew after mostIdle. Many servers close theirs after 2 s,
	// and the meter would charge them with accepting new ones.
	mostIdle = 1500 * time.Millisecond
	// mostRepeats bounds how often one load is repeated because routebench was stopped.
	mostRepeats = 5
	// leastToDrop requests must all be lost to show that a service is down. At a low rate, a load may be a single one.
	leastToDrop = 10

	// settle is the longest wait for every connection's first response.
	settle = 200 * time.Millisecond
	// A lead-in follows that, in which a thawed server refills the CPU's caches. That
	// takes tens of milliseconds, and a few responses on each connection.
	leastLeadIn, mostLeadIn = 32 * time.Millisecond, 50 * time.Millisecond
	cyclesInALeadIn         = 2
)

// ClosedLoop is the schedule in which every connection sends as fast as it is answered.
func (t *Target) ClosedLoop(window time.Duration) loadgen.Schedule {
	leadIn := min(max(cyclesInALeadIn*(t.Cycle-t.Case.Delay), leastLeadIn), mostLeadIn)
	schedule := loadgen.Schedule{Stagger: min(t.Case.Delay, settle/2), Settle: settle, LeadIn: leadIn, Window: window}
	if t.Cycle > 0 {
		schedule.ExpectedSettle = min(settle, schedule.Stagger+cyclesInALeadIn*t.Cycle+leadIn)
	}
	if t.flowTime > 0 { // flows start evenly over the time that one takes, so that any window has all their steps
		span := max(t.flowTime, t.Cycle)
		schedule.Stagger, schedule.Settle, schedule.LeadIn, schedule.ExpectedSettle = span, settle+span, leadIn+span, 0
	}
	return schedule
}

// FixedRate is the schedule of a fixed rate. Connections run out only once a whole
// delay's requests are waiting, so the window opens after that.
//
// The window is rounded to whole delays, in which a server short of connections
// answers in bursts, and then to whole intervals between requests or flows. Part of either
// would bias the achieved rate in every round alike.
func (t *Target) FixedRate(rate float64, window time.Duration) loadgen.Schedule {
	delay := t.Case.Delay
	if delay > 0 {
		window = max(window.Round(delay), delay)
	}
	steps := traffic.MeanSteps(t.Case.Requests)
	requests := max(math.Round(window.Seconds()*rate/steps), 1) * steps
	return loadgen.Schedule{Rate: rate, Poisson: t.Case.ArrivesAtRandom(), Seed: t.Case.Seed, Settle: settle/10 + delay + t.Case.Think, Window: time.Duration(requests / rate * float64(time.Second))}
}

// shape says what a pool of connections was opened for. Loads of one shape share their connections.
type shape struct {
	generator             loadgen.Generator
	connections, requests int
	extra                 string
}

// connections are those to one instance, with a meter of what the server uses
// while they are open. Accepting and closing them is not charged to requests.
type connections struct {
	pool     loadgen.Pool
	shape    shape
	lastUsed time.Time
	busy     atomic.Pointer[loadgen.Pool] // while a load goes on

	reading machine.Scheduled // of the server, when the meter last ran
	used    diagnose.Usage    // since the meter was last read
}

// Load extends a run by one stretch of the case's load. It is false where the target
// dropped out, or ctx ended too soon for figures.
func (in *Instance) Load(ctx context.Context, run *figures.Run, generator loadgen.Generator, schedule loadgen.Schedule) bool {
	plan := in.Target.Case.Plan(run.Requests)
	plan.Generator, plan.Extra = generator, run.Extra
	// Servers get the same arrivals in the same part of a round.
	schedule.Seed += uint64(run.Number)<<32 + uint64(run.Stage)<<24 + uint64(run.Loads)
	run.Loads++
	return in.load(ctx, run, plan, schedule) != nil
}

// load repeats a stretch in which routebench was stopped, as by Ctrl-Z.
func (in *Instance) load(ctx context.Context, run *figures.Run, plan loadgen.Plan, schedule loadgen.Schedule) *loadgen.Result {
	t := in.Target
	for repeats := 0; t.Alive(); repeats++ {
		schedule.EndIfStopped, schedule.EndIfCancelled = repeats < mostRepeats, t.Case.Policy.KeepsOnInterrupt
		meter := t.meterDatabase()
		got, err := in.send(ctx, plan, schedule)
		database := meter(got)
		repeat := got.Stopped && schedule.EndIfStopped
		void := err != nil || repeat || ctx.Err() != nil && got.Window < experiment.LeastWindow
		booked := run
		if void {
			booked = t.Log.Begin(figures.Void, in.round)
			booked.Requests = run.Requests
		} else {
			in.conns.used.Right, in.conns.used.Active = in.conns.used.Right+got.Right, in.conns.used.Active+got.Active
			in.conns.used.Database += database
		}
		booked.Extend(got)
		copy(t.nextRows, got.NextRows)
		if in.dropIfBroken(ctx, got, err); !void && t.Alive() {
			return got
		} else if !repeat || ctx.Err() != nil {
			break
		}
		in.Disconnect()
		in.ReadMeter()
	}
	return nil
}

// send gives a result with an error too, which counts what is known to have been sent.
func (in *Instance) send(ctx context.Context, plan loadgen.Plan, schedule loadgen.Schedule) (*loadgen.Result, error) {
	conns, wanted := &in.conns, shape{plan.Generator, plan.Connections, len(plan.Requests), fmt.Sprint(plan.Extra)}
	if conns.pool == nil || conns.shape != wanted || time.Since(conns.lastUsed) >= mostIdle {
		in.Disconnect()
		resources := in.Target.site.Resources()
		plan.Endpoint, plan.FirstRows, plan.CPUs, plan.Threads = in.Server.Endpoint(), in.Target.nextRows, resources.GeneratorCPUs, resources.Threads
		// Flows that priming starts together would wait together, and so stay together.
		plan.Prime, plan.Sessions, plan.Now = in.Target.Case.Think == 0 && in.Target.flowTime < slowDelay, in.Target.sessions, time.Now()
		pool, err := in.Target.site.Connect(ctx, plan)
		if err != nil {
			return &loadgen.Result{}, err
		}
		in.Server.AwaitIdle(acceptLimit + time.Duration(plan.Connections)*acceptEach)
		conns.pool, conns.shape, conns.reading = pool, wanted, in.Server.Usage().Scheduled
	} else if time.Since(conns.lastUsed) >= loadgen.LeastKeepAlive {
		in.AwaitIdle() // as it thaws, it closes the connections that have expired
	}
	if err := in.setUpUsers(ctx); err != nil {
		return &loadgen.Result{}, err
	}
	return in.loadPool(ctx, schedule)
}

func (in *Instance) loadPool(ctx context.Context, schedule loadgen.Schedule) (*loadgen.Result, error) {
	conns := &in.conns
	conns.busy.Store(new(conns.pool))
	got, err := conns.pool.Load(ctx, schedule)
	conns.busy.Store(nil)
	conns.lastUsed = time.Now()
	got = cmp.Or(got, &loadgen.Result{})
	for _, session := range got.Sessions {
		in.Target.sessions[session.User] = session
	}
	return got, err
}

// dropIfBroken drops a target that crashed, that answered nothing, or whose wrong response the policy does not tolerate.
func (in *Instance) dropIfBroken(ctx context.Context, got *loadgen.Result, err error) {
	t := in.Target
	var wait time.Duration
	if got.ConnectionError > 0 {
		wait = deathNotice
	}
	switch err = cmp.Or(err, in.Server.Ended(wait)); {
	case err != nil:
		in.fail(ctx, err)
	case got.Wrong() > 0 && !t.Case.Policy.Tolerant:
		t.Log.Add(figures.Dropout{Status: result.Wrong})
	case got.GaveUp:
		t.Log.Add(figures.Dropout{Status: result.Wrong, Reason: fmt.Sprintf("nearly every request had failed for %s, so the run was ended", diagnose.Span(loadgen.GiveUpAfter))})
	case got.Right+got.Wrong() > 0 || got.Stopped || got.TooLate:
	case got.Sent < leastToDrop && t.Case.Policy.Tolerant:
	case got.ConnectionError > 0:
		in.fail(ctx, errors.New("no answer under load: "+figures.LastConnectionError(t.Log)))
	case got.Sent > 0:
		in.fail(ctx, fmt.Errorf("no answer under load within %v; raise --timeout to wait longer", t.Case.Timeout))
	}
}

// Latest is the last step of the load that goes on, if any does, and the errors of all its steps. Any goroutine may ask.
func (in *Instance) Latest() (step loadgen.Step, errors int64) {
	if pool := in.conns.busy.Load(); pool != nil {
		if watchable, is := (*pool).(loadgen.Watchable); is {
			return watchable.Latest()
		}
	}
	return step, 0
}

// Disconnect closes the generator's connections.
func (in *Instance) Disconnect() {
	if in.conns.pool != nil {
		in.conns.runMeter(in.Server)
		in.conns.pool.Close()
		in.conns.pool = nil
	}
}

func (c *connections) runMeter(server host.Server) {
	usage := server.Usage()
	since := usage.Since(c.reading)
	c.used.Ran, c.used.Waited, c.used.Memory = c.used.Ran+since.Ran, c.used.Waited+since.Waited, max(c.used.Memory, usage.Memory)
	c.reading = usage.Scheduled
}

// ReadMeter returns what the server has used since the last reading, between loads as well as during them.
func (in *Instance) ReadMeter() (used diagnose.Usage) {
	if in.conns.pool != nil {
		in.conns.runMeter(in.Server)
	}
	used, in.conns.used = in.conns.used, diagnose.Usage{}
	return used
}
