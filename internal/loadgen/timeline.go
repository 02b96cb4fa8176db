package loadgen

import (
	"slices"
	"time"
)

const (
	// LeastSilence is the shortest wait for any answer that is noted.
	LeastSilence = 50 * time.Millisecond
	// A generator that is this late has lapsed, and one as late as stoppedAfter was
	// stopped. No scheduler or CPU quota keeps a thread waiting for that long.
	leastLapse   = 20 * time.Millisecond
	stoppedAfter = 300 * time.Millisecond
	// busyPerSlot allows for the time that sending a burst of requests takes.
	busyPerSlot = 50 * time.Microsecond
	// mostSpans of each kind are kept, so that memory stays flat.
	mostSpans = 1000
)

// noteLapse is called with how the generator kept its last appointment. Time that
// it lost is not held against the server.
func (s *shard) noteLapse(now instant) {
	late := now - s.wake - min(time.Duration(len(s.free.slots))*busyPerSlot, time.Second)
	if late < leastLapse {
		return
	}
	s.result.Lapses = s.withSpan(s.result.Lapses, s.wake, now)
	s.lapsedUntil = now
	if late < stoppedAfter {
		return
	}
	s.result.Stopped = true
	s.stoppedFor += now - s.wake
	for i := range s.conns {
		for j := range s.conns[i].flights {
			f := &s.conns[i].flights[j]
			f.sent, f.heard = min(f.sent+now-s.wake, now), min(f.heard+now-s.wake, now)
		}
	}
	if s.window.EndIfStopped {
		s.window.cut(s.wake)
	}
}

// noteAnswer ends a silence: a time in which requests were due an answer, and no shard got one.
func (s *shard) noteAnswer(now, sent instant) {
	s.lastAnswer = now
	w := s.window
	heard := w.heard.Load()
	// Writing it for every answer would have the shards fight over it.
	if now-instant(heard) < time.Millisecond || !w.heard.CompareAndSwap(heard, int64(now)) {
		return
	}
	if now-instant(heard) < LeastSilence {
		return
	}
	// While every request is younger than the fastest answer, none is due.
	for i := range s.conns {
		if waiting := s.conns[i].flights; len(waiting) > 0 {
			sent = min(sent, waiting[0].sent)
		}
	}
	since := max(instant(heard), sent+s.result.Fastest)
	if now-since >= LeastSilence && since < w.closes() {
		s.result.Silences = s.withSpan(s.result.Silences, since, now)
	}
}

func (s *shard) withSpan(spans []Span, from, to instant) []Span {
	opens := s.window.opens()
	if len(spans) == mostSpans || to <= opens {
		return spans
	}
	return append(spans, Span{from - opens, to - opens})
}

// stepEnds is when the step in hand is over. The last one lasts until the last answer.
func (s *shard) stepEnds() instant {
	next := len(s.result.Steps) + 1
	if next >= s.window.Steps {
		return never
	}
	return s.stepBegins(next)
}

func (s *shard) stepBegins(step int) instant {
	return s.window.opens() + s.window.Window/time.Duration(s.window.Steps)*time.Duration(step)
}

func (s *shard) endStep(at instant) {
	ended := s.step
	ended.Length, ended.Latency = max(at-s.stepBegins(len(s.result.Steps)), 1), slices.Clone(ended.Latency)
	s.result.Steps, s.step = append(s.result.Steps, ended), Step{Latency: s.step.Latency[:0]}
	s.stepErrors.Add(ended.Errors)
	s.latest.Store(&ended)
}

// GiveUpAfter is how long nearly every request must have failed before a load ends early.
const GiveUpAfter = 10 * time.Second

// failing is the stretch in which nearly every request has failed, with the counts at its start.
type failing struct {
	since           instant
	correct, failed int64
}

func (s *shard) giveUpIfFailing(now instant) {
	const nearlyAll = 20 // failures for each correct response
	correct, failed := s.correct-s.failing.correct, s.failed-s.failing.failed
	switch w := s.window; {
	case failed == 0 || nearlyAll*correct > failed:
		s.failing = failing{now, s.correct, s.failed}
	case now-s.failing.since >= GiveUpAfter && now < w.closes() && s.failed*int64(s.plan.shards()) > w.MayFail:
		s.result.GaveUp = true
		w.cut(now)
	}
}
