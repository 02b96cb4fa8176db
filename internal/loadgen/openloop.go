package loadgen

import (
	"cmp"
	"math"
)

// dispatch sends the requests that are due while slots are free, and returns
// when the next is due. A backlog is only a position in the schedule, so it
// takes no memory.
//
// The wait for a slot is the server's doing and counts as latency. Any further
// wait is the generator's own, from a late timer or a busy thread, and is
// recorded as lag instead. So is a backlog's wait up to the end of a lapse.
func (s *shard) dispatch() (due instant) {
	// Slots that failures free on the way wait for the next call, so this ends.
	for budget := s.free.count; ; budget-- {
		now := s.clock()
		due = s.window.start + s.arrivals.next
		if due > now || due >= s.window.closes() || budget == 0 {
			return due
		}
		l, _ := s.enqueueDue(due, now, nil)
		s.arrivals.advance()
		s.lastSent = now
		s.flush(l.conn, now)
	}
}

func (s *shard) enqueueDue(due, now instant, r *flowRun) (*lane, *flight) {
	free := s.nextFree()
	possible := max(due, free.since)
	if now >= s.window.opens() {
		s.lag.Record(now-possible, 1)
	}
	f := s.enqueue(free.lane, now, r)
	f.queued, f.outside = max(possible-max(due, s.lapsedUntil), 0), !s.window.holds(due)
	return free.lane, f
}

// nextFree uses every connection in turn, unless the rate is so low that each
// would be idle for over half a second. A server closes those, and every request would
// then pay for a handshake, or meet the closing. So a few are kept busy instead.
func (s *shard) nextFree() slot {
	if s.usesFewConnections(s.window.Schedule) {
		return s.free.popNewest()
	}
	return s.free.pop()
}

// recordUnsent counts the backlog, which the names share by their weights.
func (s *shard) recordUnsent() {
	unsent := int64(math.Round(s.picker.steps * float64(s.arrivals.backlog(s.window.closes()-s.window.start))))
	if unsent == 0 {
		return
	}
	s.recordLatency(Never, unsent)
	s.step.Errors += unsent
	var total, sum float64
	for i := range s.firstSetup {
		total += cmp.Or(s.requests[i].Weight, 1)
	}
	var given int64
	for i := range s.firstSetup {
		sum += cmp.Or(s.requests[i].Weight, 1)
		tally, own := &s.tallies[s.requests[i].tally], int64(math.Round(sum/total*float64(unsent)))-given
		tally.Unsent, given = tally.Unsent+own, given+own
		tally.Latency.Record(Never, own)
		if request := &s.requests[i]; request.Flow != "" && request.next == nil {
			s.flowTallies[request.flowTally].Latency.Record(Never, own)
		}
	}
}
