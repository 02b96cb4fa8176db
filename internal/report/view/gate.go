package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/analysis/rank"
	"routebench/internal/result"
)

// Compared reports whether a row's change holds figures. A subject that lost
// its rank has an outcome and a reason only.
func Compared(row result.Row) bool {
	change := row.Change
	return change != nil && (change.Value != 0 || change.Low != 0 || change.High != 0 || row.Rankable() && change.Reason == "" && change.Grounds == nil)
}

// unproven says what a gate that passed has not shown to be within its threshold.
func unproven(doc *result.Document) (remarks []string) {
	for _, row := range where(doc.Results, func(row result.Row) bool { return row.Change != nil }) {
		var open []string
		if tail := row.Change.Tail; tail != nil && tail.Outcome == "" {
			open = append(open, "p99 ("+intervalOf(tail)+")")
		}
		for _, request := range mixOf(row) {
			if request.Change != nil && request.Change.High > doc.Gate.Threshold {
				open = append(open, strconv.Quote(request.Name)+" ("+intervalOf(request.Change)+")")
			}
		}
		if open != nil {
			remarks = append(remarks, "These figures of "+row.ID+" are not clearly worse, but vary too much to check against the threshold: "+Few(open, 5)+".")
		}
	}
	return remarks
}

func mixOf(row result.Row) []result.RequestFigures {
	if row.Params.MixHash == "" {
		return nil
	}
	return loadOf(row).ByRequest
}

// whichIsWorse explains the sign of a change.
func whichIsWorse(metric string) string {
	if result.HigherIsBetter(metric) {
		return "+ is better"
	}
	return "+ is worse"
}

// rowChange gives a row's difference from the baseline with its interval, if it has one.
func rowChange(row result.Row) (value, interval string) {
	if !Compared(row) {
		return "", ""
	}
	return changeIn(row.Change)
}

// byPart says, after an outcome, that it is not that of the figure beside it.
func byPart(change *result.Change) string {
	switch {
	case slices.Contains(change.Grounds, result.GroundSlower):
	case slices.Contains(change.Grounds, result.GroundRequest):
		return " in a request"
	case slices.Contains(change.Grounds, result.GroundTail):
		return " in p99"
	case slices.Contains(change.Grounds, result.GroundFigure):
		return " in " + figureNames[change.Cause.Metric]
	}
	return ""
}

// ownDirection gives a change in its metric's own direction. A result stores it as a slowdown.
func ownDirection(change *result.Change) result.Metric {
	if !result.HigherIsBetter(change.Metric) {
		return result.Metric{Value: change.Value, Low: change.Low, High: change.High}
	}
	inverse := func(slowdown float64) float64 { return 1/(1+slowdown) - 1 }
	return result.Metric{Value: inverse(change.Value), Low: inverse(change.High), High: inverse(change.Low)}
}

func changeIn(change *result.Change) (value, interval string) {
	own := ownDirection(change)
	return signed(own.Value), signed(own.Low) + " to " + signed(own.High)
}

func intervalOf(change *result.Change) string {
	_, interval := changeIn(change)
	return interval
}

var figureNames = map[string]string{
	result.LatencyP50: "the median", result.LatencyMean: "the mean", result.LatencyP90: "p90", result.LatencyP99: "p99",
	result.FirstEventP50: "the median time to the first event", result.FirstEventP99: "p99 of the time to the first event", result.EventGapP99: "p99 of the gaps between events",
	result.ErrorShare: "errors", result.BodyBytes: "the size of its responses",
}

// amongFailures follows the name of a percentile that has no finite value.
const amongFailures = "falls among requests that got no correct response"

// worsening says how a figure got worse, or may have.
func worsening(change *result.Change) string {
	value, interval := changeIn(change)
	size, figure := strings.TrimLeft(value, "+-")+" ("+interval+")", figureNames[change.Metric]
	has := func(ground result.Ground) bool { return slices.Contains(change.Grounds, ground) }
	switch {
	case has(result.GroundTooFewSamples):
		return "there are too few requests or rounds for an interval of " + cmp.Or(figure, change.Metric)
	case has(result.GroundMoreErrors):
		return "the share of failed requests rose by " + Count(100*change.Value) + " percentage points"
	case change.Metric == result.ErrorShare:
		return "there were too few requests to rule out that errors rose by a percentage point"
	case has(result.GroundOtherBodies):
		return figure + " changed by " + value + " and only their status was checked, so the work may differ; check the body with --expect-json or --expect-contains"
	case change.High >= rank.Boundless-1 && figure != "":
		return figure + " " + amongFailures
	case has(result.GroundMayHaveDoubled):
		return figure + " changed by " + value + " (" + interval + "), and may have doubled"
	case has(result.GroundNearThreshold):
		return cmp.Or(figure, columnOf(change.Metric).Title) + " changed by " + value + " (" + interval + "), which may be over the threshold or under it"
	case result.HigherIsBetter(change.Metric):
		return "throughput fell by " + size
	case figure != "":
		return figure + " rose by " + size
	}
	return "slower by " + size
}

