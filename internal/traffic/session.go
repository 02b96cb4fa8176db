package traffic

import (
	"math/rand/v2"
	"slices"
	"time"
)

// Session is what one user keeps on one server. Its methods return altered copies, so that threads can share one.
type Session struct {
	User    int      // from 0; also its row of data
	Seed    uint64   // of the random values that it keeps
	Values  []string // that its setups captured, by their Slot
	Cookies Jar

	Due      []time.Time // when each setup is next sent; zero until it has succeeded once
	SetUpAt  time.Time   // when the last setup ended
	RepeatAt time.Time   // the Due of the setups that a 401 asked for
	Backoff  time.Duration
}

const leastBackoff, mostBackoff = time.Second, time.Minute

// forever keeps a time within the range of a Duration from now.
const forever = 50 * 365 * 24 * time.Hour

// NewSessions have sent nothing yet.
func NewSessions(users int, requests []Request) []Session {
	sessions := make([]Session, users)
	for i := range sessions {
		sessions[i] = Session{User: i, Seed: rand.Uint64(), Due: make([]time.Time, len(requests)-FirstSetup(requests))}
	}
	return sessions
}

// Ready reports whether every setup has succeeded once.
func (s *Session) Ready() bool { return !slices.ContainsFunc(s.Due, time.Time.IsZero) }

// NextSetup counts from the first setup. It is -1 where there are none.
func (s *Session) NextSetup() (setup int, due time.Time) {
	setup = -1
	for i, at := range s.Due {
		if setup < 0 || at.Before(due) {
			setup, due = i, at
		}
	}
	return setup, due
}

// IsDue reports whether some setup is to be sent.
func (s *Session) IsDue(now time.Time) bool {
	setup, due := s.NextSetup()
	return setup >= 0 && !due.After(now)
}

// WithCookies takes over those of a run that has ended.
func (s Session) WithCookies(run *Run) *Session {
	s.Cookies = s.Cookies.with(run.Cookies)
	return &s
}

// AfterSetup keeps what a setup captured. After a failure the user goes on with the values that it has.
func (s Session) AfterSetup(setup int, request *Request, run *Run, succeeded bool, sent, now time.Time) *Session {
	s.Due, s.Values, s.SetUpAt = slices.Clone(s.Due), slices.Clone(s.Values), now
	switch due := &s.Due[setup]; {
	case !succeeded && due.IsZero():
	case request.Refresh == 0:
		*due = now.Add(forever)
	case succeeded:
		*due = sent.Add(request.Refresh)
	default:
		*due = now.Add(min(request.Refresh, max(request.Refresh/10, leastBackoff)))
	}
	for _, capture := range request.Want.Captures {
		if succeeded {
			s.Values = append(s.Values, make([]string, max(capture.Slot+1-len(s.Values), 0))...)
			s.Values[capture.Slot] = string(run.Values[capture.Slot])
		}
	}
	for i := range run.Cookies {
		run.Cookies[i].Edition = s.Cookies.editionOf(&run.Cookies[i]) + 1
	}
	return s.WithCookies(run)
}

// AfterUnauthorized has every setup sent again. It is nil where that is under way, or has
// happened since the request was sent. While new sessions are refused at once, the waits between them double.
func (s Session) AfterUnauthorized(sent, now time.Time) *Session {
	if len(s.Due) == 0 || sent.Before(s.SetUpAt) || slices.ContainsFunc(s.Due, s.RepeatAt.Equal) {
		return nil
	}
	if s.RepeatAt = s.SetUpAt.Add(s.Backoff); s.RepeatAt.After(now) {
		s.Backoff = min(2*s.Backoff, mostBackoff)
	} else {
		s.RepeatAt, s.Backoff = now, leastBackoff
	}
	s.Due = slices.Clone(s.Due)
	for i, due := range s.Due {
		if due.After(s.RepeatAt) { // a refresh is not put off
			s.Due[i] = s.RepeatAt
		}
	}
	return &s
}
