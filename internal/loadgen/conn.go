package loadgen

import (
	"errors"
	"io"
	"syscall"
	"time"

	"routebench/internal/private"
	"routebench/internal/traffic"
)

// retryPause keeps a dead server from being dialed in a tight loop.
const retryPause = 10 * time.Millisecond

var errClosedEarly = private.PublicError("the server closed the connection before its answer was complete")

// lane is one of the plan's connections. It outlasts the sockets that carry it.
type lane struct {
	conn *conn // which takes its next request
	// spare is for HTTP/2, where a socket may still finish its streams after the server
	// has asked for a new one.
	spare   *conn
	served  int64
	ignored bool // gave up on a request before it had any answer
	// toldToClose means that its last response ended the connection, so connecting is part of this server's work.
	toldToClose bool
}

func (l *lane) inFlight() int {
	if l.spare != nil {
		return len(l.conn.flights) + len(l.spare.flights)
	}
	return len(l.conn.flights)
}

type connState uint8

const (
	closed   connState = iota
	dialing            // TCP's handshake is under way
	greeting           // that of TLS or of HTTP/2 is
	open
)

// conn is a place for a socket, with the requests that it is to carry.
type conn struct {
	id        int
	lane      *lane
	state     connState
	flights   []flight
	written   int // how many of the first flights the socket has been given
	dialed    instant
	timedFrom instant // see noteOpening; never where it is not timed
	retryAt   instant
	tls       *secured
	http2     *http2Conn
	reader    reader // of HTTP/1.1

	used      bool          // the socket has had a response
	idleSince instant       // when it opened, or had its last one
	idled     time.Duration // before the requests that it has now, until one is answered
}

func (c *conn) opening() bool { return c.state == dialing || c.state == greeting }

// flight is a request that awaits its answer.
type flight struct {
	request *prepared
	sent    instant       // includes the handshake, where one is needed
	queued  time.Duration // waiting for a slot before that
	stream  *stream       // once it is written in HTTP/2
	sends   int
	seed    uint64 // of its values
	outside bool   // of the window, under a fixed rate or in a flow
	extra   bool   // see Plan.Extra
	row     int64
	run     *flowRun // nil without users
	heard   instant  // when a stream last sent anything
}

// mostRepeats bounds how often a request that the server has not processed is sent again.
const mostRepeats = 3

// noteSend is called each time that a flight is given to a socket.
func (s *shard) noteSend(f *flight) {
	f.sends++
	s.result.Writes += f.request.writes
}

// mayRepeat reports whether a flight can be sent again once its connection is given up. A write needs
// the protocol's proof that it was not processed.
func (f *flight) mayRepeat(unprocessed bool) bool {
	return f.request.writes == 0 || unprocessed && f.sends <= mostRepeats
}

func (f *flight) draw() traffic.Draw {
	d := traffic.Draw{Seed: f.seed, Row: f.row, At: epoch.Add(f.sent)}
	if f.run != nil {
		d.Run = &f.run.Run
	}
	return d
}

// protocol turns flights into bytes, and bytes into answers.
type protocol interface {
	// greet starts a socket that is connected and secured, and sees that opened is called.
	greet(c *conn, now instant)
	// write sends what it can of the flights that an open socket has not seen.
	write(c *conn, now instant)
	receive(c *conn, data []byte, now instant)
	// ended accounts for the flights of a socket that has ended; io.EOF is an orderly end.
	ended(c *conn, err error, now instant)
	// expire ends the flights that are overdue.
	expire(c *conn, now instant)
	// farewell is what a client sends before it closes a connection.
	farewell() []byte
}

// release frees a connection's slots for the next step to fill. Reading all
// answers first times them better, and the requests then leave in a burst that
// wakes the server once.
//
// A closed loop refills a pipeline only when all of it is answered. Topped up,
// a socket never runs empty, and a server such as Go's then serves no other.
func (s *shard) release(c *conn, slots int, now instant) {
	if slots > 0 && s.plan.Pipeline > 1 && !s.openLoop() {
		if len(c.flights) > 0 {
			s.flush(c, now) // those that a closed socket left behind
			return
		}
		slots = s.plan.Pipeline
	}
	for range slots {
		s.free.push(slot{c.lane, now})
	}
}

// enqueue gives a connection the next request of a run, or without one any request.
func (s *shard) enqueue(l *lane, now instant, r *flowRun) *flight {
	c := l.conn
	c.flights = append(c.flights, flight{})
	f := &c.flights[len(c.flights)-1]
	if r == nil {
		s.picker.pick(f, s.arrivals.random)
	} else {
		*f, r.Session = r.next, r.user.session.Load()
	}
	f.sent = now
	s.inFlight++
	s.tallyOf(f).Sent++
	return f
}

