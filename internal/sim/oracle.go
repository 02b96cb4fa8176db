package sim

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
	"time"
)

// Offer is the load about which the oracle is asked.
type Offer struct {
	Rate        float64 // requests a second; 0 is a closed loop on Connections
	Even        bool    // arrivals are evenly spaced, and not Poisson
	Mix         Mix
	Flow        Flow          // which takes neither Even, From nor For
	Connections int           // unlimited where 0; the wait for one is latency
	Timeout     time.Duration // from when a request is sent; none where 0
	Machine     Machine       // for its round trip: the truth is that of the usual speed
	// The load begins at the age From, on an idle server. Where For is set it lasts that long, and the truth is
	// that of many such runs. Otherwise it is one run of all the samples, which suits a server that stays the same.
	From, For time.Duration
	Samples   int // 100,000 where 0
}

// Truth is what a perfect measurement would find, to within the error of its samples.
type Truth struct {
	Latencies              // of all requests
	ByRoute    []Latencies // of each route's
	Throughput float64     // correct responses a second
}

// Latencies are in no order. A request without a correct response, which includes a shrunken one, has Forever.
type Latencies []time.Duration

// Percentile sorts the latencies.
func (l Latencies) Percentile(percent float64) time.Duration {
	slices.Sort(l)
	return l[max(int(math.Ceil(percent/100*float64(len(l))))-1, 0)]
}

// Mean is Forever if any request failed: see Correct.
func (l Latencies) Mean() time.Duration {
	var sum float64
	for _, latency := range l {
		if latency == Forever {
			return Forever
		}
		sum += float64(latency)
	}
	return time.Duration(sum / float64(len(l)))
}

// Correct leaves out the requests that failed.
func (l Latencies) Correct() Latencies {
	return slices.DeleteFunc(slices.Clone(l), func(latency time.Duration) bool { return latency == Forever })
}

// ShareOver is the share of requests that took longer than limit, or failed.
func (l Latencies) ShareOver(limit time.Duration) float64 {
	over := 0
	for _, latency := range l {
		if latency > limit {
			over++
		}
	}
	return float64(over) / float64(len(l))
}

// ErrorShare is the share of requests without a correct response.
func (l Latencies) ErrorShare() float64 { return l.ShareOver(Forever - 1) }

// Truth follows the recursion of a first-in, first-out queue: a request takes the connection and then
// the worker that come free first. It shares no code with the generator or the engine. Connections are
// taken to be open and accepted, so SlowAccept, AcceptPerTurn and CloseIdle change nothing.
func (s Server) Truth(offer Offer) Truth {
	if offer.Flow.Steps > 0 {
		return s.flowTruth(offer)
	}
	samples := cmp.Or(offer.Samples, 100_000)
	truth := Truth{Latencies: make(Latencies, 0, samples), ByRoute: make([]Latencies, len(s.Routes))}
	random, shares := newRandom(1, 1), offer.Mix.shares(len(s.Routes))
	var correct, seconds float64
	for len(truth.Latencies) < samples {
		q := newQueue(handler{Server: &s, random: random}, &offer)
		due, last, end := offer.From, offer.From, offer.From+offer.For
		for due < Forever && (due < end || offer.For == 0 && len(truth.Latencies) < samples) {
			route := pick(shares, random.Float64())
			latency := Forever
			if responded := q.serve(&s.Routes[route], due); responded < Forever {
				latency, last, correct = responded-due, max(last, responded), correct+1
			}
			truth.Latencies, truth.ByRoute[route] = append(truth.Latencies, latency), append(truth.ByRoute[route], latency)
			last = max(last, due)
			switch {
			case offer.Rate == 0:
				due = q.connections[0]
			case offer.Even:
				due += scale(time.Second, 1/offer.Rate)
			default:
				due += scale(time.Second, random.ExpFloat64()/offer.Rate)
			}
		}
		seconds += (max(last, end) - offer.From).Seconds()
	}
	truth.Throughput = correct / seconds
	return truth
}

func pick(shares []float64, place float64) int {
	for i, share := range shares {
		if place -= share; place < 0 {
			return i
		}
	}
	return len(shares) - 1
}

