package loadgen

import (
	"io"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"routebench/internal/traffic"
)

func TestLoadsShareConnectionsButNoFigures(t *testing.T) {
	onBoth(t, func(t *testing.T, plan trial) {
		var requests, connections atomic.Int64
		serve := replying(func(*http.Request) string { requests.Add(1); return helloReply })
		plan.Address = listen(t, func(conn net.Conn) { connections.Add(1); serve(conn) })
		pool := connect(t, plan.Plan)
		defer pool.Close()
		for _, plan.Rate = range []float64{0, 1000, 0} {
			r := load(t, pool, plan.Schedule)
			if allRight(t, r); r.Sent != requests.Swap(0) || r.Latency.Count() > r.Sent || connections.Load() != 4 {
				t.Errorf("%d sent, with %d latencies, on %d connections", r.Sent, r.Latency.Count(), connections.Load())
			}
		}
	})
}

func TestABrokenConnectionCountsAsATimeoutDoes(t *testing.T) {
	onBoth(t, func(t *testing.T, plan trial) {
		var n atomic.Int64
		plan.Address = listen(t, answering(func(conn net.Conn, _ *http.Request) bool {
			if n.Add(1)%50 == 0 {
				return false
			}
			_, err := io.WriteString(conn, helloReply)
			return err == nil
		}))
		plan.Rate, plan.Window = 2000, 250*time.Millisecond
		if r := run(t, plan); r.ConnectionError != 10 || r.Latency.Count() != 500 || r.Latency.At(99) < plan.Timeout {
			t.Errorf("got %+v, and a p99 of %v", r.Counts, r.Latency.At(99))
		}
	})
}

// A server answers every 100 µs, and pauses for 50 ms after one answer in 2,000.
func TestShortWindowsChargeLongPausesInFull(t *testing.T) {
	const gap, pause, every = 100 * time.Microsecond, 50 * time.Millisecond, 2000
	random := rand.New(rand.NewPCG(1, 2))
	var now instant
	var answers, seconds float64
	for range 20_000 {
		w := newWindow(now, &Schedule{Settle: time.Duration(5+random.IntN(5)) * time.Millisecond, Window: 20 * time.Millisecond}, 1)
		for w.closes() == never {
			now += gap
			if random.IntN(every) == 0 {
				now += pause
			}
			w.requestEnded(now)
			answers += w.closedShare(now, gap, gap)
		}
		seconds += (w.closes() - w.opens()).Seconds()
	}
	if truth := every / (every*gap + pause).Seconds(); math.Abs(answers/seconds/truth-1) > 0.02 {
		t.Errorf("measured %.0f a second, where it gives %.0f", answers/seconds, truth)
	}
}

// pausingOnce stops all connections for 400 ms at the 100th request.
func pausingOnce() func(net.Conn) {
	var n atomic.Int64
	var world sync.Mutex
	return replying(func(*http.Request) string {
		world.Lock()
		defer world.Unlock()
		if n.Add(1) == 100 {
			time.Sleep(400 * time.Millisecond)
		}
		return helloReply
	})
}

func TestAPauseShowsAsASilenceAndInItsStep(t *testing.T) {
	onBoth(t, func(t *testing.T, plan trial) {
		plan.Address, plan.Rate, plan.Window, plan.Steps = listen(t, pausingOnce()), 500, time.Second, 4
		r := run(t, plan)
		var silent, slowest time.Duration
		var counted int64
		for _, silence := range r.Silences {
			silent = max(silent, silence.Length())
		}
		for _, step := range r.Steps {
			counted, slowest = counted+step.Latency.Count(), max(slowest, step.Latency.At(100))
		}
		switch {
		case !r.Stopped && silent < 300*time.Millisecond:
			t.Errorf("the silences are %v, want 300ms or more", r.Silences)
		case counted != 500:
			t.Errorf("the steps hold %d requests, want 500", counted)
		case (slowest - r.Latency.At(100)).Abs() > slowest/100:
			t.Errorf("the slowest request of the steps took %v, and of the run %v", slowest, r.Latency.At(100))
		}
	})
}

