package loadgen

import (
	"math"
	"sync"
	"sync/atomic"
	"time"
)

// instant is a time on the monotonic clock, which is cheaper to read and to
// keep than a time.Time.
type instant = time.Duration

var epoch = time.Now()

func clock() instant { return time.Since(epoch) }

// never is later than any instant, and leaves room to add to it.
const never = instant(math.MaxInt64 / 2)

// window is the measured part of a load. All shards share it.
//
// In a closed loop, each edge waits for the first request to end after its
// planned time. So a pause of the server counts in full if it begins inside the
// window, and not at all if it begins before. With fixed edges, short windows
// would favour servers whose pauses are long.
type window struct {
	*Schedule
	start          instant      // of the load
	planned        atomic.Int64 // the time of the next edge
	opened, closed atomic.Int64 // never, until they are known
	unserved       atomic.Int64 // connections yet to have an answer
	heard          atomic.Int64 // when any shard last had a right answer, to a millisecond
	interrupted    atomic.Int64 // when, or never
	edges          sync.Mutex
}

func newWindow(now instant, schedule *Schedule, connections int) *window {
	w := &window{Schedule: schedule, start: now}
	w.unserved.Store(int64(connections))
	planned, opened, closed := now+w.Settle, never, never
	if w.Rate > 0 || w.At != 0 {
		planned, opened, closed = never, planned, planned+w.Window
	}
	w.planned.Store(int64(planned))
	w.opened.Store(int64(opened))
	w.closed.Store(int64(closed))
	w.interrupted.Store(int64(never))
	return w
}

func (w *window) opens() instant  { return instant(w.opened.Load()) }
func (w *window) closes() instant { return instant(w.closed.Load()) }

func (w *window) holds(at instant) bool { return at >= w.opens() && at < w.closes() }

// requestEnded opens or closes the window, if that is due.
func (w *window) requestEnded(now instant) {
	if now < instant(w.planned.Load()) {
		return
	}
	w.edges.Lock()
	defer w.edges.Unlock()
	switch {
	case now < instant(w.planned.Load()): // another shard came first
	case w.opens() == never:
		w.opened.Store(int64(now))
		w.planned.Store(int64(now + w.Window))
	default:
		w.closed.Store(int64(now))
		w.planned.Store(int64(never))
	}
}

// firstAnswer brings the window forward once the server has taken up every connection.
func (w *window) firstAnswer(now instant) {
	if w.unserved.Add(-1) > 0 {
		return
	}
	w.edges.Lock()
	defer w.edges.Unlock()
	if w.opens() == never {
		w.planned.Store(min(w.planned.Load(), int64(now+w.LeadIn)))
	}
}

// cut closes the window early.
func (w *window) cut(at instant) {
	w.edges.Lock()
	defer w.edges.Unlock()
	w.planned.Store(int64(never))
	w.opened.Store(int64(min(w.opens(), at)))
	w.closed.Store(int64(min(w.closes(), at)))
}

func (w *window) interrupt(at instant) {
	w.cut(at)
	w.interrupted.Store(int64(at))
}

// closedShare is how much of an answer belongs to the window in a closed loop.
//
// Counting whole answers would be biased where they are slow: with a delay of
// a second, a window of 1.5 s holds either one or two on every connection. So
// an answer is spread over the time that it was being served. That is its
// whole latency, unless it evidently queued first; then the fastest answer
// stands for the time of service.
func (w *window) closedShare(now instant, latency, fastest time.Duration) float64 {
	service := serviceTime(latency, fastest)
	inside := min(now, w.closes()) - max(now-service, w.opens())
	return float64(max(inside, 0)) / float64(service)
}

func serviceTime(latency, fastest time.Duration) time.Duration {
	if latency > fastest+fastest/2 {
		return max(fastest, 1)
	}
	return max(latency, 1)
}

// openShare is the same under a fixed rate, where requests are evenly spaced:
// an answer belongs to the moment at which its service began.
func (w *window) openShare(now instant, fastest time.Duration) float64 {
	if w.holds(now - fastest) {
		return 1
	}
	return 0
}
