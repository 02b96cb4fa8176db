package figures

import (
	"maps"
	"math"
	"slices"

	"routebench/internal/analysis/require"
	"routebench/internal/experiment"
	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/rounds"
	"routebench/internal/stats"
)

var (
	curvePercents = []float64{10, 25, 50, 75, 90, 95, 98, 99, 99.5, 99.8, 99.9, 99.95, 99.99, 99.999, 100}
	// boundAlphas are the error rates at which a ranked figure keeps its interval.
	boundAlphas = []float64{stats.Alpha, 0.015, 0.005, 0.0015, 0.0005, 0.0001}
)

func latency(r diagnose.Round) loadgen.Histogram  { return r.Result.Latency }
func fromSend(r diagnose.Round) loadgen.Histogram { return r.Result.FromSend }

// milliseconds gives a percentile. One that falls among the requests without a correct response has no finite
// value, and is over the timeout and every correct response.
func (r *reading) milliseconds(h loadgen.Histogram, percent float64) (value float64, over bool) {
	if at := h.At(percent); at < loadgen.Never {
		return result.Milliseconds(at), false
	}
	return result.Milliseconds(max(r.c.Timeout, h.Correct().At(100))), true
}

func addLatency(r *reading, row *result.Row) {
	scheduled, sent := newDistribution(r, latency, true), newDistribution(r, fromSend, false)
	maps.Copy(row.Metrics, scheduled.compared())
	scheduled.addUncompared(row.Metrics, result.LatencyP999, 99.9)
	scheduled.addUncompared(row.Metrics, result.LatencyMax, 100)
	sent.addUncompared(row.Metrics, result.LatencyFromSendP50, 50)
	sent.addUncompared(row.Metrics, result.LatencyFromSendP99, 99)
	percents := slices.Clone(curvePercents)
	for _, limit := range r.c.Limits {
		if limit.IsOfTheWhole() {
			percents = append(percents, limit.Percent)
		}
	}
	slices.Sort(percents)
	for _, percent := range slices.Compact(percents) {
		if percent > 0 && scheduled.supports(percent) {
			row.Load.Percentiles = append(row.Load.Percentiles, scheduled.point(percent, 0))
		}
	}
}

// distribution is the latencies of all rounds together, so that a stall in one of them shows.
type distribution struct {
	r      *reading
	played []diagnose.Round
	of     func(diagnose.Round) loadgen.Histogram
	all    loadgen.Histogram
	blocks []loadgen.Histogram
}

// newDistribution divides the latencies into blocks, by round or by step. Slow requests come
// in bursts, so it is the blocks that are independent, and not the requests.
func newDistribution(r *reading, of func(diagnose.Round) loadgen.Histogram, bySteps bool) distribution {
	d := distribution{r: r, played: r.measured(), of: of, all: diagnose.Pooled(r.measured(), of)}
	for _, round := range d.played {
		if !bySteps || round.Result.Steps == nil {
			d.blocks = append(d.blocks, d.of(round))
			continue
		}
		for _, step := range round.Result.Steps {
			d.blocks = append(d.blocks, step.Latency)
		}
	}
	return d
}

// compared gives the figures that a gate compares. Where servers took turns, the mean, the median and p90 are
// those of the turns, and are compared round by round. p99 needs every request.
func (d distribution) compared() result.Metrics {
	metrics, turns := result.Metrics{}, d.r.pairedRounds()
	d.addCompared(metrics, result.LatencyP50, 50)
	d.addCompared(metrics, result.LatencyP90, 90)
	d.addCompared(metrics, result.LatencyP99, 99)
	if mean, measured := d.mean(turns); measured {
		metrics[result.LatencyMean] = mean
	}
	return metrics
}

func (d distribution) addCompared(metrics result.Metrics, name string, percent float64) {
	if !d.supports(percent) {
		return
	}
	metric := d.percentile(percent)
	if paired := d.byRound(d.r.pairedRounds(), percent); percent < 99 && len(paired.Samples) >= experiment.LeastRounds && !metric.Over {
		metric = paired
	}
	metrics[name] = metric
}

// addUncompared adds a percentile that is only shown, if there are enough requests for it.
func (d distribution) addUncompared(metrics result.Metrics, name string, percent float64) {
	if d.supports(percent) {
		metric := d.percentile(percent)
		metric.Bounds = nil
		metrics[name] = metric
	}
}

// byRound leaves out a round with too few requests to have any beyond the percentile.
func (d distribution) byRound(played []diagnose.Round, percent float64) (metric result.Metric) {
	for _, round := range played {
		if h := d.of(round); h.Count() > 0 && (percent == 100 || float64(h.Count())*(100-percent) >= 150) {
			value, _ := d.r.milliseconds(h, percent)
			metric.Samples = append(metric.Samples, result.Sample{Round: round.Number, Value: value})
		}
	}
	if metric.Samples == nil {
		return metric
	}
	return rounds.Summarize(metric.Samples)
}

