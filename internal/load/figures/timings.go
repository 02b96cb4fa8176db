package figures

import (
	"sync"

	"routebench/internal/analysis/require"
	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
	"routebench/internal/result"
)

// everyRequest stands for a name.
const everyRequest = ""

var timingsByName = map[string]loadgen.Timing{require.FirstByte: loadgen.FirstByte, require.FirstEvent: loadgen.FirstEvent, require.EventGap: loadgen.EventGap}

// timingOf counts a request that failed as one whose first byte or event never came, as its latency does. So
// does a response without events to a request that has them otherwise.
func timingOf(r *reading, timing loadgen.Timing, name string) func(diagnose.Round) loadgen.Histogram {
	has := map[string]bool{} // only some requests of a mix may stream
	for _, round := range r.measured() {
		for each, tally := range round.Result.ByName {
			has[each] = has[each] || len(tally.Timings[timing]) > 0 && (name == everyRequest || name == each)
		}
	}
	return func(round diagnose.Round) (all loadgen.Histogram) {
		for each, tally := range round.Result.ByName {
			if !has[each] {
				continue
			}
			if all.Merge(tally.Timings[timing]); timing != loadgen.EventGap {
				failed := tally.Latency
				if each == "" { // the only request, whose latencies are the whole's
					failed = round.Result.Latency
				}
				all.Record(loadgen.Never, failed.Count()-failed.Correct().Count()+tally.Timings[loadgen.FirstByte].Count()-tally.Timings[timing].Count())
			}
		}
		return all
	}
}

func addTimingsOf(r *reading, name string, metrics result.Metrics) {
	of := func(timing loadgen.Timing) distribution { return newDistribution(r, timingOf(r, timing, name), false) }
	firstByte, firstEvent, gap := of(loadgen.FirstByte), of(loadgen.FirstEvent), of(loadgen.EventGap)
	firstByte.addCompared(metrics, result.FirstByteP50, 50)
	firstByte.addCompared(metrics, result.FirstByteP99, 99)
	for part, whole := range map[string]string{result.FirstByteP50: result.LatencyP50, result.FirstByteP99: result.LatencyP99} {
		if figure, has := metrics[part]; has && figure.Value > metrics[whole].Value { // its coarser histogram has rounded it up
			metrics[part] = metrics[whole]
		}
	}
	firstEvent.addCompared(metrics, result.FirstEventP50, 50)
	firstEvent.addCompared(metrics, result.FirstEventP99, 99)
	gap.addUncompared(metrics, result.EventGapP50, 50)
	gap.addCompared(metrics, result.EventGapP99, 99)
}

func addTimings(r *reading, row *result.Row) {
	addTimingsOf(r, everyRequest, row.Metrics)
	if events := func(r diagnose.Round) float64 { return r.Result.EventsPerSecond }; diagnose.Mean(r.rounds, events) > 0 {
		row.Metrics[result.EventsPerSecond] = summarize(r.rounds, events)
	}
	for name, times := range map[string]loadgen.Histogram{result.ConnectP50: r.account.Connect, result.HandshakeP50: r.account.Handshake} {
		if times != nil {
			row.Metrics[name] = result.Exact(result.Milliseconds(times.At(50)))
		}
	}
}

// limitedFigures gives the percentiles that have limits, other than those of the whole's latency. They have no blocks
// shorter than a round. The whole has, and shows how far slow requests come in bursts, so they get at least its margin.
func limitedFigures(r *reading) map[string]result.Percentile {
	points := map[string]result.Percentile{}
	whole := sync.OnceValue(func() distribution { return newDistribution(r, latency, true) })
	for _, limit := range r.c.Limits {
		if limit.Percent == 0 || limit.IsOfTheWhole() {
			continue
		}
		of := latencyOf(limit.Request)
		if limit.Timing != "" {
			of = timingOf(r, timingsByName[limit.Timing], limit.Request)
		}
		if d := newDistribution(r, of, false); d.supports(limit.Percent) {
			points[limit.Key()] = d.point(limit.Percent, whole().limitMargin(limit.Percent))
		}
	}
	return points
}
