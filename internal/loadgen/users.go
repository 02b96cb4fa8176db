package loadgen

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"routebench/internal/traffic"
)

// users are those of one pool. Its shards share them, and the first shard sends their setups.
type users struct {
	all    []user
	origin time.Time // what the clock of the plan's maker read when ours read 0

	mutex   sync.Mutex
	changed []*user
	setups  timers[*user] // may hold a user several times, and at times that no longer count
	nextDue atomic.Int64  // the first of those
}

type user struct {
	session            atomic.Pointer[traffic.Session]
	changed, settingUp bool // guarded by the mutex
}

// newUsers is nil for a plan that needs none.
func newUsers(plan *Plan, now instant) *users {
	sessions := slices.Clone(plan.Sessions)
	if sessions == nil && traffic.NeedsSessions(plan.Requests) {
		sessions = traffic.NewSessions(1, plan.Requests)
	} else if sessions == nil {
		return nil
	}
	us := &users{all: make([]user, len(sessions)), origin: plan.Now.Add(-now)}
	if plan.Now.IsZero() {
		us.origin = epoch
	}
	us.nextDue.Store(int64(never))
	for i := range sessions {
		if us.all[i].session.Store(&sessions[i]); sessions[i].Ready() {
			us.schedule(&us.all[i])
		}
	}
	return us
}

// schedule has users who have never been set up come first, in their order.
func (us *users) schedule(u *user) {
	session := u.session.Load()
	switch setup, due := session.NextSetup(); {
	case setup < 0:
	case due.IsZero():
		us.setups.push(instant(session.User)-never, u)
	default:
		us.setups.push(due.Sub(us.origin), u)
	}
	us.nextDue.Store(int64(us.setups.next()))
}

// scheduleAll comes between loads, and gives each user that is not ready one try at its setups.
func (us *users) scheduleAll() {
	us.setups = us.setups[:0]
	for i := range us.all {
		us.schedule(&us.all[i])
	}
}

// takeDue is nil where no setup was due by then. The user is not given out again before its setupEnded.
func (us *users) takeDue(by instant) (u *user, setup int) {
	if instant(us.nextDue.Load()) > by {
		return nil, 0
	}
	us.mutex.Lock()
	defer us.mutex.Unlock()
	defer func() { us.nextDue.Store(int64(us.setups.next())) }()
	for us.setups.next() <= by {
		_, u = us.setups.pop()
		if session := u.session.Load(); !u.settingUp && session.IsDue(us.origin.Add(by)) {
			u.settingUp = true
			setup, _ = session.NextSetup()
			return u, setup
		}
	}
	return nil, 0
}

// update replaces a user's session, unless change gives nil.
func (us *users) update(u *user, change func(*traffic.Session) *traffic.Session) {
	us.mutex.Lock()
	defer us.mutex.Unlock()
	before := u.session.Load()
	after := change(before)
	if after == nil {
		return
	}
	if u.session.Store(after); !u.changed {
		u.changed, us.changed = true, append(us.changed, u)
	}
	if !slices.Equal(before.Due, after.Due) {
		us.schedule(u)
	}
}

// takeChanged comes between loads.
func (us *users) takeChanged() (sessions []traffic.Session) {
	if us == nil {
		return nil
	}
	for _, u := range us.changed {
		u.changed, sessions = false, append(sessions, *u.session.Load())
	}
	us.changed = us.changed[:0]
	return sessions
}

// rota is the users for whom one shard starts flows. It gives out one who has no flow in progress, while there is any.
type rota struct {
	all, idle []*user
	next      int
}

func (us *users) rotaOf(shard, shards int) (r rota) {
	for i := shard % len(us.all); i < len(us.all); i += shards {
		r.all = append(r.all, &us.all[i])
	}
	first := rand.IntN(len(r.all)) // or short loads would never get to the last
	r.idle = slices.Concat(r.all[first:], r.all[:first])
	return r
}

// take gives a user who is to be given back if wasIdle.
func (r *rota) take() (u *user, wasIdle bool) {
	if len(r.idle) > 0 && len(r.all) > 1 {
		u, r.idle = r.idle[0], r.idle[1:]
		return u, true
	}
	r.next = (r.next + 1) % len(r.all)
	return r.all[r.next], false
}