// Saturation is the rate that keeps the workers or the connections busy all the time, or that reaches a rate
// limit, at the offer's age From. It allows for leaks and periodic pauses, and for no other fault.
func (s Server) Saturation(offer Offer) float64 {
	var service float64
	for i, share := range offer.Mix.shares(len(s.Routes)) {
		service += share * s.Routes[i].Time.Average().Seconds() * s.leaked(offer.From)
	}
	rate, limit := float64(s.Workers)/service, math.Inf(1)
	if offer.Connections > 0 {
		rate = min(rate, float64(offer.Connections)/(service+offer.Machine.roundTrip().Seconds()))
	}
	for _, f := range s.Faults {
		switch {
		case f.Kind == Pause && f.Every > 0 && offer.From < cmp.Or(f.Until, Forever):
			rate *= 1 - float64(f.For)/float64(f.Every)
		case f.Kind == RateLimit && f.active(offer.From):
			limit = min(limit, f.Rate)
		}
	}
	return min(rate, limit)
}

// Capacity is the highest rate, up to Saturation, at which a percentile is within limit. It is found to
// about 1%, and is 0 where not even a thousandth of Saturation will do. The offer's own rate is ignored.
func (s Server) Capacity(offer Offer, percent float64, limit time.Duration) float64 {
	top := s.Saturation(offer)
	low, high := 0.0, top
	for high-low > high/100 && high > top/1000 {
		if offer.Rate = (low + high) / 2; s.Truth(offer).ShareOver(limit) <= 1-percent/100 {
			low = offer.Rate
		} else {
			high = offer.Rate
		}
	}
	return low
}

// queue is one run of the recursion.
type queue struct {
	handler
	workers, connections freeTimes
	travel, timeout      time.Duration
}

func newQueue(h handler, offer *Offer) *queue {
	return &queue{
		handler: h, workers: make(freeTimes, h.Workers), connections: slices.Repeat(freeTimes{offer.From}, offer.Connections),
		travel: offer.Machine.roundTrip() / 2, timeout: cmp.Or(offer.Timeout, Forever),
	}
}

// serve is when a request has its correct response, or Forever.
func (q *queue) serve(route *Route, due time.Duration) time.Duration {
	sent := due
	if len(q.connections) > 0 {
		if sent = max(due, q.connections[0]); sent >= Forever {
			return Forever
		}
	}
	ended, correct := q.respond(route, sent+q.travel)
	ended = min(ended+q.travel, Forever)
	if ended-sent > q.timeout {
		ended, correct = sent+q.timeout, false
	}
	if len(q.connections) > 0 {
		q.connections.occupyFirst(ended)
	}
	if !correct {
		return Forever
	}
	return ended
}

// respond is when the server is done with a request, in any way.
func (q *queue) respond(route *Route, arrived time.Duration) (ended time.Duration, correct bool) {
	dies := q.nextDeath(arrived)
	start := q.afterWork(max(arrived, q.workers[0]), 0)
	if start >= dies {
		return dies, false
	}
	f := q.handle(route, start)
	done := q.afterWork(start, f.work)
	q.workers.occupyFirst(min(done, dies))
	if ended = q.afterWork(min(done+f.delay, Forever), 0); ended >= dies {
		return dies, false
	}
	return ended, f.status == route.status() && f.size == route.size()
}

// nextDeath is age itself while the server is down.
func (s *Server) nextDeath(age time.Duration) time.Duration {
	next := Forever
	for i := range s.Faults {
		if f := &s.Faults[i]; f.Kind == Die || f.Kind == Restart && age < f.From+f.For {
			next = min(next, max(f.From, age))
		}
	}
	return next
}

// freeTimes is a heap of when each worker or connection comes free.
type freeTimes []time.Duration

func (f *freeTimes) occupyFirst(until time.Duration) {
	(*f)[0] = until
	heap.Fix(f, 0)
}

func (f *freeTimes) Len() int           { return len(*f) }
func (f *freeTimes) Less(i, j int) bool { return (*f)[i] < (*f)[j] }
func (f *freeTimes) Swap(i, j int)      { (*f)[i], (*f)[j] = (*f)[j], (*f)[i] }
func (f *freeTimes) Push(any)           { panic("the heap's size is fixed") }
func (f *freeTimes) Pop() any           { panic("the heap's size is fixed") }
