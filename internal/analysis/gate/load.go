package gate

import (
	"cmp"
	"slices"

	"routebench/internal/result"
	"routebench/internal/stats"
)

// A server under load is judged by its latencies and its errors, of all requests and of each request of its mix.
// A clear rise in any of them fails the gate. A pass needs proof of only some, since the others are too unsteady.

const (
	doubled = 1
	// mostErrors is the rise in the share of errors that a pass rules out.
	mostErrors = 0.01
	// figuresEach is how many figures are asked of the whole, and of each request.
	figuresEach, figuresOfAStream = 5, 3
	// leastGapMS is the shortest between events that is judged. Below it, a gap mostly shows how events share packets.
	leastGapMS = 1
)

func mixOf(row *result.Row) []result.RequestFigures {
	if row.Load == nil || row.Params.MixHash == "" {
		return nil
	}
	return row.Load.ByRequest
}

// judgesLatency is false of a built-in scenario in a closed loop, whose latency only repeats its throughput.
func judgesLatency(row *result.Row) bool {
	return row.Params.Rate > 0 || row.Case == "url" || row.Params.MixHash != ""
}

func (j judge) judgeLoad(whole *result.Change, row *result.Row) {
	before := cmp.Or(j.baseline.Load, &result.Load{})
	// In a closed loop a faster server gets more load, so its other requests may well take longer.
	sameLoad := judgesLatency(row) && (row.Params.Rate > 0 || whole.Value > -max(j.threshold, result.TieMargin)/2)
	figures := []*result.Change{j.bodies(row.Load.Bodies, before.Bodies)}
	if now, then := row.Load.Measured, before.Measured; now != nil && then != nil {
		figures = append(figures, j.errors(now.Sent-now.Right, now.Sent, then.Sent-then.Right, then.Sent, mostErrors))
	}
	if sameLoad {
		proven := result.LatencyMean // beside the metric, which is the median or the throughput
		if j.metric != result.LatencyP50 {
			proven = result.LatencyP50
		}
		figures = append(figures, j.rise(row.Metrics, j.baseline.Metrics, proven, j.threshold), j.alarm(row.Metrics, j.baseline.Metrics, result.LatencyP90))
		if slices.ContainsFunc(row.Load.Flows, func(flow result.FlowFigures) bool { return flow.ThinkMS > 0 }) { // then throughput does not stand for the mean
			figures = append(figures, j.rise(row.Metrics, j.baseline.Metrics, result.LatencyMean, j.threshold))
		}
		figures = append(figures, j.stream(row.Metrics, j.baseline.Metrics)...)
		// Only p99 covers the continuous run, in which a pause or a growing queue shows.
		whole.Tail = j.alarm(row.Metrics, j.baseline.Metrics, result.LatencyP99)
		if tail := whole.Tail; j.threshold > 0 && tail != nil && tail.Outcome == "" && tail.Value > max(doubled, j.threshold) {
			decide(tail, result.Inconclusive, result.GroundMayHaveDoubled)
		}
	}
	if cause := worst(figures...); worsen(whole, cause, result.GroundFigure) {
		whole.Cause = cause
	}
	worsen(whole, whole.Tail, result.GroundTail)
	for i := range mixOf(row) {
		request := &mixOf(row)[i]
		request.Change = j.request(request, sameLoad)
		worsen(whole, request.Change, result.GroundRequest)
	}
}

// request gives the change in the figure that decides a request's outcome.
func (j judge) request(now *result.RequestFigures, sameLoad bool) *result.Change {
	at := slices.IndexFunc(mixOf(j.baseline), func(other result.RequestFigures) bool { return other.Name == now.Name })
	if at < 0 {
		return nil
	}
	then := &mixOf(j.baseline)[at]
	mean := j.rise(now.Metrics, then.Metrics, result.LatencyMean, max(doubled, j.threshold))
	figures := []*result.Change{mean, j.errors(now.Errors, now.Sent, then.Errors, then.Sent, 1), j.bodies(now.Bodies, then.Bodies)}
	if !sameLoad && mean.Outcome == result.Regression && mean.High <= doubled {
		decide(mean, result.Pass)
	}
	for _, metric := range []string{result.LatencyP50, result.LatencyP90, result.LatencyP99} {
		if sameLoad {
			figures = append(figures, j.alarm(now.Metrics, then.Metrics, metric))
		}
	}
	if sameLoad {
		figures = append(figures, j.stream(now.Metrics, then.Metrics)...)
	}
	return worst(figures...)
}