// mean is that of the correct responses.
func (d distribution) mean(turns []diagnose.Round) (metric result.Metric, measured bool) {
	of := func(h loadgen.Histogram) float64 { mean, _ := h.Correct().Moments(); return result.Milliseconds(mean) }
	for _, round := range turns {
		if h := d.of(round); h.Correct() != nil && of(h) > 0 {
			metric.Samples = append(metric.Samples, result.Sample{Round: round.Number, Value: of(h)})
		}
	}
	if len(metric.Samples) >= experiment.LeastRounds {
		estimate := stats.Mean(metric.Values(), stats.Alpha)
		metric.Value, metric.Low, metric.High = estimate.Value, max(estimate.Low, 0), estimate.High
		return metric, true
	}
	correct := d.all.Correct()
	if metric = result.Exact(of(correct)); turns != nil || correct.Count() < 2*experiment.TailSamples {
		return metric, correct.Count() > 0
	}
	// Requests that wait in one queue are slow together, so the error of independent ones is doubled.
	_, deviation := correct.Moments()
	relative := 2 * result.Milliseconds(deviation) / metric.Value / math.Sqrt(float64(correct.Count()))
	var each []float64
	for _, round := range d.played {
		each = append(each, of(d.of(round)))
	}
	return bounded(metric, func(alpha float64) (low, high float64) {
		factor := max(math.Exp(stats.Normal(alpha)*relative), betweenRounds(each, alpha))
		return metric.Value / factor, metric.Value * factor
	}), true
}

func (d distribution) supports(percent float64) bool {
	count := float64(d.all.Count())
	return count > 0 && (percent == 100 || count >= experiment.LeastRequests(percent))
}

func (d distribution) at(percent float64) float64 {
	value, _ := d.r.milliseconds(d.all, percent)
	return value
}

// margin is how many points the share of requests beyond a percentile could be off, to judge by how the blocks differ at another.
func (d distribution) margin(percent, judgedAt, alpha float64) float64 {
	var over, all []float64
	limit := d.all.At(judgedAt)
	for _, block := range d.blocks {
		over, all = append(over, float64(block.Over(limit))), append(all, float64(block.Count()))
	}
	return 100 * stats.ShareMargin(over, all, 1-percent/100, alpha)
}

// marginBelow takes the margin anew at each lower end that it finds, until that stops moving. A stall of the
// machine slows a whole block, and the margin at the percentile itself sees only the slowest part of that.
func (d distribution) marginBelow(percent, margin, alpha float64) float64 {
	for last := 0.0; margin > 1.02*last; {
		last, margin = margin, max(margin, d.margin(percent, max(percent-margin, 0), alpha))
	}
	return margin
}

func (d distribution) limitMargin(percent float64) float64 {
	return d.margin(percent, percent, 2*require.Risk)
}

// point is a percentile as a limit reads it.
func (d distribution) point(percent, leastMargin float64) result.Percentile {
	point := result.Percentile{Percent: percent}
	point.MS, point.Over = d.r.milliseconds(d.all, percent)
	if atMost, over := d.r.milliseconds(d.all, min(percent+max(d.limitMargin(percent), leastMargin), 100)); !over {
		point.AtMostMS = atMost
	}
	return point
}

// percentile has Woodruff's interval: it asks how far the share of requests beyond
// the percentile could be off, and reads the latencies at those shares. That is
// widened where the rounds disagree, though never past the slowest request.
func (d distribution) percentile(percent float64) result.Metric {
	metric := d.byRound(d.played, percent)
	metric.Value, metric.Over = d.r.milliseconds(d.all, percent)
	return bounded(metric, func(alpha float64) (low, high float64) {
		above := d.margin(percent, percent, alpha)
		below := d.marginBelow(percent, above, alpha)
		factor := betweenRounds(metric.Values(), alpha)
		low = max(min(d.at(max(percent-below, 0)), metric.Value/factor), min(d.at(0.1), metric.Value))
		high = min(max(d.at(min(percent+above, 100)), metric.Value*factor), d.at(100))
		return low, high
	})
}

// bounded gives a metric the intervals by which it is compared with others.
func bounded(metric result.Metric, interval func(alpha float64) (low, high float64)) result.Metric {
	for _, alpha := range boundAlphas {
		low, high := interval(alpha)
		metric.Bounds = append(metric.Bounds, result.Bound{Alpha: alpha, Low: low, High: high})
	}
	metric.Low, metric.High = metric.Bounds[0].Low, metric.Bounds[0].High
	return metric
}

// betweenRounds is the factor by which a figure may be off, to judge by its rounds.
func betweenRounds(values []float64, alpha float64) float64 {
	const most = 1000 // keeps it finite
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v <= 0 })
	if len(values) < 2 {
		return 1
	}
	return math.Min(stats.ComparisonFactor(values, alpha), most)
}
