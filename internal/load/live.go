package load

import (
	"fmt"
	"sync"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
	"routebench/internal/printable"
)

// followLoad shows each step's figures until it is stopped.
func (in *instance) followLoad(schedule loadgen.Schedule) (stop func()) {
	pool, watchable := in.pool.(loadgen.Watchable)
	if !watchable || schedule.Steps == 0 || !in.Case.isWatched() || !in.Progress.InTerminal() {
		return func() {}
	}
	var following sync.WaitGroup
	ticks, done := time.NewTicker(time.Second), make(chan struct{})
	following.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-ticks.C:
				if step, errors := pool.Latest(); step.Length > 0 {
					in.show(step.Answers/step.Length.Seconds(), step.Latency.At(99), errors)
				}
			}
		}
	})
	return func() { ticks.Stop(); close(done); following.Wait() }
}

// showSoFar does the same between turns.
func (in *instance) showSoFar(round *loadgen.Result) {
	if in.Case.isWatched() && in.Progress.InTerminal() && time.Since(in.shown) > time.Second {
		in.show(round.RequestsPerSecond, round.Latency.At(99), 0)
	}
}

func (in *instance) show(perSecond float64, p99 time.Duration, unbookedErrors int64) {
	in.shown = time.Now()
	in.Progress.Tell(fmt.Sprintf("%v  %s  %.0f req/s  p99 %s  errors %d",
		time.Since(in.began).Round(time.Second), printable.Shorten(in.row.ID, 26), perSecond, diagnose.Span(p99), in.counts.Errors()+unbookedErrors))
}