func streams(metrics result.Metrics) bool {
	_, has := metrics[result.FirstEventP50]
	return has
}

// stream asks for proof that the time to the first event has not doubled.
func (j judge) stream(now, then result.Metrics) (figures []*result.Change) {
	if !streams(then) {
		return nil
	}
	figures = append(figures, j.rise(now, then, result.FirstEventP50, max(doubled, j.threshold)), j.alarm(now, then, result.FirstEventP99))
	if now[result.EventGapP99].Value >= leastGapMS {
		figures = append(figures, j.alarm(now, then, result.EventGapP99))
	}
	return figures
}

// alarm is a figure that can fail the gate, and need not be proven. It is nil where there is no interval.
func (j judge) alarm(now, then result.Metrics, metric string) *result.Change {
	change := j.rise(now, then, metric, j.threshold)
	switch {
	case slices.Contains(change.Grounds, result.GroundTooFewSamples):
		return nil
	case change.Outcome == result.Inconclusive:
		decide(change, "")
	}
	return change
}

// errors fails a share of errors that is clearly over the baseline's by the threshold, and passes one that is
// clearly not proof above it.
func (j judge) errors(failed, sent, failedBefore, sentBefore int64, proof float64) *result.Change {
	if j.threshold == 0 {
		return nil
	}
	share := func(part, whole int64, alpha float64) stats.Interval {
		return stats.Share(float64(part), float64(whole), alpha)
	}
	rise := func(alpha float64) stats.Interval {
		return stats.Difference(share(failed, sent, alpha), share(failedBefore, sentBefore, alpha))
	}
	loose, strict := rise(min(j.alpha, 0.01)), rise(j.alpha/float64(max(j.questions, figuresEach)))
	change := &result.Change{Metric: result.ErrorShare, Value: loose.Value, Low: strict.Low, High: loose.High}
	switch {
	case change.Low > j.threshold*float64(failedBefore)/float64(max(sentBefore, 1)):
		decide(change, result.Regression, result.GroundMoreErrors)
	case change.High <= proof:
		decide(change, result.Pass)
	default:
		decide(change, result.Inconclusive, result.GroundNearThreshold)
	}
	return change
}

// bodies keeps responses from passing that have halved or doubled in size unchecked, since they may no longer hold the work.
func (j judge) bodies(now, then result.Bodies) *result.Change {
	const slack = 32 // bytes, by which tiny bodies may differ
	ratio := (now.MeanBytes + slack) / (then.MeanBytes + slack)
	if j.threshold == 0 || !now.Unchecked || !then.Unchecked || ratio > 0.5 && ratio < 2 {
		return nil
	}
	change := &result.Change{Metric: result.BodyBytes, Value: now.MeanBytes/max(then.MeanBytes, 1) - 1}
	change.Low, change.High = change.Value, change.Value
	decide(change, result.Inconclusive, result.GroundOtherBodies)
	return change
}

var severities = map[result.Outcome]int{result.Inconclusive: 1, result.Regression: 2}

// worst is the first of those with the worst outcome.
func worst(changes ...*result.Change) (found *result.Change) {
	for _, change := range changes {
		if change != nil && (found == nil || severities[change.Outcome] > severities[found.Outcome]) {
			found = change
		}
	}
	return found
}

// worsen gives the whole the outcome of a part, unless its own is worse.
func worsen(whole, part *result.Change, ground result.Ground) bool {
	switch {
	case part == nil || severities[part.Outcome] < max(severities[whole.Outcome], 1):
		return false
	case part.Outcome != whole.Outcome:
		decide(whole, part.Outcome, ground)
	case !slices.Contains(whole.Grounds, ground):
		whole.Grounds = slices.Insert(whole.Grounds, 0, ground) // a part says more than the whole
	}
	return true
}

// lacksCulprit reports whether a regression shows so far only in requests that may have waited behind another.
func lacksCulprit(change *result.Change, row *result.Row) bool {
	if change.Outcome != result.Regression || mixOf(row) == nil {
		return false
	} else if row.Params.Rate > 0 && slices.Contains(change.Grounds, result.GroundTail) { // more turns would dilute what the continuous run showed
		return false
	}
	most := slices.MaxFunc(mixOf(row), func(a, b result.RequestFigures) int { return cmp.Compare(a.Gained(), b.Gained()) }).Change
	return most != nil && most.Outcome != result.Regression && most.Low > 0
}
