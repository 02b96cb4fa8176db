package sim

import (
	"cmp"
	"slices"
	"time"

	"routebench/internal/traffic"
)

// Flow makes a server's first routes the steps of one flow. A mix must give them equal weights.
type Flow struct {
	Steps int           // 0 for no flow
	Think time.Duration // before the last
}

func (f Flow) apply(requests []traffic.Request) {
	for i := range f.Steps {
		requests[i].Role = traffic.Role{Flow: "flow", Think: f.thinkBefore(i)}
	}
}

func (f Flow) thinkBefore(route int) time.Duration {
	if route == f.Steps-1 {
		return f.Think
	}
	return 0
}

// flowTruth is Truth where a response makes the next request due, so requests must be served in the order of their times.
func (s Server) flowTruth(offer Offer) Truth {
	type step struct {
		due   time.Duration
		route int // or anyStart
	}
	const anyStart = -1
	starts, startShare := offer.Mix.shares(len(s.Routes)), 1.0
	for i := 1; i < offer.Flow.Steps; i++ {
		starts[i], startShare = 0, startShare-starts[i]
	}
	pending := []step{{route: anyStart}}
	if offer.Rate == 0 {
		pending = slices.Repeat(pending, offer.Connections)
	}
	add := func(next step) {
		at, _ := slices.BinarySearchFunc(pending, next, func(a, b step) int { return cmp.Compare(a.due, b.due) })
		pending = slices.Insert(pending, at, next)
	}
	truth, random := Truth{ByRoute: make([]Latencies, len(s.Routes))}, newRandom(1, 1)
	q := newQueue(handler{Server: &s, random: random}, &offer)
	var now step
	for len(truth.Latencies) < cmp.Or(offer.Samples, 100_000) {
		if now, pending = pending[0], pending[1:]; now.route == anyStart {
			if now.route = pick(starts, startShare*random.Float64()); offer.Rate > 0 {
				add(step{now.due + scale(time.Second, random.ExpFloat64()/offer.Rate/startShare), anyStart})
			}
		}
		responded, latency := q.serve(&s.Routes[now.route], now.due), Forever
		if responded < Forever {
			latency = responded - now.due
		}
		truth.Latencies, truth.ByRoute[now.route] = append(truth.Latencies, latency), append(truth.ByRoute[now.route], latency)
		if next := now.route + 1; next < offer.Flow.Steps && responded < Forever {
			add(step{responded + offer.Flow.thinkBefore(next), next})
		} else if offer.Rate == 0 {
			add(step{now.due + latency%Forever, anyStart}) // at once after a failure
		}
	}
	truth.Throughput = float64(len(truth.Correct())) / now.due.Seconds()
	return truth
}
