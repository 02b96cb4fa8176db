package load

import (
	"fmt"
	"slices"

	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/rounds"
)

// tailSamples is how many requests must lie beyond a percentile for it to be shown.
const tailSamples = 5

var curvePercents = []float64{10, 25, 50, 75, 90, 95, 98, 99, 99.5, 99.8, 99.9, 99.95, 99.99, 99.999, 100}

func throughput(t turn) float64    { return t.RequestsPerSecond }
func generatorBusy(t turn) float64 { return t.Busy }

// summarize makes the entrant's row from the rounds so far.
func (e *entrant) summarize() result.Row {
	row, load := e.row, e.load
	row.Warnings, row.Notes = slices.Clone(row.Warnings), slices.Clone(row.Notes)
	load.Requests = result.Accounting(e.counts)
	if e.counts.Sent > 0 {
		row.Load = &load
	}
	if !e.alive() {
		return row
	}
	row.Metrics = result.Metrics{}
	load.Unverified = e.runner.Generator == loadgen.Wrk
	if e.lastSlip != "" {
		row.Notes = append(row.Notes, "the last connection error was: "+e.lastSlip)
	}
	if e.Case.SLO != nil {
		load.Curve = e.search.curve(e.Case.SLO)
	}
	if len(e.rounds) > 0 {
		e.addThroughput(&row)
		e.addLatency(&row)
	}
	e.diagnose(&row)
	return row
}

func (e *entrant) addThroughput(row *result.Row) {
	metrics, load := row.Metrics, row.Load
	for _, t := range e.rounds {
		row.Iterations += t.Right
	}
	metrics[result.RequestsPerSecond] = summarize(e.rounds, throughput)
	megabytes := func(t turn) float64 { return t.BytesPerSecond / 1e6 }
	metrics[result.MegabytesPerSecond] = summarize(e.rounds, megabytes)
	if requests := mean(e.rounds, throughput); requests > 0 {
		load.ResponseBytes = mean(e.rounds, megabytes) * 1e6 / requests
	}
	load.GeneratorBusy = mean(e.rounds, generatorBusy)
	if e.Case.SLO != nil {
		metrics[result.SustainedRate] = e.search.sustained()
	} else if e.Case.Delay > 0 && e.Case.Params.Rate == 0 {
		ideal := float64(e.Case.Params.Connections) / e.Case.Delay.Seconds()
		metrics[result.ShareOfIdeal] = summarize(e.rounds, func(t turn) float64 { return t.RequestsPerSecond / ideal })
	}
	if e.memory > 0 {
		metrics[result.ServerRSS] = result.Exact(e.memory)
		metrics[result.ServerCPUPerRequest] = summarize(e.rounds, turn.cpuMicros)
		load.ServerBusy = min(1, mean(e.rounds, turn.cores)/float64(e.runner.CPUs.Workers))
	}
	if len(e.common) > 0 {
		metrics[result.ServerCPUAtCommonRate] = summarize(e.common, turn.cpuMicros)
		load.CommonRate = e.common[0].rate
	}
}

func (e *entrant) addLatency(row *result.Row) {
	scheduled := func(t turn) loadgen.Histogram { return t.Latency }
	all := e.addPercentiles(row, scheduled, map[string]float64{
		result.LatencyP50: 50, result.LatencyP99: 99, result.LatencyP999: 99.9, result.LatencyMax: 100,
	})
	e.addPercentiles(row, func(t turn) loadgen.Histogram { return t.FromSend }, map[string]float64{
		result.LatencyFromSendP50: 50, result.LatencyFromSendP99: 99,
	})
	for _, percent := range curvePercents {
		if supports(all, percent) {
			row.Load.Percentiles = append(row.Load.Percentiles, result.Percentile{Percent: percent, MS: milliseconds(all.At(percent))})
		}
	}
	if e.Case.RankedBy() == result.LatencyP99 && !supports(all, 99) {
		row.Notes = append(row.Notes, fmt.Sprintf("has no p99, and so no rank: that takes %d requests and it had %d; raise -d", 100*tailSamples, all.Count()))
	}
}

// addPercentiles takes each value from all rounds together, so that a stall in
// one of them shows. The interval is that of a round's value, widened to hold it.
func (e *entrant) addPercentiles(row *result.Row, of func(turn) loadgen.Histogram, percents map[string]float64) loadgen.Histogram {
	all := pool(e.rounds, of)
	for name, percent := range percents {
		if supports(all, percent) {
			metric := summarize(e.rounds, func(t turn) float64 { return milliseconds(of(t).At(percent)) })
			metric.Value = milliseconds(all.At(percent))
			metric.Low, metric.High = min(metric.Low, metric.Value), max(metric.High, metric.Value)
			row.Metrics[name] = metric
		}
	}
	return all
}

func supports(h loadgen.Histogram, percent float64) bool {
	return h.Count() > 0 && (percent == 100 || float64(h.Count())*(100-percent)/100 >= tailSamples-1e-6)
}

func pool(turns []turn, of func(turn) loadgen.Histogram) (all loadgen.Histogram) {
	for _, t := range turns {
		all.Merge(of(t))
	}
	return all
}

func summarize(turns []turn, of func(turn) float64) result.Metric {
	samples := make([]result.Sample, len(turns))
	for i, t := range turns {
		samples[i] = result.Sample{Round: t.round, Value: of(t)}
	}
	return rounds.Summarize(samples)
}

func mean(turns []turn, of func(turn) float64) (sum float64) {
	for _, t := range turns {
		sum += of(t) / float64(len(turns))
	}
	return sum
}
