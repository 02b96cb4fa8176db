package loadgen

import (
	"cmp"
	"time"
)

const (
	// maxHandshakes at a time stay well within the shortest usual listen backlog, 128.
	maxHandshakes = 32
	// A handshake this late, and far slower than the quickest, met a full backlog.
	// Dialing again is much sooner than the kernel's retry after a second.
	handshakePatience = 10 * time.Millisecond
	// rampPatience is how many such waits pass without progress before the load
	// starts regardless, as it must where a server accepts no more.
	rampPatience = 25
)

// ramp is the state of opening connections before the load.
type ramp struct {
	dialed   int     // connections tried so far
	waiting  []*conn // whose handshakes are under way
	opened   int
	quickest time.Duration
	progress instant
	err      error
}

// connect is the step that opens the connections, no faster than the server takes them.
func (s *shard) connect(now instant) (wake instant, done bool) {
	r := &s.ramp
	if r.dialed == 0 {
		r.progress = now
	}
	patience, limit := s.plan.Timeout, s.plan.Timeout
	if r.opened > 0 && s.plan.TLS == nil && !s.plan.HTTP2 { // those wait for the server itself
		patience = max(handshakePatience, 4*r.quickest)
		limit = min(limit, rampPatience*patience)
	}
	waiting := r.waiting[:0]
	for _, c := range r.waiting {
		if c.state == dialing && now-c.dialed > patience {
			s.hangUp(c)
			s.dial(c, now)
		}
		if c.opening() {
			waiting = append(waiting, c)
		}
	}
	atOnce := max(maxHandshakes/s.plan.shards(), 1)
	if s.plan.Timed && r.opened < timedDials && r.err == nil {
		atOnce = 1
	}
	for ; r.dialed < len(s.lanes) && len(waiting) < atOnce; r.dialed++ {
		c := s.lanes[r.dialed].conn
		if c.state == closed {
			if s.dial(c, now); atOnce > 1 {
				c.timedFrom = never
			}
		}
		if c.opening() {
			waiting = append(waiting, c)
		}
	}
	r.waiting = waiting
	return now + handshakePatience/2, len(waiting) == 0 || now-r.progress > limit
}

func (r *ramp) noteOpened(took time.Duration, now instant) {
	r.opened++
	r.quickest = min(cmp.Or(r.quickest, took), took)
	r.progress = now
}
