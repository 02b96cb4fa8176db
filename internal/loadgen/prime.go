package loadgen

import (
	"cmp"
	"context"
	"math"
	"sync/atomic"
	"time"
)

const (
	// First requests go out few at a time, so that none times out in the queue of a server that accepts
	// slowly. Where responses are slow, enough go out at a time to get through them all in primingSpan.
	leastPrimedAtOnce = 8
	primingSpan       = 100 * time.Millisecond
	// primingPatience is how long first responses may fail to come before the server is probed, and after it answered the probe.
	primingPatience = 100 * time.Millisecond
	primingPoll     = time.Millisecond
)

// priming comes before a load, and gets one response on each connection that has had none. The kernel
// completes a handshake before the server accepts, and a busy server may accept very slowly: libuv takes
// one connection for each turn of its loop. Under load, that wait would be measured as latency.
//
// Its requests are counted with the load's. Those that are in flight when it gives up carry on in the load,
// where they show a server that ignores some connections.
type priming struct {
	schedule *Schedule
	window   *window // which never opens
	deadline instant
	busy     atomic.Int64 // shards that have not finished
	heard    atomic.Int64 // when any shard last had a first response
	gaveUp   atomic.Bool
}

// primer is one shard's part in priming.
type primer struct {
	*shard
	all             *priming
	chosen, ramping bool
	finished        bool
	unsent, waiting []*lane
	total           int
	began, nextSend instant
	interval        time.Duration // between its requests, under a fixed rate

	probe         *lane
	probeAnswered instant
}

// prime returns how long it took. An error of the context or of a transport shows in the load that follows.
func (p *pool) prime(ctx context.Context, schedule *Schedule) time.Duration {
	// Generators that share a window cannot put it off, so they have only its lead-in, which a fixed rate fills. They prime for that in a load of its own.
	if !p.plan.Prime || p.plan.NoKeepAlive || schedule.At != 0 && schedule.Rate > 0 {
		return 0
	}
	began := p.clock()
	all := &priming{schedule: schedule, window: newWindow(began, &Schedule{Settle: never / 2}, math.MaxInt32), deadline: never}
	if schedule.At != 0 {
		all.deadline = schedule.At + schedule.Settle - schedule.LeadIn
	}
	all.busy.Store(int64(len(p.shards)))
	primers := make(map[*shard]*primer, len(p.shards))
	for _, s := range p.shards {
		primers[s] = &primer{shard: s, all: all}
	}
	_ = p.drive(ctx, func(s *shard, now instant) (instant, bool) { return primers[s].step(now) })
	if schedule.At != 0 { // the load is timed from there
		return 0
	}
	return p.clock() - began
}

func (p *primer) step(now instant) (wake instant, done bool) {
	if p.window != p.all.window {
		p.begin(p.all.window, now)
		p.primed = true
		return now, false // first learn of connections that were closed meanwhile
	}
	p.free.count = 0 // it picks its connections itself
	p.noteLapse(now)
	if !p.chosen {
		p.choose(now)
	}
	p.wake = now + primingPoll
	if p.ramping {
		_, opened := p.connect(now)
		p.ramping = !opened && now-p.ramp.progress < primingPatience
	}
	if now >= p.nextSweep {
		p.sweep(now)
	}
	over := p.all.gaveUp.Load() || now >= p.all.deadline
	if !p.ramping && !over {
		p.noteResponses(now)
		p.sendFirstRequests(now)
		p.probeIfStalled(now)
	}
	if !p.finished && len(p.unsent)+len(p.waiting) == 0 {
		p.finished = true
		p.all.busy.Add(-1)
	}
	if p.nextSend > now {
		p.wake = min(p.wake, p.nextSend)
	}
	// The load's first request must keep the rate's distance from the last one here.
	return p.wake, (over || p.all.busy.Load() == 0) && now >= p.nextSend
}

