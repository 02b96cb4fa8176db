package loadgen

import (
	"cmp"
	"crypto/tls"
	"slices"
	"sync/atomic"
	"time"

	"routebench/internal/machine"
	"routebench/internal/traffic"
)

// transport moves a shard's bytes. It reports back through the shard's connected,
// received and lost, never from within dial, send or hangUp, and never for a
// connection that was hung up.
type transport interface {
	// drive calls step and delivers events, one at a time, until step is done.
	drive(step stepFunc) (machine.Scheduled, error)
	dial(c *conn) error
	send(c *conn, data []byte) error
	// hangUp resets the connection, which leaves no socket in TIME_WAIT. An orderly end sends a FIN
	// after what was sent, and must not use up the local ports either.
	hangUp(c *conn, orderly bool)
	close()
}

// readBuffer is the most that a transport reads at once.
const readBuffer = 64 << 10

// stepFunc does what is due, and says when it next needs to be called.
type stepFunc func(now instant) (wake instant, done bool)

// shard is one thread's share of the connections.
type shard struct {
	plan            *Plan
	index           int // among the shards of all generators
	transport       transport
	clock           func() instant
	protocol        protocol
	tls             *tls.Config // nil for plain HTTP
	plaintext       []byte      // of one record
	lanes           []lane
	conns           []conn
	streams         []*stream // that no flight has
	requests        []prepared
	picker          picker
	tallies         []Tally
	flows           *flows // nil without users
	flowTallies     []Tally
	firstSetup      int
	kept            []string // see keptHeaders
	openings        Openings
	judge           traffic.Judge
	scratch, target []byte // for a part of a request that varies
	ramp            ramp
	keepAlive       keepAlive
	free            slotQueue
	inFlight        int
	usage           machine.Scheduled

	latency, fromSend, lag recorder
	latest                 atomic.Pointer[Step] // the last that has ended
	stepErrors             atomic.Int64         // of all that have

	progress
}

// progress is the state of one load.
type progress struct {
	window                      *window
	result                      Result
	wake                        instant // when the next step is due
	nextSweep                   instant
	over                        bool
	correct, failed             int64
	correctSetups, failedSetups int
	failing                     failing
	primed                      bool // it is the priming of a load

	lastSent, lastAnswer instant
	lastStreamed         instant
	lapsedUntil          instant
	stoppedFor           time.Duration

	lulls          [2]time.Duration // see requestEnded
	answers, bytes float64          // in the window
	events         float64
	step           Step  // the one in hand
	late           int64 // requests over the schedule's LateAfter

	// Under a fixed rate.
	arrivals arrivals

	// In a closed loop.
	rightAtSweep int64
	yielding     bool
}

func newShard(plan *Plan, requests []prepared, users *users, own int) *shard {
	index := plan.Part.First + own
	s := &shard{
		plan: plan, index: index, requests: requests, clock: clock,
		lanes:  make([]lane, plan.connectionsOf(index)),
		picker: newPicker(plan, requests, index), tallies: make([]Tally, len(requests)+1), tls: plan.TLSConfig(),
		firstSetup: traffic.FirstSetup(plan.Requests), kept: plan.keptHeaders(),
	}
	if users != nil {
		s.flows = &flows{users: users, rota: users.rotaOf(own, plan.threads()), sendsSetups: own == 0, longestThink: traffic.LongestThink(plan.Requests)}
		s.flows.measured = make([]int, len(requests))
		s.flowTallies = make([]Tally, len(traffic.Flows(plan.Requests))+1)
	}
	depth, sockets := plan.depth(), len(s.lanes)
	s.free.slots, s.protocol = make([]slot, len(s.lanes)*depth), &http1{shard: s}
	if plan.HTTP2 {
		s.protocol, sockets = &http2{shard: s}, 2*sockets
		for range s.free.slots {
			s.streams = append(s.streams, new(stream))
		}
	}
	if s.tls != nil {
		s.plaintext = make([]byte, recordSize)
	}
	s.conns = make([]conn, sockets)
	flights := make([]flight, sockets*depth)
	for i := range s.conns {
		l := &s.lanes[i%len(s.lanes)]
		s.conns[i] = conn{id: i, lane: l, flights: flights[i*depth : i*depth : (i+1)*depth]}
		if l.conn == nil {
			l.conn = &s.conns[i]
		} else {
			l.spare = &s.conns[i]
		}
	}
	return s
}

func (s *shard) openLoop() bool { return s.window.Rate > 0 }

// begin forgets the last load, and frees every slot for the next.
func (s *shard) begin(w *window, now instant) {
	s.progress = progress{window: w, wake: now, lulls: [2]time.Duration{never, never}, failing: failing{since: now}}
	s.arrivals.begin(w.ofStarts(s.picker.steps), s.index, s.plan.shards())
	if s.flows != nil {
		clear(s.flows.measured)
	}
	s.latest.Store(nil)
	s.stepErrors.Store(0)
	s.latency.allocate()
	if s.openLoop() {
		s.fromSend.allocate()
		s.lag.allocate()
	}
	for i := range s.conns {
		c := &s.conns[i]
		c.lane.served, c.lane.ignored = 0, false
		if c.state == dialing {
			s.hangUp(c) // its SYN was dropped, and the kernel would wait a second
		}
	}
	s.free.first, s.free.count = 0, 0
	for i := range s.free.slots {
		at, place, since := i%len(s.lanes), i/len(s.lanes), w.start // a fixed rate pipelines only once all connections are busy
		switch {
		case !s.openLoop():
			at, place = i/s.plan.depth(), i%s.plan.depth()
			since += min(w.Stagger, w.Settle) * time.Duration(at) / time.Duration(len(s.lanes))
			if s.plan.Pipeline > 1 {
				place = 0 // see release
			}
		case s.usesFewConnections(w.Schedule):
			at = len(s.lanes) - 1 - at // so that it takes those that the server accepted first
		}
		if l := &s.lanes[at]; place >= l.inFlight() { // priming may have left requests in flight
			s.free.push(slot{l, since})
		}
	}
}

