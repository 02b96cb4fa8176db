package loadgen

import "time"

// Timing is a part of a request's time.
type Timing int

// The timings. The first two count from the moment at which the request was due, as its latency does.
const (
	FirstByte Timing = iota
	FirstEvent
	EventGap
	timings
)

const (
	// LongestStream is how long a stream may go on sending, unless the timeout is longer.
	LongestStream = 5 * time.Minute
	// timedDials are the first of a shard, which it makes one at a time. The others wait for each other.
	timedDials = 5
)

// Openings are the times that it took to open connections, in any phase.
type Openings struct{ Connect, Handshake Histogram }

func (o *Openings) addOpenings(other *Openings) {
	o.Connect.Merge(other.Connect)
	o.Handshake.Merge(other.Handshake)
}

// noteOpening ends one part of opening a connection, and starts the next.
func (s *shard) noteOpening(c *conn, part *Histogram, now instant) {
	if s.plan.Timed && c.timedFrom != never {
		part.Record(coarse(now-c.timedFrom), 1)
		c.timedFrom = now
	}
}

func (s *shard) isTimed(f *flight) bool {
	return s.plan.Timed && !f.extra && !f.request.Setup && s.belongs(f)
}

// noteStream follows each arrival of a response that is a stream.
func (s *shard) noteStream(f *flight, got *answer, now instant) {
	f.heard, s.lastStreamed = now, now
	for ; got.timedEvents < got.events.Count; got.timedEvents++ {
		if got.timedEvents == 0 {
			got.firstEvent = now
		} else if s.isTimed(f) {
			s.tallyOf(f).Timings[EventGap].Record(coarse(now-got.lastEvent), 1)
		}
		got.lastEvent = now
	}
}

// recordTimings is for a correct response.
func (s *shard) recordTimings(f *flight, got *answer) {
	if !s.isTimed(f) {
		return
	}
	timings, due := &s.tallyOf(f).Timings, f.sent-f.queued
	timings[FirstByte].Record(coarse(got.firstByte-due), 1)
	if got.events.Count > 0 {
		timings[FirstEvent].Record(coarse(got.firstEvent-due), 1)
	}
}

// overdue counts from a stream's last bytes.
func (s *shard) overdue(f *flight, now instant) bool {
	timeout := s.plan.Timeout
	if f.request.Setup {
		timeout = max(timeout, setupTimeout)
	}
	return now-max(f.sent, f.heard) >= timeout || now-f.sent >= max(timeout, LongestStream)
}
