package loadgen

import (
	"errors"
	"io"
	"time"
)

// retryPause keeps a dead server from being dialed in a tight loop.
const retryPause = 10 * time.Millisecond

var errClosedEarly = errors.New("the server closed the connection before its answer was complete")

type connState uint8

const (
	closed connState = iota
	dialing
	open
)

// conn is one of the plan's connections. It outlasts the sockets that carry it.
type conn struct {
	id      int
	state   connState
	ignored bool     // gave up on a request before it had any answer
	flights []flight // oldest first
	written int      // how many flights the current socket has been given
	served  int64
	dialed  instant
	retryAt instant
	reader  reader
}

// flight is a request that awaits its answer.
type flight struct {
	request *prepared
	sent    instant       // includes the handshake, where one is needed
	queued  time.Duration // waiting for a slot before that
}

// release frees a connection's slots for the next step to fill. Reading all
// answers first times them better, and the requests then leave in a burst that
// wakes the server once.
//
// A closed loop refills a pipeline only when all of it is answered. Topped up,
// a socket never runs empty, and a server such as Go's then serves no other.
func (s *shard) release(c *conn, slots int, now instant) {
	if slots > 0 && !s.openLoop() {
		if len(c.flights) > 0 {
			s.flush(c, now) // those that a closed socket left behind
			return
		}
		slots = s.plan.depth()
	}
	for range slots {
		s.free.push(slot{c, now})
	}
}

func (s *shard) enqueue(c *conn, now instant, queued time.Duration) {
	c.flights = append(c.flights, flight{&s.requests[s.next], now, queued})
	if s.next++; s.next == len(s.requests) {
		s.next = 0
	}
	s.inFlight++
	s.result.Sent++
}

// flush sends the flights that the socket has not seen, dialing first if need be.
func (s *shard) flush(c *conn, now instant) {
	unwritten := c.flights[c.written:]
	if len(unwritten) == 0 || c.state == dialing {
		return
	}
	if c.state == closed {
		if now >= c.retryAt {
			s.dial(c, now)
		}
		return
	}
	data := unwritten[0].request.wire
	if len(unwritten) > 1 {
		s.batch = s.batch[:0]
		for _, f := range unwritten {
			s.batch = append(s.batch, f.request.wire...)
		}
		data = s.batch
	}
	c.written = len(c.flights)
	if err := s.transport.send(c, data); err != nil {
		s.lost(c, err, now)
	}
}

func (s *shard) dial(c *conn, now instant) {
	c.state, c.dialed = dialing, now
	if err := s.transport.dial(c); err != nil {
		s.lost(c, err, now)
	}
}

func (s *shard) hangUp(c *conn) {
	s.transport.hangUp(c)
	c.state, c.written = closed, 0
	c.reader.reset()
}

// opened is called when a handshake has succeeded.
func (s *shard) opened(c *conn, now instant) {
	c.state = open
	s.ramp.noteOpened(now-c.dialed, now)
	s.flush(c, now)
}

// received is called with bytes from the server.
func (s *shard) received(c *conn, data []byte, now instant) {
	if c.written == 0 { // such as a 408 on an idle connection
		s.hangUp(c)
		return
	}
	before := len(c.flights)
	for len(data) > 0 {
		var err error
		data, err = c.reader.read(data, c.flights[0].request)
		if err == nil && c.reader.state != complete {
			break
		}
		if err == nil && len(data) > 0 && c.written == 1 {
			err = errSurplus
		}
		last := err != nil || c.reader.closes() || s.plan.NoKeepAlive
		s.answered(c, err, now)
		if last { // any requests behind this one are sent again
			s.hangUp(c)
			break
		}
	}
	s.release(c, before-len(c.flights), now)
}

// lost is called when a dial fails or a connection ends; io.EOF is an orderly end.
func (s *shard) lost(c *conn, err error, now instant) {
	before := len(c.flights)
	if c.state == dialing {
		c.retryAt, s.ramp.err = now+retryPause, err
	}
	orderly := errors.Is(err, io.EOF)
	switch {
	case before == 0:
	case orderly && c.reader.end():
		s.answered(c, nil, now)
	case orderly:
		s.broken(c, errClosedEarly, now)
	default:
		s.broken(c, err, now)
	}
	s.hangUp(c)
	s.release(c, before-len(c.flights), now)
}

func (s *shard) timeOut(c *conn, now instant) {
	before := len(c.flights)
	s.abandon(c, &s.result.TimedOut, now)
	s.hangUp(c)
	s.release(c, before, now)
}
