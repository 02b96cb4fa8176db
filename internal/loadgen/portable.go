package loadgen

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"routebench/internal/machine"
)

// portable is the transport for every system: a goroutine for each
// socket, and a lock under which they take turns at the shard.
type portable struct {
	shard *shard
	peer  string

	mu       sync.Mutex
	links    []*link
	reading  *link // whose goroutine holds the lock
	step     stepFunc
	wake     instant
	timer    *time.Timer
	finished chan struct{}
	running  sync.WaitGroup
}

// link is one socket.
type link struct {
	conn       *conn
	cancel     context.CancelFunc
	socket     net.Conn
	out, spare []byte
	writing    bool
	orderly    atomic.Bool // it was hung up, and the server was told
}

func newPortable(s *shard, peer netip.AddrPort) *portable {
	return &portable{shard: s, peer: peer.String(), links: make([]*link, len(s.conns)), timer: time.NewTimer(0)}
}

// drive shares the whole process's CPU time among the shards, since goroutines
// have no account of their own.
func (p *portable) drive(step stepFunc) (machine.Scheduled, error) {
	before := machine.ProcessCPU(os.Getpid())
	finished := make(chan struct{})
	p.mu.Lock()
	p.step, p.finished, p.wake = step, finished, 0
	p.timer.Reset(0)
	p.mu.Unlock()
	for {
		select {
		case <-finished:
			return machine.Scheduled{Ran: (machine.ProcessCPU(os.Getpid()) - before) / time.Duration(p.shard.plan.threads())}, nil
		case <-p.timer.C:
			p.mu.Lock()
			p.wake = 0
			p.advance()
			p.mu.Unlock()
		}
	}
}

// advance runs the step, with the lock held.
func (p *portable) advance() {
	if p.step == nil {
		return
	}
	wake, done := p.step(clock())
	if done {
		p.step = nil
		close(p.finished)
	} else if wake != p.wake {
		p.wake = wake
		p.timer.Reset(wake - clock())
	}
}

// deliver reports an event, unless the link was hung up, and then writes what
// the shard sent in return.
func (p *portable) deliver(l *link, event func()) (alive bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.links[l.conn.id] != l {
		return false
	}
	p.reading = l
	event()
	p.advance()
	p.reading = nil
	if !l.writing {
		p.write(l)
	}
	return true
}

func (p *portable) dial(c *conn) error {
	ctx, cancel := context.WithCancel(context.Background())
	l := &link{conn: c, cancel: cancel}
	p.links[c.id] = l
	p.running.Go(func() {
		err := p.serve(ctx, l)
		p.deliver(l, func() { p.shard.lost(c, err, clock()) })
	})
	return nil
}

func (p *portable) serve(ctx context.Context, l *link) error {
	network, _ := p.shard.plan.Peer()
	socket, err := (&net.Dialer{KeepAlive: -1}).DialContext(ctx, network, cmp.Or(p.shard.plan.Socket, p.peer))
	if err != nil {
		return err
	}
	defer socket.Close()
	tcp, isTCP := socket.(*net.TCPConn)
	if isTCP {
		_ = tcp.SetLinger(0) // failing only leaves a socket in TIME_WAIT
	}
	alive := p.deliver(l, func() {
		l.socket = socket
		p.shard.connected(l.conn, clock())
	})
	buffer := make([]byte, 2048)
	for alive && err == nil {
		var n int
		if n, err = socket.Read(buffer); n > 0 {
			now := clock()
			alive = p.deliver(l, func() { p.shard.received(l.conn, buffer[:n], now) })
		}
		if n == len(buffer) && n < readBuffer {
			buffer = make([]byte, 2*n)
		}
	}
	if isTCP && l.orderly.Load() { // whoever sends the first FIN is left with a port in TIME_WAIT, so the server gets its chance
		_, _ = io.Copy(io.Discard, socket)
		_ = tcp.CloseWrite()
	}
	return err
}

func (p *portable) send(c *conn, data []byte) error {
	l := p.links[c.id]
	l.out = append(l.out, data...)
	// A long write must not keep the link's own goroutine from reading.
	if !l.writing && (l != p.reading || len(l.out) > 4096) {
		l.writing = true
		p.running.Go(func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.write(l)
		})
	}
	return nil
}

// write empties a link's output. It releases the lock while it waits.
func (p *portable) write(l *link) {
	l.writing = true
	for len(l.out) > 0 {
		l.out, l.spare = l.spare[:0], l.out
		p.mu.Unlock()
		_, _ = l.socket.Write(l.spare) // the next read meets the same failure
		p.mu.Lock()
	}
	l.writing = false
}

func (p *portable) hangUp(c *conn, orderly bool) {
	l := p.links[c.id]
	if l == nil {
		return
	}
	p.links[c.id] = nil
	l.cancel()
	l.orderly.Store(orderly)
	deadline := time.Unix(1, 0)
	if orderly {
		deadline = time.Now().Add(closingMargin)
	}
	if l.socket != nil {
		_ = l.socket.SetDeadline(deadline) // wakes its goroutine, which closes it
	}
}

func (p *portable) close() {
	p.mu.Lock()
	p.shard.hangUpAll()
	p.mu.Unlock()
	p.running.Wait()
}
