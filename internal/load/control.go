package load

import (
	"context"
	"errors"
	"strconv"

	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/wire"
)

// control asks a Go subject's harness for a number.
func (e *entrant) control(ctx context.Context, path string) (int, error) {
	c := e.client()
	c.address = e.server.Control
	got, err := c.ask(ctx, &loadgen.Request{Target: path}, false)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(got.body))
}

// countGoroutines shows how a server assigns goroutines: to a connection, to a
// request, or from a pool.
func (e *entrant) countGoroutines(ctx context.Context) {
	const requests = 20
	count := func(keepAlive bool) (int, error) {
		c := e.client()
		defer c.close()
		_, err := e.control(ctx, wire.ControlWatch)
		for i := 0; i < requests && err == nil; i++ {
			_, err = c.ask(ctx, &e.requests[0], keepAlive)
		}
		if err != nil {
			return 0, err
		}
		return e.control(ctx, wire.ControlGoroutines)
	}
	with, errWith := count(true)
	without, errWithout := count(false)
	if err := errors.Join(errWith, errWithout); err != nil {
		e.fail(err)
		return
	}
	e.load.Goroutines = &result.Goroutines{Requests: requests, KeepAlive: with, NoKeepAlive: without}
}

// notePeak reads the most handlers that were in flight, from a server that is not frozen.
func (e *entrant) notePeak(ctx context.Context) {
	if e.server == nil || e.server.Control == "" {
		return
	}
	if peak, err := e.control(ctx, wire.ControlPeak); err == nil {
		e.load.PeakInFlight = max(e.load.PeakInFlight, peak)
	}
}
