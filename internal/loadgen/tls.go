package loadgen

import (
	"crypto/tls"
	"iter"
	"net"
	"os"
	"time"
)

// recordSize is the most that one record of TLS holds.
const recordSize = 16 << 10

// secured runs crypto/tls on a transport's bytes, without a goroutine of its own.
// Its handshake cannot be resumed after a read that would block, so that part is a
// coroutine. It runs on the thread that resumes it, which must stay the same
// if it is locked.
type secured struct {
	*tls.Conn
	wire   wire
	resume func() (struct{}, bool) // nil once the handshake is over
	stop   func()
	err    error // of the handshake
}

// wire is the connection that crypto/tls sees. It calls no other methods than these three.
type wire struct {
	net.Conn
	transport transport
	conn      *conn
	arrived   []byte
	await     func(struct{}) bool // during the handshake
}

// errDrained is temporary, so crypto/tls keeps what it has of a record.
var errDrained = os.ErrDeadlineExceeded

func (w *wire) Read(into []byte) (int, error) {
	for len(w.arrived) == 0 {
		if w.await == nil {
			return 0, errDrained
		} else if !w.await(struct{}{}) {
			return 0, net.ErrClosed
		}
	}
	n := copy(into, w.arrived)
	w.arrived = w.arrived[n:]
	return n, nil
}

func (w *wire) Write(data []byte) (int, error) { return len(data), w.transport.send(w.conn, data) }

func (*wire) SetWriteDeadline(time.Time) error { return nil } // no write blocks

// secure starts the handshake.
func (s *shard) secure(c *conn, now instant) {
	t := &secured{wire: wire{transport: s.transport, conn: c}}
	t.Conn = tls.Client(&t.wire, s.tls)
	t.resume, t.stop = iter.Pull(func(await func(struct{}) bool) {
		t.wire.await = await
		t.err = t.Handshake()
		t.wire.await = nil
	})
	c.tls = t
	s.decrypt(c, nil, now)
}

func (s *shard) decrypt(c *conn, data []byte, now instant) {
	t := c.tls
	t.wire.arrived = data
	if t.resume != nil {
		if _, waiting := t.resume(); waiting {
			return
		}
		s.handshakeEnded(c, s.clock())
	}
	for c.tls == t {
		n, err := t.Read(s.plaintext)
		if n > 0 {
			s.protocol.receive(c, s.plaintext[:n], now)
		}
		if err == errDrained { //nolint:errorlint // it comes back as it is
			return
		} else if err != nil && c.tls == t {
			s.lost(c, err, now)
		}
	}
}

func (s *shard) handshakeEnded(c *conn, now instant) {
	t := c.tls
	t.resume, t.stop = nil, func() {}
	switch {
	case t.err != nil:
		s.lost(c, t.err, now)
	case s.plan.HTTP2 && t.ConnectionState().NegotiatedProtocol != alpnHTTP2:
		s.lost(c, ErrNoHTTP2, now)
	default:
		s.noteOpening(c, &s.openings.Handshake, now)
		s.protocol.greet(c, now)
	}
}
