package worker

import (
	"runtime"
	"runtime/debug"
	"time"

	"routebench/internal/route"
	"routebench/internal/wire"
)

// compare shows whether the router is faster on URLs that it has had before.
// Both kinds are parsed anew, so that they lie alike in the processor's caches.
func (w *workload) compare(order *wire.Compare) wire.Comparison {
	conn := w.conns[0]
	repeated, unseen := prepareAll(conn, order.Repeated), prepareAll(conn, order.Unseen)
	// A collection takes longer than a pass, and would fall in only one. Collecting
	// now frees pages that have been touched, so that no pass pays for new ones.
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for range order.LeadIns {
		w.pass(conn, w.calls)
	}
	return wire.Comparison{
		Repeated: w.timePieces(repeated), Unseen: w.timePieces(unseen),
		UnseenAgain: w.timePieces(unseen), RepeatedAgain: w.timePieces(repeated),
	}
}

func (w *workload) timePieces(calls []Call) (times wire.PieceTimes) {
	for i := range times {
		times[i] = w.timePass(calls[i*len(calls)/len(times) : (i+1)*len(calls)/len(times)])
	}
	return times
}

func (w *workload) timePass(calls []Call) time.Duration {
	start := readClock()
	w.pass(w.conns[0], calls)
	charged, _ := start.elapsed()
	return charged
}

func prepareAll(conn Conn, requests []route.Request) []Call {
	calls := make([]Call, len(requests))
	for i, request := range requests {
		calls[i] = conn.Prepare(request.Method, request.Target)
	}
	return calls
}