// requestsInWords names the requests that gave a row its outcome. The one that gained most time
// is first, since the others may only have waited behind it.
func requestsInWords(row result.Row) string {
	requests := slices.SortedStableFunc(slices.Values(mixOf(row)), func(a, b result.RequestFigures) int { return cmp.Compare(b.Gained(), a.Gained()) })
	var suspect string
	if len(requests) > 0 && requests[0].Gained() > 0 && requests[0].Change.Low > 0 && requests[0].Change.Outcome != row.Change.Outcome {
		value, interval := changeIn(requests[0].Change)
		suspect = fmt.Sprintf("; it may only have waited behind %q, which slowed down more, by %s (%s)", requests[0].Name, value, interval)
	}
	requests = slices.DeleteFunc(requests, func(r result.RequestFigures) bool { return r.Change == nil || r.Change.Outcome != row.Change.Outcome })
	if len(requests) == 0 {
		return suspect
	}
	others := mapped(requests[1:], func(r result.RequestFigures) string { return strconv.Quote(r.Name) })
	return "in " + strconv.Quote(requests[0].Name) + ", " + requestWorsening(requests[0]) + When(others != nil, " (see also "+Few(others, 3)+")") + suspect
}

func requestWorsening(request result.RequestFigures) string {
	if slices.Contains(request.Change.Grounds, result.GroundMoreErrors) {
		return fmt.Sprintf("%s of %s failed", Count(request.Errors), Count(request.Sent))
	}
	return worsening(request.Change)
}

// ChangeReason puts the grounds of a row's change into words.
func ChangeReason(row result.Row) string {
	reasons := mapped(row.Change.Grounds, func(ground result.Ground) string { return groundInWords(ground, row) })
	mayMove := func(ground result.Ground) bool {
		return slices.Contains([]result.Ground{result.GroundNearThreshold, result.GroundTooFewSamples, result.GroundTail, result.GroundRequest, result.GroundFigure}, ground)
	}
	isOpen := row.Change.Outcome == result.Inconclusive && slices.ContainsFunc(row.Change.Grounds, mayMove) && !hasOtherBodies(row)
	return strings.Join(reasons, cmp.Or(When(mixOf(row) != nil, "; "), ", and ")) + When(isOpen, "; raise --rounds or -d, or use a quieter machine")
}

func hasOtherBodies(row result.Row) bool {
	differ := func(change *result.Change) bool { return change != nil && change.Metric == result.BodyBytes }
	return differ(row.Change.Cause) || slices.ContainsFunc(mixOf(row), func(r result.RequestFigures) bool { return differ(r.Change) })
}

func groundInWords(ground result.Ground, row result.Row) string {
	const (
		generatorBound = "was limited by the load generator or its network, which hides a slowdown; gate a costlier scenario, a fixed --rate, or 'routebench run'"
		rateMissed     = "did not keep up with the rate, so its latency measures a backlog; lower --rate"
	)
	change, overall := row.Change, When(mixOf(row) != nil, "overall, ")
	allocs := fmt.Sprintf("from %.2f to %.2f a request", change.BaselineAllocs, row.Metrics[result.AllocsPerRequest].Value)
	lost := When(change.Outcome == result.Regression, "it lost its rank, and is ") + WhyUnranked(row)
	if isOwnRow(row) {
		lost = "it " + fault(row)
	}
	return map[result.Ground]string{
		result.GroundUnranked:               lost,
		result.GroundTooFewSamples:          worsening(change),
		result.GroundFigure:                 overall + worsening(cmp.Or(change.Cause, change)),
		result.GroundBaselineIntermittent:   "the baseline has no figures to compare with, for a fault that it does not always show; run the gate again",
		result.GroundMended:                 "it fixes a fault in the baseline, so their speeds are not compared",
		result.GroundBaselineUnbuilt:        "it works, but the baseline could not be built, so there is no speed to compare with",
		result.GroundBaselineMisfit:         "it works, but the baseline does not with this adapter, as after a change to the router's API, so there is no speed to compare with",
		result.GroundNothingServed:          "its rate fell to zero",
		result.GroundSlower:                 worsening(change),
		result.GroundNearThreshold:          worsening(change),
		result.GroundTail:                   overall + worsening(cmp.Or(change.Tail, change)),
		result.GroundRequest:                requestsInWords(row),
		result.GroundMoreAllocs:             "allocations rose " + allocs,
		result.GroundUnsteadyAllocs:         "allocations went " + allocs + ", but vary between rounds; raise --rounds",
		result.GroundCachesURLs:             "it seems to remember the timed URLs (caches-urls) and the baseline does not, which could hide a slowdown; turn the cache off in its adapter",
		result.GroundGeneratorBound:         "it " + generatorBound,
		result.GroundRateMissed:             "it " + rateMissed,
		result.GroundBaselineGeneratorBound: "the baseline " + generatorBound,
		result.GroundBaselineRateMissed:     "the baseline " + rateMissed,
	}[ground]
}

// WhyUnranked says in one line why a row is not rankable.
func WhyUnranked(row result.Row) string {
	return whyUnranked(row).Label + When(row.Status != result.OK && row.Reason != "", ": "+row.Reason)
}
