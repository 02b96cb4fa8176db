package loadgen

import (
	"context"
	"math"
	"math/rand/v2"
	"net/http"
	"time"

	"routebench/internal/traffic"
)

const (
	// A login may hash a password for a good part of a second. So few go out at a time, and each may take long.
	setupsAtOnce = 8
	setupTimeout = 10 * time.Second
)

// setUp sends the setups that are due, and nothing else. It leaves a user whose first setups fail, and gives up where most do.
func (p *pool) setUp(ctx context.Context) (*Result, error) {
	if p.users == nil {
		return &Result{}, nil
	}
	began := p.clock()
	w := newWindow(began, &Schedule{Settle: never / 2}, math.MaxInt32)
	p.users.scheduleAll()
	s := p.shards[0]
	_, err := s.transport.drive(func(now instant) (instant, bool) {
		if s.window != w {
			s.begin(w, now)
			return now, false // first learn of connections that were closed meanwhile
		}
		if now >= s.nextSweep {
			s.sweep(now)
		}
		hopeless := s.failedSetups > setupsAtOnce+s.correctSetups
		for budget := s.free.count; budget > 0 && !hopeless && ctx.Err() == nil; budget-- {
			if !s.sendSetup(began, now) {
				break
			}
		}
		done := s.inFlight == 0 && (hopeless || instant(p.users.nextDue.Load()) > began) || ctx.Err() != nil
		if done {
			s.finish(now)
		}
		return s.nextSweep, done
	})
	var total Result
	total.AddCounts(&s.result)
	total.Sessions = p.users.takeChanged()
	return &total, err
}

// sendSetup needs a free slot. It is false where none was due by that time.
func (s *shard) sendSetup(dueBy, now instant) bool {
	fs := s.flows
	if !fs.sendsSetups || fs.settingUp == setupsAtOnce || now >= s.window.closes() && fs.running == 0 {
		return false
	}
	u, setup := fs.users.takeDue(dueBy)
	if u == nil {
		return false
	}
	r, l := fs.newRun(u), s.nextFree().lane
	r.next.request, r.next.seed = &s.requests[s.firstSetup+setup], rand.Uint64()
	fs.settingUp++
	s.enqueue(l, now, r)
	s.flush(l.conn, now)
	return true
}

func (s *shard) setupEnded(f *flight, correct bool, now instant) {
	fs, r := s.flows, f.run
	fs.users.update(r.user, func(session *traffic.Session) *traffic.Session {
		r.user.settingUp = false
		return session.AfterSetup(f.request.index-s.firstSetup, f.request.Request, &r.Run, correct, fs.users.origin.Add(f.sent), fs.users.origin.Add(now))
	})
	if correct {
		s.correctSetups++
	} else {
		s.failedSetups++
	}
	fs.settingUp, fs.spare = fs.settingUp-1, append(fs.spare, r)
}

// noteRefusal takes an unexpected 401 for the end of the user's session.
func (s *shard) noteRefusal(f *flight, kind ErrorKind, now instant) {
	if us := s.flows.users; kind == http.StatusUnauthorized {
		us.update(f.run.user, func(session *traffic.Session) *traffic.Session {
			return session.AfterUnauthorized(us.origin.Add(f.sent), us.origin.Add(now))
		})
	}
}
