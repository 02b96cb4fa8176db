package loadgen

import (
	"cmp"
	"errors"
	"io"
	"time"

	"routebench/internal/private"
	"routebench/internal/traffic"
)

var (
	errSurplus    = errors.New("more bytes than the answer declared")
	errUnfinished = errors.New("no end to the body")
)

// take removes a flight from its connection.
func (s *shard) take(c *conn, at int) flight {
	f := c.flights[at]
	c.flights = c.flights[:at+copy(c.flights[at:], c.flights[at+1:])]
	if at < c.written {
		c.written--
	}
	if f.stream != nil {
		s.streams, f.stream = append(s.streams, f.stream), nil
	}
	s.inFlight--
	return f
}

// answered ends a flight and judges its answer, which flaw, if not nil, makes wrong.
func (s *shard) answered(c *conn, at int, got *answer, flaw error, now instant) {
	f := s.take(c, at)
	s.keepAlive.survived = max(s.keepAlive.survived, c.idled)
	c.used, c.idleSince, c.idled = true, now, 0
	c.lane.served++
	if c.lane.served == 1 && !s.openLoop() {
		s.window.firstAnswer(now)
	}
	s.requestEnded(f.sent, now)
	if got.isStream() {
		got.events.End()
		s.noteStream(&f, got, now)
	}
	var draw traffic.Draw
	if f.run != nil || f.request.Want.Inspects() {
		draw = f.draw()
	}
	response := got.response(&f.request.Want, flaw)
	if len(response.Kept) > 0 {
		s.takeCookies(&f, &response, now)
	}
	failed := s.judge.Check(f.request.Request, &response, &draw)
	kind := s.tallyOf(&f).Judged(response.Status, failed)
	if failed != nil && !s.result.hasFault(kind) {
		s.result.Faults = append(s.result.Faults, NewFault(&s.judge, f.request.Request, f.request.index, &response, failed, draw.Run))
	}
	if failed != nil {
		s.fail(&f, kindOfResponse(kind, response.Status), s.belongs(&f), now)
	} else if f.request.Setup {
		s.setupEnded(&f, true, now)
	} else {
		s.right(&f, got, now)
	}
}

func (s *shard) right(f *flight, got *answer, now instant) {
	s.correct++
	s.tallyOf(f).BodyBytes += got.bodySize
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
	s.step.Answers += share
	s.bytes += share * float64(got.size)
	s.events += share * float64(got.events.Count)
	s.noteAnswer(now, f.sent)
	if s.belongs(f) {
		s.record(f, now-f.sent)
		s.recordTimings(f, got)
	}
	if f.run != nil {
		s.stepEnded(f, true, now)
	}
}

// belongs reports whether the latency of an answer is the window's. In a closed
// loop, one that was sent earlier would bring in what the lead-in is there to leave out.
func (s *shard) belongs(f *flight) bool {
	if s.openLoop() || f.run != nil {
		return !f.outside
	}
	return s.window.holds(f.sent)
}

// fail counts a request without a correct response. That has no finite latency, or a server could
// better its tail by failing its slowest requests.
func (s *shard) fail(f *flight, kind ErrorKind, inWindow bool, now instant) {
	if f.request.Setup {
		s.setupEnded(f, false, now)
		return
	}
	s.failed++
	if s.step.addErrors(kind, 1); inWindow {
		s.record(f, Never)
	}
	if f.run != nil {
		s.noteRefusal(f, kind, now)
		s.stepEnded(f, false, now)
	}
}

func (s *shard) record(f *flight, took time.Duration) {
	if f.request.tally > 0 {
		s.tallyOf(f).Latency.Record(coarse(took+f.queued), 1)
	}
	if f.extra {
		return
	}
	if s.recordLatency(took+f.queued, 1); !s.openLoop() {
		return
	}
	s.fromSend.Record(took, 1)
	if w := s.window; w.LateAfter > 0 && took+f.queued > w.LateAfter {
		s.late++
		if s.late > w.MostLate {
			s.result.TooLate = true
			w.cut(s.clock())
		}
	}
}

func (s *shard) recordLatency(latency time.Duration, count int64) {
	s.latency.Record(latency, count)
	if s.window.Steps > 0 {
		s.step.Latency.Record(coarse(latency), count)
	}
}

// broken counts a flight as a connection error.
func (s *shard) broken(c *conn, at int, err error, now instant) {
	f := s.take(c, at)
	if errors.Is(err, io.EOF) {
		err = errClosedEarly
	}
	if !s.result.hasFault(ConnectionError) {
		s.result.Faults = append(s.result.Faults, Fault{Kind: ConnectionError, Request: f.request.index, Got: private.Describe(err)})
	}
	s.tallyOf(&f).ConnectionError++
	s.requestEnded(f.sent, now)
	s.fail(&f, ConnectionErrors, s.belongs(&f), now)
}

func (s *shard) breakFirst(c *conn, flights int, err error, now instant) {
	for range flights {
		s.broken(c, 0, err, now)
	}
}

// abandon stops waiting for a flight, which has timed out unless the load is over. An answer that has
// already gone wrong is counted as that.
func (s *shard) abandon(c *conn, at int, now instant) {
	got := &c.reader.answer
	if st := c.flights[at].stream; st != nil {
		got = &st.answer
	}
	if got.differs {
		s.answered(c, at, got, errUnfinished, now)
		got.reset()
		return
	}
	f := s.take(c, at)
	c.lane.ignored = c.lane.ignored || c.lane.served == 0
	s.requestEnded(f.sent, now)
	if got.timedEvents > 0 && !s.over && s.isTimed(&f) {
		s.tallyOf(&f).Timings[EventGap].Record(Never, 1)
	}
	s.fail(&f, Timeouts, !f.outside || !s.openLoop(), now) // in a closed loop, one from before the window kept its connection from the window
	if s.over {
		s.tallyOf(&f).Unanswered++
	} else {
		s.tallyOf(&f).TimedOut++
	}
}

// abandonAll also hangs up, or the answers would be taken for those of later requests.
func (s *shard) abandonAll(c *conn, now instant) {
	for len(c.flights) > 0 {
		s.abandon(c, 0, now)
	}
	s.hangUp(c)
}