// choose finds the connections that the load will use and that have had no response.
func (p *primer) choose(now instant) {
	lanes, shards := p.lanes, float64(p.plan.shards())
	if rate := p.all.schedule.Rate; rate > 0 {
		p.interval = time.Duration(shards / rate * float64(time.Second))
		if rate < 2*float64(p.plan.Connections) { // all would take too long, and a low rate needs few
			lanes = lanes[:min(len(lanes), int(primingSpan/max(p.interval, 1)))]
		}
	}
	for i := range lanes {
		if l := &lanes[i]; !l.conn.used && !l.toldToClose {
			p.unsent, p.ramping = append(p.unsent, l), p.ramping || l.conn.state == closed
		}
	}
	if p.chosen, p.total = true, len(p.unsent); p.total > 0 {
		p.nextSend = now + time.Duration(float64(p.interval)*float64(p.index)/shards)
	}
	if p.ramping {
		p.ramp.dialed = 0
	}
}

func (p *primer) noteResponses(now instant) {
	waiting := p.waiting[:0]
	for _, l := range p.waiting {
		if l.inFlight() > 0 {
			waiting = append(waiting, l)
		} else {
			p.all.heard.Store(int64(now))
		}
	}
	p.waiting = waiting
}

func (p *primer) sendFirstRequests(now instant) {
	if len(p.unsent) == p.total {
		p.began = now
	}
	service := min(cmp.Or(p.result.Fastest, now-p.began), primingSpan)
	atOnce := leastPrimedAtOnce + int(time.Duration(p.total)*service/primingSpan)
	for len(p.unsent) > 0 && len(p.waiting) < atOnce && now >= p.nextSend {
		p.sendOn(p.unsent[0], now)
		p.unsent, p.waiting = p.unsent[1:], append(p.waiting, p.unsent[0])
	}
}

func (p *primer) sendOn(l *lane, now instant) {
	p.nextSend = now + p.interval
	p.enqueue(l, now, p.startOrResume(now))
	p.flush(l.conn, now)
}

// probeIfStalled tells a server that has paused, which is worth waiting for, from one that serves only
// the connections that it has taken up. The second kind answers another request on one of those.
func (p *primer) probeIfStalled(now instant) {
	heard := instant(p.all.heard.Load())
	if len(p.waiting) > 0 && len(p.waiting[0].conn.flights) > 0 && now-p.waiting[0].conn.flights[0].sent > p.plan.Timeout/2 {
		p.all.gaveUp.Store(true) // a request that timed out would stay in the server's queue, ahead of the load
	}
	switch {
	case p.probe != nil && p.probe.inFlight() > 0:
	case p.probe != nil && p.probeAnswered == 0:
		p.probeAnswered = now
	case p.probe != nil && heard > p.probeAnswered-primingPatience:
		p.probe, p.probeAnswered = nil, 0
	case p.probe != nil && now-p.probeAnswered >= primingPatience:
		p.all.gaveUp.Store(true)
	case p.probe == nil && p.all.busy.Load() > 0 && now >= p.nextSend && now-max(heard, p.began) >= primingPatience+p.interval:
		if p.probe = p.lastAnswered(); p.probe != nil {
			p.sendOn(p.probe, now)
		}
	}
}

// lastAnswered is the idle connection that is most likely to have a thread of the server's, or nil.
func (s *shard) lastAnswered() (last *lane) {
	for i := range s.lanes {
		if l := &s.lanes[i]; l.conn.used && l.inFlight() == 0 && (last == nil || l.conn.idleSince > last.conn.idleSince) {
			last = l
		}
	}
	return last
}

// beginLoad is begin, but keeps what priming counted outside the tallies.
func (s *shard) beginLoad(w *window, now instant) {
	before := s.progress
	if s.begin(w, now); before.primed {
		r := &before.result
		s.result.Writes, s.result.Faults, s.result.Fastest = r.Writes, r.Faults, r.Fastest
		s.step.addErrors(before.step.ErrorKind, before.step.Errors)
		s.result.Resent += r.Resent
	}
}
