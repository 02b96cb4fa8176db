package loadgen

import "slices"

// refill sends a request for every free slot.
func (s *shard) refill() {
	for budget := s.free.count; budget > 0; budget-- {
		now := s.clock()
		if s.free.peek().since > now {
			return
		}
		l := s.free.pop().lane
		if now < s.window.closes()+s.window.leadOut() || s.outstays(l, now) {
			s.enqueue(l, now, nil)
			s.lastSent = now
		} else if s.yielding && len(l.conn.flights) == 0 {
			s.hangUp(l.conn)
		}
		if budget == 1 || s.free.peek().lane != l { // a connection's requests leave in one packet
			s.flush(l.conn, now)
		}
	}
}

// outstays reports whether a connection goes on after the window. Those that
// the server favours do, until the others have had an answer or timed out, so
// that a short window can tell a long queue from one that never moves.
func (s *shard) outstays(l *lane, now instant) bool {
	return l.served > 1 && s.window.unserved.Load() > 0 && now < s.window.start+s.plan.Timeout+2*s.sweepInterval()
}

// yieldIfStuck closes the idle connections once the drain has stopped moving.
// A server may hold a thread for each, which under load would have been at work,
// and the last requests would then wait for no reason but the window's end.
func (s *shard) yieldIfStuck(now instant) {
	stuck := s.correct == s.rightAtSweep && s.correct > 0 && s.inFlight > 0 && s.lastStreamed == 0
	s.rightAtSweep = s.correct
	if !stuck || s.yielding || now < max(s.window.closes(), s.lastSent)+s.result.Fastest*3/2 {
		return
	}
	// Where the server has taken up every connection that waits, a short silence is more likely a pause.
	if now-s.lastAnswer < LeastSilence && !slices.ContainsFunc(s.lanes, func(l lane) bool { return !l.conn.used && len(l.conn.flights) > 0 }) {
		return
	}
	s.yielding = true
	for i := range s.conns {
		if c := &s.conns[i]; len(c.flights) == 0 {
			s.hangUp(c)
		}
	}
}
