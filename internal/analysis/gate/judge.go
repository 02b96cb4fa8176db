package gate

import (
	"fmt"
	"math"
	"strings"

	"routebench/internal/analysis/rank"
	"routebench/internal/report/view"
	"routebench/internal/result"
	"routebench/internal/stats"
)

// leastAllocationRise is half an allocation a request, less a rounding error.
const leastAllocationRise = 0.5 - 1e-9

// judge is one look at one case.
type judge struct {
	baseline   *result.Row
	threshold  float64
	alpha      float64
	perRequest bool // what is timed is a request, and not the building of a table
	last       bool
}

// metricOf names the figure by which a row is compared.
func metricOf(row *result.Row) string {
	if _, timed := row.Metrics[result.NsPerRequest]; timed {
		return result.NsPerRequest
	}
	switch {
	case row.Params.SLO != "":
		return result.SustainedRate
	case row.Params.Rate > 0:
		return result.LatencyP99
	}
	return result.RequestsPerSecond
}

// WhyUnranked says in one line why a row is not rankable.
func WhyUnranked(row *result.Row) string {
	for _, code := range []string{result.Serialized, result.Starved} {
		if row.Status == result.OK && row.Warned(code) {
			return code
		}
	}
	return strings.TrimSuffix(string(row.Status)+": "+row.Reason, ": ")
}

// unranked judges a row without a rank, where the baseline has one.
func unranked(row *result.Row, metric string) *result.Change {
	if row.Status == result.Unavailable {
		return &result.Change{Metric: metric, Outcome: result.Inconclusive, Reason: WhyUnranked(row)}
	}
	return &result.Change{Metric: metric, Outcome: result.Regression, Reason: "lost its rank; " + WhyUnranked(row)}
}

// compare gives a row's change, and whether more rounds could alter its outcome.
func (j judge) compare(row *result.Row) (change *result.Change, unclear bool) {
	if !j.baseline.Rankable() || !row.Rankable() && j.threshold == 0 {
		return nil, false
	}
	if !row.Rankable() {
		return unranked(row, metricOf(j.baseline)), false
	}
	change = &result.Change{Metric: metricOf(j.baseline)}
	slowdown, paired := rank.Slowdown(row, j.baseline, change.Metric, j.alpha)
	if !paired {
		change.Reason = "an interval takes " + change.Metric + " from two rounds of both subjects, and there are too few requests or rounds for that; raise -d or --rounds"
		if j.threshold > 0 {
			change.Outcome = result.Inconclusive
		}
		return change, j.threshold > 0
	}
	// JSON has no infinity, which two far-apart rounds can give.
	change.Value, change.Low, change.High = slowdown.Value-1, slowdown.Low-1, min(slowdown.High-1, math.MaxFloat32)
	if j.threshold == 0 {
		return change, false
	}
	change.Outcome, change.Reason = j.speed(slowdown, change)
	if outcome, reason := j.allocations(row); outcome == result.Regression && change.Outcome == result.Regression {
		change.Reason += ", and " + reason
	} else if outcome == result.Regression || change.Outcome == result.Pass {
		change.Outcome, change.Reason = outcome, reason
	}
	// Against a limited baseline, a slowdown is if anything understated.
	if limit := limitOn(row); limit != "" && (generatorBound(row) || change.Outcome == result.Pass) {
		change.Outcome, change.Reason = result.Inconclusive, "it "+limit
		return change, false
	}
	if limit := limitOn(j.baseline); limit != "" && change.Outcome != result.Regression {
		change.Outcome, change.Reason = result.Inconclusive, "the baseline "+limit
		return change, !generatorBound(row) && slowdown.High > 1+j.threshold
	}
	return change, change.Outcome == result.Inconclusive
}

// speed waits for the interval to clear the threshold while it can. Only the
// last look settles for a slowdown that is significant and estimated over it.
func (j judge) speed(slowdown stats.Interval, change *result.Change) (result.Outcome, string) {
	value, interval := view.Change(result.Row{Status: result.OK, Change: change})
	figures := value + " (" + interval + ")"
	switch {
	case slowdown.High <= 1+j.threshold:
		return result.Pass, ""
	case slowdown.Low > 1+j.threshold || j.last && slowdown.Exceeds(j.threshold):
		return result.Regression, "slower by " + figures[1:]
	}
	return result.Inconclusive, figures + " may be over the threshold or under it; raise --rounds or -d, or use a quieter machine"
}

// allocations asks for significance too, since pools and maps make counts vary.
func (j judge) allocations(row *result.Row) (result.Outcome, string) {
	before, after := j.baseline.Metrics[result.AllocsPerRequest], row.Metrics[result.AllocsPerRequest]
	var rises []float64
	for i := range min(len(before.Samples), len(after.Samples)) {
		rises = append(rises, after.Samples[i].Value-before.Samples[i].Value)
	}
	if !j.perRequest || len(rises) == 0 {
		return result.Pass, ""
	}
	figures := fmt.Sprintf("from %.2f to %.2f a request", before.Value, after.Value)
	switch rise := stats.Mean(rises, j.alpha); {
	case rise.Value < leastAllocationRise:
		return result.Pass, ""
	case rise.Low > 0:
		return result.Regression, "allocations rose " + figures
	}
	return result.Inconclusive, "allocations went " + figures + ", but vary between rounds; raise --rounds"
}

func generatorBound(row *result.Row) bool {
	return row.Warned(result.GeneratorBound) || row.Load != nil && row.Load.AtLeast
}

// limitOn says what, other than the subject's speed, set a row's figure.
func limitOn(row *result.Row) string {
	switch {
	case generatorBound(row):
		return "was limited by the load generator, which hides a slowdown; gate a costlier scenario, a fixed --rate, or 'routebench run'"
	case row.Warned(result.RateMissed):
		return "did not keep up with the rate, so its latency measures a backlog; lower --rate"
	}
	return ""
}
