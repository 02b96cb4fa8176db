package loadgen

import (
	"context"
	"time"

	"routebench/internal/machine"
)

// Network stands in for the sockets and the clock of one pool, as a simulation does.
// Connections are known by small numbers, which are used again after HangUp.
type Network interface {
	// Now may be called from any goroutine.
	Now() time.Duration
	// Drive calls step at once, after events, and at the time that step last asked for, until step is
	// done. Events are reported only during Drive, one at a time, and never after HangUp.
	Drive(step func(now time.Duration) (wake time.Duration, done bool), events Events)
	Dial(conn int)
	// Send must not keep data.
	Send(conn int, data []byte)
	HangUp(conn int)
}

// Events is how a Network reports what happens to connections.
type Events interface {
	Connected(conn int)
	Received(conn int, data []byte)
	// Lost reports a failed dial or the end of a connection; io.EOF is an orderly end.
	Lost(conn int, err error)
}

// ConnectOver is Connect on another network. It uses one shard, whatever the plan's generator and
// threads, so that the order of events is the network's alone.
func ConnectOver(ctx context.Context, plan Plan, network Network) (Pool, error) {
	plan.Generator, plan.CPUs, plan.Threads = Portable, nil, 1
	if err := plan.Validate(); err != nil {
		return nil, err
	}
	p := &pool{plan: plan, clock: network.Now}
	p.users = newUsers(&p.plan, p.clock())
	s := newShard(&p.plan, p.plan.prepare(), p.users, 0)
	s.clock, s.transport, p.shards = network.Now, overNetwork{s, network}, []*shard{s}
	if err := p.open(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// overNetwork is a Network as a transport, and the shard as its Events.
type overNetwork struct {
	shard   *shard
	network Network
}

func (o overNetwork) drive(step stepFunc) (machine.Scheduled, error) {
	o.network.Drive(step, o)
	return machine.Scheduled{}, nil
}

func (o overNetwork) dial(c *conn) error {
	o.network.Dial(c.id)
	return nil
}

func (o overNetwork) send(c *conn, data []byte) error {
	o.network.Send(c.id, data)
	return nil
}

func (o overNetwork) hangUp(c *conn, _ bool) { o.network.HangUp(c.id) }

func (o overNetwork) close() { o.shard.hangUpAll() }

func (o overNetwork) Connected(conn int) { o.shard.connected(&o.shard.conns[conn], o.network.Now()) }

func (o overNetwork) Received(conn int, data []byte) {
	o.shard.received(&o.shard.conns[conn], data, o.network.Now())
}

func (o overNetwork) Lost(conn int, err error) {
	o.shard.lost(&o.shard.conns[conn], err, o.network.Now())
}
