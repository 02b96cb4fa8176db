package loadgen

import (
	"cmp"
	"errors"
	"time"
)

var (
	errSurplus    = errors.New("more bytes than the answer declared")
	errUnfinished = errors.New("no end to the body")
)

// answered takes the oldest flight off a connection and judges its answer,
// which flaw, if not nil, makes wrong.
func (s *shard) answered(c *conn, flaw error, now instant) {
	f, r := c.flights[0], &c.reader
	c.flights = c.flights[:copy(c.flights, c.flights[1:])]
	c.written--
	s.inFlight--
	c.served++
	if c.served == 1 && !s.openLoop() {
		s.window.firstAnswer(now)
	}
	s.window.requestEnded(now)
	switch {
	case r.status != f.request.Want.Status:
		s.result.WrongStatus++
		s.noteWrong(WrongStatus, f.request, r, flaw)
	case flaw != nil || !r.bodyIsRight(f.request):
		s.result.WrongBody++
		s.noteWrong(WrongBody, f.request, r, flaw)
	default:
		s.right(f, r.size, now)
	}
	r.reset()
}

func (s *shard) right(f flight, size int64, now instant) {
	s.result.Right++
	latency := now - f.sent
	fastest := min(cmp.Or(s.result.Fastest, latency), latency)
	s.result.Fastest = fastest
	var share float64
	if s.openLoop() {
		share = s.window.openShare(now, fastest)
	} else {
		share = s.window.closedShare(now, latency, fastest)
	}
	s.answers += share
	s.bytes += share * float64(size)
	s.noteAnswer(now, f.sent)
	if s.belongs(f, now) {
		s.record(f, now-f.sent)
	}
}

// belongs reports whether the latency of an answer is the window's. In a closed
// loop, one that was sent earlier would bring in what the lead-in is there to leave out.
func (s *shard) belongs(f flight, now instant) bool {
	if s.openLoop() {
		return now >= s.window.opens()
	}
	return f.sent >= s.window.opens() && f.sent < s.window.closes()
}

func (s *shard) record(f flight, took time.Duration) {
	s.latency.Record(took+f.queued, 1)
	if !s.openLoop() {
		return
	}
	s.fromSend.Record(took, 1)
	if w := s.window; w.LateAfter > 0 && took+f.queued > w.LateAfter {
		s.late++
		if s.late > w.MostLate {
			s.result.TooLate = true
			w.cut(clock())
		}
	}
}

func (s *shard) noteWrong(kind FaultKind, request *prepared, r *reader, flaw error) {
	if s.result.hasFault(kind) {
		return
	}
	got := r.describe(request)
	if r.status == 0 {
		got = flaw.Error()
	} else if flaw != nil {
		got = flaw.Error() + ": " + got
	}
	s.result.Faults = append(s.result.Faults, Fault{kind, request.index, r.status, got})
}

// broken counts a connection's flights as connection errors. Each has the latency
// of a timeout, or a server could better its tail by dropping the slowest requests.
func (s *shard) broken(c *conn, err error, now instant) {
	if !s.result.hasFault(ConnectionError) {
		s.result.Faults = append(s.result.Faults, Fault{Kind: ConnectionError, Request: c.flights[0].request.index, Got: err.Error()})
	}
	s.window.requestEnded(now)
	for _, f := range c.flights {
		if s.belongs(f, now) {
			s.record(f, max(now-f.sent, s.plan.Timeout))
		}
	}
	s.drop(c, &s.result.ConnectionError)
}

// abandon stops waiting for a connection's flights and adds them to count. An
// answer that has already gone wrong is counted as that.
func (s *shard) abandon(c *conn, count *int64, now instant) {
	if len(c.flights) > 0 && c.reader.differs {
		s.answered(c, errUnfinished, now)
	}
	c.ignored = c.ignored || len(c.flights) > 0 && c.served == 0
	s.window.requestEnded(now)
	for _, f := range c.flights {
		s.record(f, now-f.sent)
	}
	s.drop(c, count)
}

func (s *shard) drop(c *conn, count *int64) {
	*count += int64(len(c.flights))
	s.inFlight -= len(c.flights)
	c.flights, c.written = c.flights[:0], 0
}