// flush sends the flights that the socket has not seen, dialing first if need be.
func (s *shard) flush(c *conn, now instant) {
	if c.state == open && c.written == 0 && len(c.flights) > 0 {
		s.endIdleness(c, now)
	}
	switch {
	case c.state == open:
		s.protocol.write(c, now)
	case c.state == closed && len(c.flights) > 0 && now >= c.retryAt:
		s.dial(c, now)
	}
}

// send is false where the connection was lost.
func (s *shard) send(c *conn, data []byte, now instant) bool {
	err := s.put(c, data)
	if err != nil {
		s.lost(c, err, now)
	}
	return err == nil
}

func (s *shard) put(c *conn, data []byte) error {
	if c.tls == nil {
		return s.transport.send(c, data)
	}
	_, err := c.tls.Write(data)
	return err
}

func (s *shard) dial(c *conn, now instant) {
	c.state, c.dialed, c.timedFrom = dialing, now, now
	if err := s.transport.dial(c); err != nil {
		s.lost(c, err, now)
	}
}

// hangUp ends a connection, and leaves the flights that remain to be sent again.
func (s *shard) hangUp(c *conn) { s.closeSocket(c, s.sayFarewell(c)) }

// sayFarewell reports whether it told the server that the connection is ending. A server of TLS or HTTP/2 takes
// any other end for an error, and handles that on a slower path.
func (s *shard) sayFarewell(c *conn) bool {
	farewell := s.protocol.farewell()
	if c.state != open || c.written > 0 || farewell == nil && c.tls == nil {
		return false
	}
	return (farewell == nil || s.put(c, farewell) == nil) && (c.tls == nil || c.tls.CloseWrite() == nil)
}

// mostOrderly bounds the ports that one pool leaves in TIME_WAIT, since pools may follow each other quickly.
const mostOrderly = 512

// hangUpAll is the end of a pool.
func (s *shard) hangUpAll() {
	for i := range s.conns {
		c := &s.conns[i]
		s.closeSocket(c, s.sayFarewell(c) && i < mostOrderly/s.plan.threads())
	}
}

func (s *shard) closeSocket(c *conn, orderly bool) {
	if c.tls != nil {
		c.tls.stop()
	}
	s.transport.hangUp(c, orderly)
	if c.written > 0 { // never between loads, when the result may be being read
		s.result.Resent += int64(c.written)
	}
	c.state, c.written, c.tls, c.http2 = closed, 0, nil, nil
	c.used, c.idled = false, 0
	c.reader.reset()
}

// connected is called when TCP's handshake has succeeded.
func (s *shard) connected(c *conn, now instant) {
	c.state = greeting
	s.noteOpening(c, &s.openings.Connect, now)
	if s.tls != nil {
		s.secure(c, now)
	} else {
		s.protocol.greet(c, now)
	}
}

// opened is called when a socket can take requests.
func (s *shard) opened(c *conn, now instant) {
	c.state, c.idleSince = open, now
	s.ramp.noteOpened(now-c.dialed, now)
	s.flush(c, now)
}

// received is called with bytes from the server.
func (s *shard) received(c *conn, data []byte, now instant) {
	if c.tls != nil {
		s.decrypt(c, data, now)
	} else {
		s.protocol.receive(c, data, now)
	}
}

// lost is called when a dial fails or a connection ends; io.EOF is an orderly end.
func (s *shard) lost(c *conn, err error, now instant) {
	before := len(c.flights)
	idleClose := s.metIdleClose(c, now)
	switch {
	case c.state == dialing && s.plan.Socket != "" && errors.Is(err, syscall.EAGAIN):
		c.retryAt, s.ramp.err = now+retryPause, err // the backlog is full, where TCP would wait too
	case c.opening():
		c.retryAt, s.ramp.err = now+retryPause, err
		s.breakFirst(c, before, err, now)
	case idleClose:
		s.repeatReads(c, err, now)
	default:
		if c.written == 0 && c.used && now-c.idleSince >= retryPause && errors.Is(err, io.EOF) {
			s.keepAlive.closedAfter = now - c.idleSince
		}
		s.protocol.ended(c, err, now)
	}
	s.closeSocket(c, false)
	if s.release(c, before-len(c.flights), now); idleClose {
		s.flush(c, now)
	}
}