func TestWaitingOutAUsualAnswerIsNoSilence(t *testing.T) {
	// Both connections are sent a request 10 ms apart, so nothing is due for the next 490 ms.
	plan := Plan{Requests: []traffic.Request{hello}, Connections: 2, Threads: 1}
	s := newShard(&plan, plan.prepare(), nil, 0)
	s.begin(newWindow(0, &Schedule{Rate: 100, Window: time.Minute}, 1), 0)
	const answerTakes = 500 * time.Millisecond
	s.result.Fastest = answerTakes
	s.noteAnswer(answerTakes+10*time.Millisecond, 10*time.Millisecond)
	s.conns[1].flights = []flight{{sent: answerTakes + 10*time.Millisecond}}
	s.noteAnswer(2*answerTakes, answerTakes)
	if len(s.result.Silences) > 0 {
		t.Fatalf("got %v", s.result.Silences)
	}
	s.noteAnswer(3*answerTakes, 2*answerTakes) // it overtakes the one that was due at 1010 ms
	if want := []Span{{1010 * time.Millisecond, 3 * answerTakes}}; !slices.Equal(s.result.Silences, want) {
		t.Errorf("got %v, want %v", s.result.Silences, want)
	}
}

func TestALoadEndsOnceTooManyWereLate(t *testing.T) {
	onBoth(t, func(t *testing.T, plan trial) {
		plan.Address, plan.Rate, plan.Window = listen(t, pausingOnce()), 500, time.Hour
		plan.LateAfter, plan.MostLate = 100*time.Millisecond, 2
		if r := run(t, plan); !r.TooLate || r.Window > time.Minute {
			t.Errorf("got %+v", r)
		}
	})
}

func TestAStoppedGeneratorTimesNothingOut(t *testing.T) {
	plan := Plan{Requests: []traffic.Request{hello}, Connections: 1, Timeout: time.Second}
	s := newShard(&plan, plan.prepare(), nil, 0)
	s.begin(newWindow(0, &Schedule{Rate: 1, Window: time.Minute, EndIfStopped: true}, 1), 0)
	s.enqueue(s.free.pop().lane, time.Second, nil)
	s.wake = time.Second + 10*time.Millisecond
	s.noteLapse(4 * time.Second)
	if waited := 4*time.Second - s.conns[0].flights[0].sent; waited != 10*time.Millisecond || !s.result.Stopped || s.window.closes() != s.wake {
		t.Errorf("the request has waited %v, and the window closes at %v", waited, s.window.closes())
	}
}

func TestShardsThatTakeTurnsHearNoSilence(t *testing.T) {
	plan := Plan{Requests: []traffic.Request{hello}, Connections: 2, Threads: 2}
	w := newWindow(0, &Schedule{Rate: 25, Window: time.Minute}, 2)
	shards := []*shard{newShard(&plan, plan.prepare(), nil, 0), newShard(&plan, plan.prepare(), nil, 1)}
	for _, s := range shards {
		s.begin(w, 0)
	}
	for n := range 100 {
		shards[n%2].noteAnswer(time.Duration(n)*40*time.Millisecond, 0)
	}
	shards[0].noteAnswer(5*time.Second, 0)
	if silences := union(shards[0].result.Silences, shards[1].result.Silences); !slices.Equal(silences, []Span{{3960 * time.Millisecond, 5 * time.Second}}) {
		t.Errorf("got %v", silences)
	}
}

func TestALowRateLeavesNoUsedConnectionIdle(t *testing.T) {
	onBoth(t, func(t *testing.T, plan trial) {
		plan.Address, plan.Connections, plan.Rate, plan.Window = listen(t, always(helloReply)), 100, 50, 400*time.Millisecond
		if r := run(t, plan); slices.Max(r.Served) < 2 {
			t.Errorf("%d requests were spread as %v", r.Sent, r.Served)
		}
	})
}
