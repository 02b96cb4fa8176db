package loadgen

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"routebench/internal/private"

	h2 "golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"
)

const (
	// These three hold until SETTINGS say otherwise (RFC 9113, section 6.5.2).
	firstWindow    = 65_535
	leastFrameSize = 16_384
	tableSize      = 4096

	// receiveWindow is ours, for a stream and for a connection. It is so wide that
	// an answer never waits for it on a fast network.
	receiveWindow = 16 << 20
)

var errNoPong = private.PublicError("the server answers nothing on the connection, not even a PING")

// http2 is RFC 9113. x/net's framer and decoder allocate for every answer, so
// frames are read and written here.
type http2 struct {
	*shard
	out   []byte       // frames for the connection in hand
	block bytes.Buffer // a request's encoded headers
}

// http2Conn is the state of one socket.
type http2Conn struct {
	// What the server's SETTINGS have said.
	greeted                   bool
	mostStreams, maxFrameSize int
	streamWindow              int64

	nextID  uint32
	window  int64 // that the server has left us
	unacked int   // bytes of DATA since our last WINDOW_UPDATE
	blocked bool  // some request's body waits for a window
	encoder *hpack.Encoder
	indexed *prepared // the last request, if indexes alone made its headers
	indexes []byte

	partial []byte // of a frame
	decoder decoder
	headers headerBlock

	retired  bool    // it opens no more streams
	farewell error   // of a GOAWAY that named an error
	answers  bool    // it has completed some stream
	pinged   instant // when a PING went out, if nothing has arrived since
}

// stream is a flight's state on its socket.
type stream struct {
	answer
	id       uint32
	window   int64
	body     []byte // of a request that varies
	unsent   []byte // of the request's body
	unacked  int
	declared int64 // the answer's content-length, or -1
}

func (h *http2) greet(c *conn, now instant) {
	c.http2 = &http2Conn{
		mostStreams: math.MaxInt, maxFrameSize: leastFrameSize, streamWindow: firstWindow,
		nextID: 1, window: firstWindow, encoder: hpack.NewEncoder(&h.block),
		decoder: decoder{limit: tableSize, watched: h.plan.watchedHeader(), kept: h.kept},
	}
	h.out = append(h.out, h2.ClientPreface...)
	h.putSettings(h2.Setting{ID: h2.SettingEnablePush}, h2.Setting{ID: h2.SettingInitialWindowSize, Val: receiveWindow})
	h.putNumbers(h2.FrameWindowUpdate, 0, receiveWindow-firstWindow)
	h.transmit(c, now)
}

// goAway names no stream of the server's and no error.
var goAway = []byte{2: 8, 3: byte(h2.FrameGoAway), frameHeadSize + 7: 0}

func (h *http2) farewell() []byte { return goAway }

// transmit is false where the connection was lost.
func (h *http2) transmit(c *conn, now instant) bool {
	out := h.out
	h.out = h.out[:0]
	return len(out) == 0 || h.send(c, out, now)
}

func (h *http2) write(c *conn, now instant) {
	x := c.http2
	if x.blocked {
		x.blocked = false
		for _, f := range c.flights[:c.written] {
			h.putBody(x, f.stream)
		}
	}
	for !x.retired && c.written < len(c.flights) {
		if c.written >= x.mostStreams {
			h.result.StreamLimit = x.mostStreams
			break
		}
		h.openStream(x, &c.flights[c.written])
		c.written++
	}
	if h.transmit(c, now) && x.retired {
		h.handOver(c, now)
	}
}

func (h *http2) openStream(x *http2Conn, f *flight) {
	st := h.streams[len(h.streams)-1]
	h.streams = h.streams[:len(h.streams)-1]
	st.reset()
	st.id, st.window, st.unsent, st.unacked, st.declared = x.nextID, x.streamWindow, f.request.Body, 0, -1
	f.stream = st
	h.noteSend(f)
	x.nextID += 2
	x.retired = h.plan.NoKeepAlive || x.nextID > math.MaxInt32
	if f.request.template != nil {
		h.encodeVarying(x, f)
	} else {
		h.encode(x, f.request)
	}
	h.putHeaders(x, st)
	h.putBody(x, st)
}

// handOver gives a retired socket's other flights to a new one. They do not wait for
// its last streams, since no real client would.
func (h *http2) handOver(c *conn, now instant) {
	l := c.lane
	if c.written == 0 {
		h.hangUp(c)
	} else if l.conn == c && l.spare.state == closed {
		l.conn, l.spare = l.spare, c
	}
	if l.conn != c {
		l.conn.flights, c.flights = append(l.conn.flights, c.flights[c.written:]...), c.flights[:c.written]
	}
	if l.conn != c || c.state == closed {
		h.flush(l.conn, now)
	}
}

// resend makes a flight that the server has not processed an unwritten one.
func (h *http2) resend(c *conn, at int) {
	f := h.take(c, at)
	c.flights = slices.Insert(c.flights, c.written, f)
	h.inFlight++
	h.result.Resent++
}

func (h *http2) ended(c *conn, err error, now instant) {
	if c.http2.farewell != nil {
		err = c.http2.farewell
	}
	h.breakFirst(c, c.written, err, now)
}

// expire cancels streams and keeps the connection, unless that has gone silent.
func (h *http2) expire(c *conn, now instant) {
	before := len(c.flights)
	for at := len(c.flights) - 1; at >= 0; at-- {
		if f := &c.flights[at]; h.overdue(f, now) {
			if f.stream != nil {
				h.putReset(f.stream.id, h2.ErrCodeCancel)
			}
			h.abandon(c, at, now)
		}
	}
	h.release(c, before-len(c.flights), now)
	switch x := c.http2; {
	case before == len(c.flights):
	case c.state != open:
		h.hangUp(c)
	case x.pinged == 0:
		x.pinged = now
		h.putPing(0, make([]byte, pingSize))
		h.write(c, now)
	case now-x.pinged >= h.plan.Timeout:
		h.out = h.out[:0]
		h.lost(c, errNoPong, now)
	default:
		h.write(c, now)
	}
}

func (h *http2) receive(c *conn, data []byte, now instant) {
	x, before := c.http2, len(c.flights)
	x.pinged = 0
	err := h.readFrames(c, data, now)
	h.release(c, before-len(c.flights), now)
	switch {
	case err != nil:
		h.refuse(c, err, now)
	case c.state == open:
		h.write(c, now)
	case x.greeted:
		h.opened(c, now)
	}
}

// refuse ends a connection whose server broke the protocol, and tells it why.
func (h *http2) refuse(c *conn, err error, now instant) {
	var broke violation
	if errors.As(err, &broke) {
		h.putNumbers(h2.FrameGoAway, 0, 0, uint32(broke.code))
	}
	if h.transmit(c, now) {
		h.lost(c, err, now)
	}
}
