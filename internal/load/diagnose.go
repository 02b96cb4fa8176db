package load

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/result"
)

const (
	saturated = 0.9  // the share of its time at which the generator is a limit
	exhausted = 0.98 // and at which it is one however busy the server is
	idle      = 0.25 // the share of one CPU below which a process has time to spare
	// slowService is the least time for an answer at which it can be told that
	// requests waited for each other, and not for the network.
	slowService = 200 * time.Microsecond
	timerTick   = 2 * time.Millisecond // the most that a timer of whole milliseconds adds
	noisyWidth  = 0.1                  // an interval's reach to either side, or the share of time lost to others
)

// diagnose adds the warnings that the rounds give evidence for.
func (e *entrant) diagnose(row *result.Row) {
	closed := e.rounds
	if e.Case.SLO != nil {
		closed = []turn{e.search.capacity}
		e.diagnoseSearch(row)
	}
	if len(closed) == 0 || closed[0].Result == nil {
		return
	}
	e.diagnoseStalls(row, closed)
	if e.Case.Params.Rate > 0 {
		e.diagnoseRate(row)
	} else {
		e.diagnoseGenerator(row, closed)
	}
	e.diagnoseNoise(row)
	if e.runner.CPUs.Unpinned != "" {
		row.Warn(result.Unpinned, fmt.Sprintf("the server and the generator had no CPUs of their own, because %s", e.runner.CPUs.Unpinned),
			"each may have slowed the other", "for better figures use Linux with two CPUs or more, or two machines")
	}
	e.runner.Limits.diagnose(row, e.Case, e.counts)
}

func (e *entrant) diagnoseStalls(row *result.Row, turns []turn) {
	e.diagnoseStarved(row, turns, e.diagnoseSerialized(row, turns))
}

// diagnoseSerialized applies Little's law: throughput times the time of service
// is how many requests were being served at once.
func (e *entrant) diagnoseSerialized(row *result.Row, turns []turn) bool {
	service := slices.MinFunc(turns, func(a, b turn) int { return cmp.Compare(a.Fastest, b.Fastest) }).Fastest
	if e.Case.Delay > 0 && e.Case.Delay < 2*timerTick { // where rounding up can double the wait
		service += timerTick
	}
	atOnce := mean(turns, throughput) * service.Seconds()
	offered := float64(e.Case.Params.Connections - int(mean(turns, neverAccepted(e.Case))))
	if rate := e.Case.Params.Rate; rate > 0 {
		offered = min(offered, rate*service.Seconds())
	}
	cores := mean(turns, turn.cores)
	if row.Warned(result.Serialized) {
		return true
	}
	// One request at a time that hardly computes is a lock however busy the machine
	// is, provided that it takes too long for a wait for a CPU.
	locked := service >= timerTolerance && atOnce < 2 && cores < atOnce/5
	spare := cores <= idle && (locked || mean(turns, turn.demand) <= 0.8)
	if e.Remote != nil || service < slowService || offered < 2 || atOnce > 0.55*offered || !spare {
		return false
	}
	row.Warn(result.Serialized, fmt.Sprintf("served about %.0f of the %.0f requests offered at once, while using %.0f%% of a CPU", max(atOnce, 1), offered, 100*cores),
		"a lock or a small pool of threads makes requests wait for each other", "remove the lock or enlarge the pool")
	return true
}

// neverAccepted counts the connections that were ignored in favour of others.
// In the delay scenario it is none, since there a limit on connections is a
// limit on waiting handlers.
func neverAccepted(c Case) func(turn) float64 {
	return func(t turn) float64 {
		if c.Delay > 0 {
			return 0
		}
		return float64(t.Ignored)
	}
}

// neglected counts the connections that never had an answer, or else those that
// timed out later, where they are many. Where all did, the whole server stalled.
func (e *entrant) neglected(t turn) int {
	late := int(t.TimedOut) / max(e.Case.Params.Pipeline, 1)
	if all := len(t.Served); t.Ignored == 0 && 10*late >= all && late < all {
		return late
	}
	return t.Ignored
}

