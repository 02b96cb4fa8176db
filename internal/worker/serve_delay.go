package worker

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"routebench/internal/wire"
)

// waiters are the handlers of the delay scenario.
type waiters struct {
	delay        time.Duration
	inside, peak atomic.Int64
	seen         atomic.Pointer[sync.Map] // goroutines, during a watch
}

// newWaiters takes the delay and the control address from the environment.
func newWaiters() (*waiters, error) {
	milliseconds, err := strconv.ParseFloat(cmp.Or(os.Getenv("DELAY_MS"), "0"), 64)
	if err != nil {
		return nil, fmt.Errorf("DELAY_MS: %w", err)
	}
	w := &waiters{delay: time.Duration(milliseconds * float64(time.Millisecond))}
	return w, w.listen(os.Getenv(wire.ControlVariable))
}

func (w *waiters) wait() {
	if seen := w.seen.Load(); seen != nil {
		seen.Store(goroutineID(), nil)
		return
	}
	if w.delay == 0 {
		return
	}
	inside := w.inside.Add(1)
	for peak := w.peak.Load(); inside > peak && !w.peak.CompareAndSwap(peak, inside); {
		peak = w.peak.Load()
	}
	time.Sleep(w.delay)
	w.inside.Add(-1)
}

// goroutineID reads the start of a stack trace: "goroutine 18 [running]:".
func goroutineID() string {
	trace := make([]byte, 64)
	return string(bytes.Fields(trace[:runtime.Stack(trace, false)])[1])
}

func (w *waiters) listen(address string) error {
	if address == "" {
		return nil
	}
	listener, err := net.Listen("tcp", address)
	if err == nil {
		go func() { _ = http.Serve(listener, w) }() // the process ends by a signal
	}
	return err
}

func (w *waiters) ServeHTTP(answer http.ResponseWriter, request *http.Request) {
	var count int64
	switch request.URL.Path {
	case wire.ControlPeak:
		count = w.peak.Load()
	case wire.ControlWatch:
		w.seen.Store(new(sync.Map))
	case wire.ControlGoroutines:
		if seen := w.seen.Swap(nil); seen != nil {
			seen.Range(func(_, _ any) bool { count++; return true })
		}
	}
	fmt.Fprint(answer, count)
}
