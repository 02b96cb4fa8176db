package loadgen

import (
	"strings"
	"time"

	"routebench/internal/traffic"
)

// flows is a shard's part in a plan with users. There, every request belongs to a run, which holds a
// connection only while one of its requests is in flight.
type flows struct {
	users        *users
	rota         rota
	waiting      timers[*flowRun] // for their next step
	spare        []*flowRun
	measured     []int // in this load, by request
	running      int
	settingUp    int
	sendsSetups  bool
	longestThink time.Duration
}

// flowRun is a traffic.Run on its way.
type flowRun struct {
	traffic.Run
	next     flight // as its next step will be
	first    int    // the place of its first step
	user     *user
	wasIdle  bool
	measured bool          // it started in the window
	took     time.Duration // its steps so far
}

func (fs *flows) newRun(u *user) (r *flowRun) {
	if last := len(fs.spare) - 1; last >= 0 {
		r, fs.spare = fs.spare[last], fs.spare[:last]
	} else {
		r = new(flowRun)
	}
	r.Reset()
	*r = flowRun{Run: r.Run, next: flight{run: r, outside: true}, user: u}
	return r
}

// advanceFlows fills the free slots. Steps come before new flows, so that an overload waits in the schedule, where it takes no memory.
func (s *shard) advanceFlows() (wake instant) {
	fs := s.flows
	var unflushed *lane // a connection's requests leave in one packet
	now := s.clock()
	for budget := s.free.count; budget > 0; { // slots that failures free on the way wait for the next call
		if s.sendSetup(now, now) {
			budget--
		} else if fs.waiting.next() <= now {
			l := s.sendStep(now)
			if budget--; unflushed != l && unflushed != nil {
				s.flush(unflushed.conn, now)
			}
			unflushed = l
			if s.plan.depth() == 1 {
				s.flush(l.conn, now)
				unflushed, now = nil, s.clock()
			}
		} else if due := s.nextStart(now); due <= now {
			s.startFlow(due)
		} else {
			break
		}
	}
	if unflushed != nil {
		s.flush(unflushed.conn, now)
	}
	if s.free.count == 0 {
		return never
	}
	return min(fs.waiting.next(), s.nextStart(now))
}

// nextStart is when the next flow is due. A closed loop keeps one going for each slot, whether it thinks or not.
func (s *shard) nextStart(now instant) instant {
	w, running, slots := s.window, s.flows.running, len(s.free.slots)
	switch due := w.start + s.arrivals.next; {
	case s.openLoop() && due < w.closes() && now < s.backlogEnds():
		return due
	case s.openLoop() || running >= slots || now >= w.closes()+w.leadOut():
		return never
	}
	return max(now, w.start+min(w.Stagger, w.Settle)/time.Duration(slots)*time.Duration(running))
}

func (s *shard) startFlow(due instant) {
	fs := s.flows
	u, wasIdle := fs.rota.take()
	r := fs.newRun(u)
	s.picker.pick(&r.next, s.arrivals.random)
	r.first, r.wasIdle, r.measured = r.next.request.index, wasIdle, s.window.holds(due)
	if s.openLoop() {
		s.arrivals.advance()
		s.noteOverRate(due, -s.picker.steps)
	}
	fs.running++
	s.flowTallyOf(r).Sent++
	fs.waiting.push(due+r.next.request.Think, r)
}

// sendStep leaves the flushing to its caller.
func (s *shard) sendStep(now instant) *lane {
	due, r := s.flows.waiting.pop()
	s.lastSent = now
	if !s.openLoop() {
		l := s.free.pop().lane
		s.enqueue(l, now, r).outside = !s.measuresStep(r, now)
		return l
	}
	s.noteOverRate(due, 1)
	l, f := s.enqueueDue(due, now, r)
	f.outside = !s.measuresStep(r, due)
	return l
}

// measuresStep is true of the steps in the window. Where flows outlast the lead-in, the window has too few of
// their later steps, and those that follow it make up the number. Otherwise a slow step would hide the next.
func (s *shard) measuresStep(r *flowRun, at instant) bool {
	step := r.next.request
	measured := s.window.holds(at) || r.measured && s.flows.measured[step.index] < s.flows.measured[r.first]
	if measured {
		s.flows.measured[step.index]++
	}
	return measured
}

// startOrResume is for priming, which sends on the connections that it chooses. Flows that think are not primed.
func (s *shard) startOrResume(now instant) *flowRun {
	if s.flows == nil {
		return nil
	}
	if s.flows.waiting.next() > now {
		s.startFlow(now)
	}
	_, r := s.flows.waiting.pop()
	return r
}

func (s *shard) noteOverRate(due instant, requests float64) {
	if s.window.holds(due) {
		s.result.OverRate += requests
		s.step.OverRate += requests
	}
}

// flowTallyOf is that of the requests which stand alone, for one of those.
func (s *shard) flowTallyOf(r *flowRun) *Tally { return &s.flowTallies[r.next.request.flowTally] }

// stepEnded takes a run on after one of its requests.
func (s *shard) stepEnded(f *flight, correct bool, now instant) {
	fs, r := s.flows, f.run
	r.took += now - f.sent + f.queued
	switch next := f.request.next; {
	case correct && next != nil:
		r.next.request = next
		fs.waiting.push(now+next.Think, r)
		return
	case correct:
		s.flowTallyOf(r).Right++
	case s.over:
		s.flowTallyOf(r).Unanswered++
	default:
		r.took = Never
	}
	if r.measured && f.request.Flow != "" && !f.extra && (correct || !s.over) {
		s.flowTallyOf(r).Latency.Record(coarse(r.took), 1)
	}
	fs.end(r)
}

func (fs *flows) end(r *flowRun) {
	if len(r.Cookies) > 0 {
		fs.users.update(r.user, func(session *traffic.Session) *traffic.Session { return session.WithCookies(&r.Run) })
	}
	if r.wasIdle {
		fs.rota.idle = append(fs.rota.idle, r.user)
	}
	fs.running, fs.spare = fs.running-1, append(fs.spare, r)
}

// abandonFlows counts those that the end of a load has left between two steps.
func (s *shard) abandonFlows() {
	for fs := s.flows; fs != nil && len(fs.waiting) > 0; {
		_, r := fs.waiting.pop()
		s.flowTallyOf(r).Unanswered++
		fs.end(r)
	}
}

// takeCookies comes before the response is judged, since a browser takes those of any.
func (s *shard) takeCookies(f *flight, got *traffic.Response, now instant) {
	for header := range got.Values(traffic.SetCookie) {
		draw := f.draw()
		s.scratch = f.request.template.target.Append(s.scratch[:0], &draw)
		f.run.TakeCookie(strings.Clone(header), string(s.scratch), s.flows.users.origin.Add(now))
	}
}
