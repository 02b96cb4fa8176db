package loadgen

import (
	"errors"
	"time"
)

// ErrMissedStart means that a schedule's At had passed. Nothing was sent.
var ErrMissedStart = errors.New("the time to start had passed")

// Clock is the one that a schedule's At is read on. It counts from the start of the process.
func Clock() time.Duration { return clock() }

// Contribution is one generator's part in a load.
type Contribution struct{ RequestsPerSecond, Busy float64 }

// Together is the one result of generators that followed a schedule with an At.
func Together(parts []*Result) *Result {
	var all Result
	silences := parts[0].Silences
	for _, part := range parts {
		all.Merge(part)
		all.ByGenerator = append(all.ByGenerator, Contribution{part.RequestsPerSecond, part.Busy})
		silences = sharedSilences(silences, part.Silences)
	}
	all.Silences = silences
	all.moveEdges()
	return &all
}

// sharedSilences leaves out the times in which the server answered another generator.
func sharedSilences(ours, theirs []Span) (shared []Span) {
	for _, a := range ours {
		for _, b := range theirs {
			if both := (Span{max(a.From, b.From), min(a.To, b.To)}); both.Length() >= LeastSilence {
				shared = append(shared, both)
			}
		}
	}
	return shared
}

func (w *window) sharesClosedLoop() bool { return w.At != 0 && w.Rate == 0 }

// leadOut keeps up the load for generators whose windows close a little later.
func (w *window) leadOut() time.Duration {
	if w.sharesClosedLoop() {
		return 10 * time.Millisecond
	}
	return 0
}

// requestEnded may be an edge of the window. Generators cannot agree on one as it passes, so theirs are
// fixed, and moved afterwards. For that, each keeps its lulls: the time from an edge until a request was next served.
func (s *shard) requestEnded(sent, now instant) {
	if s.window.requestEnded(now); !s.window.sharesClosedLoop() {
		return
	}
	served := now - serviceTime(now-sent, s.result.Fastest)
	for i, edge := range [2]instant{s.window.opens(), s.window.closes()} {
		if now >= edge {
			s.lulls[i] = min(s.lulls[i], max(served-edge, 0))
		}
	}
}

// moveEdges puts each edge at the end of its lull, which changes the window's length and none of its answers.
func (r *Result) moveEdges() {
	opening, closing := never, never
	for _, lulls := range r.Lulls {
		opening, closing = min(opening, lulls[0]), min(closing, lulls[1])
	}
	if r.Lulls = nil; opening == never || closing == never {
		return
	}
	window := r.Window - opening + closing
	if window <= 0 { // one pause covered it all
		r.Stopped = true
		return
	}
	scale := float64(r.Window) / float64(window)
	r.Window, r.RequestsPerSecond, r.BytesPerSecond = window, scale*r.RequestsPerSecond, scale*r.BytesPerSecond
	r.EventsPerSecond *= scale
	for i := range r.ByGenerator {
		r.ByGenerator[i].RequestsPerSecond *= scale
	}
}