// diagnoseStarved does not blame a serialized server for connections that had
// simply not reached the front of its queue.
func (e *entrant) diagnoseStarved(row *result.Row, turns []turn, serialized bool) {
	var evidence []turn
	for _, t := range turns {
		if e.neglected(t) > 0 && (!serialized || slices.Max(t.Served) > 2) {
			evidence = append(evidence, t)
		}
	}
	if 2*len(evidence) >= len(turns) {
		t := evidence[0]
		row.Warn(result.Starved, fmt.Sprintf("%d of %d connections got no answer in time, while another got %d", e.neglected(t), len(t.Served), slices.Max(t.Served)),
			"its latency is that of a favoured few; the server likely ties a thread to each connection, or limits their number",
			"raise that limit or lower -c")
	}
}

func (e *entrant) diagnoseGenerator(row *result.Row, turns []turn) {
	busy := mean(turns, generatorBusy)
	serverIsBusier := mean(turns, turn.cores)/float64(e.runner.CPUs.Workers) > busy
	if busy < saturated || busy < exhausted && serverIsBusier {
		return
	}
	if e.Case.SLO != nil && row.Metrics[result.SustainedRate].Value < 0.8*mean(turns, throughput) {
		return
	}
	row.Load.AtLeast = true
	row.Warn(result.GeneratorBound, fmt.Sprintf("the generator was busy %.0f%% of the time", 100*busy),
		"the server may be able to do more", "compare CPU time for a request, or give the generator more CPUs with --generator-cpus")
}

// fellShort allows for one request more or less in a short window.
func fellShort(achieved, offered float64, window time.Duration) bool {
	return achieved < 0.97*offered-1/window.Seconds()
}

func (e *entrant) diagnoseRate(row *result.Row) {
	offered, achieved := e.Case.Params.Rate, row.Metrics[result.RequestsPerSecond].Value
	missed := fellShort(achieved, offered, e.rounds[0].window)
	if missed {
		row.Warn(result.RateMissed, fmt.Sprintf("answered %.0f of the %.0f requests offered a second", achieved, offered),
			"its latency is that of a growing queue", "lower --rate, or raise -c if requests waited for a free connection")
	}
	lag := pool(e.rounds, func(t turn) loadgen.Histogram { return t.Lag }).At(90)
	busy := mean(e.rounds, generatorBusy)
	late := lag > 2*time.Millisecond
	if late && busy <= idle {
		row.Warn(result.Noisy, fmt.Sprintf("the generator had time to spare, yet sent a tenth of the requests %v late or more", lag.Round(time.Microsecond)),
			"other work on the machine is the likely cause", "stop that, or choose other CPUs with --generator-cpus")
	} else if late || missed && busy >= saturated {
		row.Warn(result.GeneratorBound, fmt.Sprintf("the generator was busy %.0f%% of the time and sent a tenth of the requests %v late or more", 100*busy, lag.Round(time.Microsecond)),
			"the load was not even", "lower --rate, or give the generator more CPUs with --generator-cpus")
	}
}

func (e *entrant) diagnoseSearch(row *result.Row) {
	if len(e.rounds) == 0 && len(row.Load.Curve) > 0 {
		lowest := row.Load.Curve[0]
		row.Warn(result.RateMissed, fmt.Sprintf("held %v at no rate tried: at %.0f requests a second, p%g was %.3g ms", e.Case.SLO, lowest.Offered, e.Case.SLO.Percent, lowest.LatencyMS),
			"", "loosen --slo")
	}
}

func (e *entrant) diagnoseNoise(row *result.Row) {
	if row.Warned(result.Noisy) {
		return
	}
	if kept := mean(e.rounds, func(t turn) float64 { return t.Kept }); kept > noisyWidth && e.runner.CPUs.Unpinned == "" {
		row.Warn(result.Noisy, fmt.Sprintf("the generator waited for its CPU %.0f%% of the time", 100*kept),
			"other work on the machine is the likely cause", "stop that, or choose other CPUs with --generator-cpus")
		return
	}
	metric, measured := row.Metrics[e.Case.RankedBy()]
	if !measured || !row.Rankable() || (metric.High-metric.Low)/2 <= noisyWidth*metric.Value {
		return
	}
	values := metric.Values()
	low, high := slices.Min(values), slices.Max(values)
	cause, remedy := "other work on the machine is the likely cause", "stop that, or raise -d and --rounds"
	if high-low <= noisyWidth*metric.Value {
		cause, remedy = "they agree, but do not give a narrow interval", "raise --rounds"
	}
	row.Warn(result.Noisy, fmt.Sprintf("its rounds ranged from %s to %s", e.Case.figure(low), e.Case.figure(high)), cause, remedy)
}
