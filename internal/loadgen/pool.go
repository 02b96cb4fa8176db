package loadgen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync/atomic"

	"routebench/internal/private"

	"golang.org/x/sync/errgroup"
)

// ErrUnreachable means that not one connection could be opened.
var ErrUnreachable = errors.New("cannot connect")

// Pool is a plan's connections, which stay open from one load to the next.
type Pool interface {
	// Load follows a schedule. What the server does wrong is in the result, not an error.
	Load(ctx context.Context, schedule Schedule) (*Result, error)
	Close()
}

// Watchable is a pool that can be asked while a load goes on.
type Watchable interface {
	// Latest is the last step that has ended, whose Length is 0 before there is one, and the errors of all steps.
	Latest() (step Step, errors int64)
}

// Connect opens the plan's connections, and sends nothing.
func Connect(ctx context.Context, plan Plan) (Pool, error) {
	if err := plan.Validate(); err != nil {
		return nil, err
	}
	plan.Generator = cmp.Or(plan.Generator, Default())
	if plan.Generator == Wrk {
		return wrk{&plan}, FindWrk()
	}
	p := &pool{plan: plan, clock: clock}
	if err := p.connect(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// pool is the built-in generator.
type pool struct {
	plan   Plan
	clock  func() instant
	users  *users
	shards []*shard
}

func (p *pool) connect(ctx context.Context) error {
	plan := &p.plan
	peer, err := resolve(ctx, plan)
	if err != nil {
		return fmt.Errorf("%w to %s: %w", ErrUnreachable, plan.Address, err)
	}
	requests := plan.prepare()
	p.users = newUsers(plan, p.clock())
	for i := range plan.threads() {
		s := newShard(plan, requests, p.users, i)
		if plan.Generator == Portable {
			s.transport = newPortable(s, peer)
		} else if s.transport, err = newEpoll(s, peer, i); err != nil {
			return err
		}
		p.shards = append(p.shards, s)
	}
	return p.open(ctx)
}

// open dials the connections of every shard.
func (p *pool) open(ctx context.Context) error {
	var connected atomic.Bool
	var reason error
	err := p.drive(ctx, func(s *shard, now instant) (instant, bool) {
		wake, done := s.connect(now)
		if s.ramp.opened > 0 {
			connected.Store(true)
		} else if s == p.shards[0] {
			reason = s.ramp.err
		}
		return wake, done
	})
	if err == nil && !connected.Load() {
		err = fmt.Errorf("%w to %s: %w", ErrUnreachable, p.plan.Address, private.Error(cmp.Or(reason, os.ErrDeadlineExceeded)))
	}
	return err
}

func (p *pool) Load(ctx context.Context, schedule Schedule) (*Result, error) {
	if err := schedule.Validate(p.plan.Generator); err != nil {
		return nil, err
	}
	if schedule.SetUp {
		return p.setUp(ctx)
	}
	if p.plan.Generator == Portable {
		defer Confine(p.plan.CPUs)()
	}
	release := func() {}
	if schedule.Window <= p.plan.longestUncollected() {
		release = holdCollector()
	}
	if schedule.At != 0 && p.clock() > schedule.At+schedule.Settle/10 {
		release()
		return nil, ErrMissedStart
	}
	endsIfCancelled := schedule.EndIfCancelled && ctx.Err() == nil
	primedFor := p.prime(ctx, &schedule)
	w := newWindow(cmp.Or(schedule.At, p.clock()), &schedule, p.plan.ownConnections())
	if endsIfCancelled {
		defer context.AfterFunc(ctx, func() { w.interrupt(p.clock()) })()
		ctx = context.WithoutCancel(ctx)
	}
	err := p.drive(ctx, func(s *shard, now instant) (instant, bool) {
		if s.window != w {
			s.beginLoad(w, now)
			return now, false // first learn of connections that were closed meanwhile
		}
		return s.load(now)
	})
	release() // before the results are allocated, which is what starts a collection
	if err != nil {
		return nil, err
	}
	var total Result
	for _, s := range p.shards {
		total.Merge(s.outcome())
	}
	total.Active += primedFor
	total.Sessions = p.users.takeChanged()
	return &total, nil
}

func (p *pool) Latest() (all Step, errors int64) {
	for _, s := range p.shards {
		if step := s.latest.Load(); step != nil {
			all.Merge(step)
			errors += s.stepErrors.Load()
		}
	}
	return all, errors
}

func (p *pool) Close() {
	for _, s := range p.shards {
		s.transport.close()
	}
}

// drive runs a step on every shard until all are done, or ctx ends.
func (p *pool) drive(ctx context.Context, step func(*shard, instant) (instant, bool)) error {
	var group errgroup.Group
	for _, s := range p.shards {
		group.Go(func() (err error) {
			s.usage, err = s.transport.drive(func(now instant) (instant, bool) {
				wake, done := step(s, now)
				return wake, done || ctx.Err() != nil
			})
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// resolve picks the address for the whole run. Of a name's several addresses,
// such as those of localhost, that is the one that answers.
func resolve(ctx context.Context, plan *Plan) (netip.AddrPort, error) {
	if peer, err := netip.ParseAddrPort(plan.Address); err == nil || plan.Socket != "" {
		return peer, nil
	}
	dialer := net.Dialer{Timeout: plan.Timeout}
	probe, err := dialer.DialContext(ctx, "tcp", plan.Address)
	if err != nil {
		return netip.AddrPort{}, err
	}
	defer probe.Close()
	return netip.ParseAddrPort(probe.RemoteAddr().String())
}
