package worker

import (
	"runtime"
	"sync"
	"sync/atomic"

	"routebench/internal/route"
	"routebench/internal/wire"
)

// workload is the timed loop. A pass is every call once, in order.
type workload struct {
	work  wire.Work
	calls []Call
	want  uint64 // the checksum of one pass
	build func() (Router, error)
	conns []Conn // one for each goroutine that calls
}

func newWorkload(subject Subject, order *wire.Time) (*workload, error) {
	if order.App != nil {
		return newAppWorkload(subject, order)
	}
	build, err := subject.builder(order.Routes)
	w := &workload{work: order.Work, build: build, conns: []Conn{subject.NewConn()}}
	for order.Work == wire.WorkParallel && len(w.conns) < runtime.GOMAXPROCS(0) {
		w.conns = append(w.conns, subject.NewConn())
	}
	w.calls = prepareAll(w.conns[0], order.Requests)
	for _, request := range order.Requests {
		if request.Route != route.Miss && !order.Floor {
			w.expect(request)
		}
	}
	return w, err
}

func newAppWorkload(subject Subject, order *wire.Time) (*workload, error) {
	build, err := subject.appBuilder(order.App.Root)
	if err != nil {
		return nil, err
	}
	w := &workload{build: build, conns: []Conn{subject.NewConn()}}
	for _, message := range order.App.Messages {
		for _, step := range message.Trail {
			w.want = chain(w.want, stepDigest(step))
		}
		message.Trail = nil
		w.calls = append(w.calls, subject.prepareMessage(w.conns[0], &message))
	}
	if order.Floor {
		w.want = 0
	}
	return w, nil
}

func (w *workload) expect(request route.Request) {
	digest := routeDigest(request.Route)
	for _, value := range request.Values {
		if w.work != wire.WorkUnread {
			digest = mix(digest, value)
		}
	}
	if w.work == wire.WorkParallel {
		w.want += scramble(digest)
	} else {
		w.want = chain(w.want, digest)
	}
}

// bind points the loop at a router and sets what handlers do.
func (w *workload) bind(router Router) {
	for _, conn := range w.conns {
		conn.Bind(router)
	}
	switch w.work {
	case wire.WorkUnread:
		mode = modeUnread
	case wire.WorkWrite:
		mode = modeWrite
	case wire.WorkParallel:
		mode = modeParallel
	case wire.WorkSetupJSON:
		mode = modeGreet
	default:
		mode = modeSum
	}
}

// run makes whole passes, and reports whether every one had the right checksum.
func (w *workload) run(passes int) bool {
	if w.work == wire.WorkParallel {
		return w.runParallel(passes)
	}
	right := true
	for ; passes > 0; passes-- {
		checksum = 0
		right = w.pass(w.conns[0], w.calls) && checksum == w.want && right
	}
	return right
}

func (w *workload) pass(conn Conn, calls []Call) (built bool) {
	switch w.work {
	case wire.WorkSetupTable:
		_, err := w.build()
		return err == nil
	case wire.WorkSetupJSON:
		for i := range calls {
			router, err := w.build()
			if err != nil {
				return false
			}
			conn.Bind(router)
			conn.Call(&calls[i])
		}
	default:
		for i := range calls {
			conn.Call(&calls[i])
		}
	}
	return true
}

// runParallel hands out the passes in small pieces, so that all goroutines
// finish together even where one pass fills the slice.
func (w *workload) runParallel(passes int) bool {
	const piece = 128
	pieces := (len(w.calls) + piece - 1) / piece
	var taken atomic.Int64
	var callers sync.WaitGroup
	for _, conn := range w.conns {
		callers.Add(1)
		go func() {
			defer callers.Done()
			// Long slices take whole passes, to touch the shared counter less.
			for {
				step := 1
				if passes*pieces-int(taken.Load()) > 8*pieces*len(w.conns) {
					step = pieces
				}
				end := int(taken.Add(int64(step)))
				for next := end - step; next < end; next++ {
					if next >= passes*pieces {
						return
					}
					start := next % pieces * piece
					w.pass(conn, w.calls[start:min(start+piece, len(w.calls))])
				}
			}
		}()
	}
	callers.Wait()
	return drainCells() == uint64(passes)*w.want
}