// load is the step of a load.
func (s *shard) load(now instant) (wake instant, done bool) {
	s.noteLapse(now)
	if now >= s.nextSweep {
		s.sweep(now)
	}
	wake = s.nextSweep
	closes := s.window.closes()
	backlog := false
	for now >= s.stepEnds() && now < closes {
		s.endStep(s.stepEnds())
	}
	if s.flows != nil {
		wake = min(wake, s.advanceFlows())
		backlog = s.flows.running > 0 || s.nextStart(now) < closes
	} else if s.openLoop() && now < s.backlogEnds() {
		due := s.dispatch()
		backlog = due < closes
		if backlog && s.free.count > 0 {
			wake = min(wake, due)
		}
	} else if !s.openLoop() {
		s.refill()
		if s.free.count > 0 {
			wake = min(wake, s.free.peek().since)
		}
	}
	deadline := closes
	if now >= closes {
		deadline = s.drainEnds()
		if s.inFlight == 0 && !backlog || now >= deadline {
			s.finish(now)
			return 0, true
		}
	}
	wake = min(wake, deadline)
	s.wake = max(wake, now)
	return wake, false
}

// backlogEnds is when requests that have not found a free connection are given up.
func (s *shard) backlogEnds() instant { return s.window.closes() + s.stoppedFor + s.plan.Timeout }

// Grace is how long flows and streams get to finish after an interrupt, unless the timeout is longer.
const Grace = 10 * time.Second

// drainEnds leaves every request its whole timeout, and so every flow and stream its end, unless the schedule says otherwise.
func (s *shard) drainEnds() instant {
	w, timeout := s.window, s.plan.Timeout+2*s.sweepInterval()
	if w.Drain > 0 && s.openLoop() {
		return w.closes() + s.stoppedFor + w.Drain
	}
	ends := max(w.closes(), s.lastSent, s.lastStreamed) + s.stoppedFor + cmp.Or(w.Drain, timeout)
	if s.flows != nil {
		ends += s.flows.longestThink
	}
	return min(ends, instant(w.interrupted.Load())+max(Grace, 2*timeout))
}

// sweep ends requests that are overdue, and dials again where a dial failed.
func (s *shard) sweep(now instant) {
	s.nextSweep = now + s.sweepInterval()
	s.giveUpIfFailing(now)
	if !s.openLoop() && !s.plan.HTTP2 { // whose servers give threads to streams
		s.yieldIfStuck(now)
	}
	for i := range s.conns {
		c := &s.conns[i]
		if len(c.flights) > 0 {
			s.protocol.expire(c, now)
		}
		if c.state == closed {
			s.flush(c, now)
		}
	}
}

func (s *shard) sweepInterval() time.Duration {
	return max(retryPause, time.Duration(len(s.conns))*5*time.Microsecond)
}

// finish accounts for whatever the drain left.
func (s *shard) finish(now instant) {
	s.over = true
	for i := range s.conns {
		if c := &s.conns[i]; len(c.flights) > 0 {
			s.abandonAll(c, now)
		}
	}
	s.abandonFlows()
	s.result.Openings, s.openings = s.openings, Openings{}
	s.result.Served = make([]int64, len(s.lanes))
	for i, l := range s.lanes {
		if l.ignored {
			s.result.Ignored++
		}
		s.result.Served[i] = l.served
	}
	if s.openLoop() {
		s.recordUnsent()
	}
	if s.window.Steps > 0 {
		s.endStep(s.window.closes())
	}
	s.moveTallies()
	s.result.NextRows = slices.Clone(s.picker.rows)
	s.latency.moveTo(&s.result.Latency)
	s.fromSend.moveTo(&s.result.FromSend)
	s.lag.moveTo(&s.result.Lag)
}

// outcome is the result of a finished load.
func (s *shard) outcome() *Result {
	r, w := &s.result, s.window
	r.Window, r.Active = w.closes()-w.opens(), max(w.closes(), s.lastSent, s.lastAnswer, w.start+1)-w.start
	if r.Window > 0 {
		r.RequestsPerSecond, r.BytesPerSecond = s.answers/r.Window.Seconds(), s.bytes/r.Window.Seconds()
		r.EventsPerSecond = s.events / r.Window.Seconds()
	}
	r.CPU = s.usage.Ran
	if w.sharesClosedLoop() {
		r.Lulls = [][2]time.Duration{s.lulls}
	}
	r.Busy, r.Kept = min(1, float64(s.usage.Ran)/float64(r.Active)), float64(s.usage.Waited)/float64(r.Active)
	return r
}
