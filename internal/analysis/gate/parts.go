package gate

import (
	"cmp"
	"slices"

	"routebench/internal/result"
)

// A user's service is judged by its tail and by each request of its mix, as well as by the whole.
// Some of those figures are too unsteady to be held within a few percent. They fail the gate where they
// are clearly worse, and keep it open while they seem to have doubled, but need not prove themselves.

const (
	doubled = 1
	// steadyPerRound is how many latencies make a round's median steady.
	steadyPerRound = 50
	// Where steady requests make up this share of a mix, they speak for its median, which
	// may lie between a fast request and a slow one, and jump from one to the other.
	mostOfAMix = 0.8
	// leastErrors of one request can fail the gate, where their share is errorsRise times what may be expected.
	leastErrors, errorsRise = 10, 3
)

func mixOf(row *result.Row) []result.RequestFigures {
	if row.Load == nil || row.Params.MixHash == "" {
		return nil
	}
	return row.Load.ByRequest
}

func (j judge) parts(whole *result.Change, row *result.Row) {
	// In a closed loop a faster server gets more load, so its other requests may well take longer.
	sameLoad := row.Params.Rate > 0 || whole.Value > -max(j.threshold, result.TieMargin)/2
	requests, steadyShare := mixOf(row), 0.0
	for i := range requests {
		if j.request(&requests[i], sameLoad) {
			steadyShare += requests[i].Share
		}
	}
	if j.tail != "" {
		whole.Tail = j.unsteady(row, j.baseline, j.tail)
		if steadyShare >= mostOfAMix && j.seemsHarmless(whole) {
			decide(whole, result.Pass)
		}
		worsen(whole, whole.Tail, result.GroundTail)
	}
	for _, request := range requests {
		worsen(whole, request.Change, result.GroundRequest)
	}
}

// request fills in one's Change, and reports whether that had to prove itself.
func (j judge) request(request *result.RequestFigures, sameLoad bool) (steady bool) {
	baselines := mixOf(j.baseline)
	at := slices.IndexFunc(baselines, func(other result.RequestFigures) bool { return other.Name == request.Name })
	if request.Change = nil; at < 0 {
		return false
	}
	before := &baselines[at]
	now, then := &result.Row{Metrics: request.Metrics}, &result.Row{Metrics: before.Metrics}
	if steady = min(request.PerRound, before.PerRound) >= steadyPerRound && j.tail != ""; steady {
		var compared bool
		switch request.Change, compared = j.change(now, then, result.LatencyP50); {
		case !compared:
			seeming := request.Metrics[result.LatencyP50].Value/before.Metrics[result.LatencyP50].Value - 1
			request.Change.Value, request.Change.Low, request.Change.High = seeming, seeming, seeming
		case j.threshold > 0:
			j.speed(request.Change)
		}
	} else if sameLoad {
		request.Change = j.unsteady(now, then, result.LatencyP50)
	}
	expected := max(float64(before.Errors+1)/float64(before.Sent+1), j.maxErrors)
	if j.threshold > 0 && request.Errors >= leastErrors && float64(request.Errors) > errorsRise*expected*float64(request.Sent) {
		if request.Change == nil {
			request.Change = &result.Change{Metric: result.LatencyP50}
		}
		decide(request.Change, result.Regression, result.GroundMoreErrors)
	}
	return steady
}

// suspectsARequest reports whether more rounds could show an unsteady one to be over the threshold.
func (j judge) suspectsARequest(row *result.Row) bool {
	return slices.ContainsFunc(mixOf(row), func(r result.RequestFigures) bool {
		return r.Change != nil && r.Change.Outcome == "" && r.Change.Value > j.threshold
	})
}

// lacksCulprit reports whether a regression shows so far only in requests that may have waited behind another.
func (j judge) lacksCulprit(change *result.Change, row *result.Row) bool {
	if change.Outcome != result.Regression || mixOf(row) == nil {
		return false
	}
	most := slices.MaxFunc(mixOf(row), func(a, b result.RequestFigures) int { return cmp.Compare(a.Gained(), b.Gained()) }).Change
	return most != nil && most.Outcome != result.Regression && most.Value > j.threshold
}

// unsteady is nil where there is no interval.
func (j judge) unsteady(row, baseline *result.Row, metric string) *result.Change {
	change, compared := j.change(row, baseline, metric)
	if !compared {
		return nil
	}
	if j.threshold > 0 {
		j.speed(change)
	}
	if j.seemsHarmless(change) {
		decide(change, "")
	}
	return change
}

func (j judge) seemsHarmless(change *result.Change) bool {
	return change.Outcome == result.Inconclusive && change.Value < max(doubled, j.threshold)
}

// worsen gives the whole the outcome of a part, unless its own is worse.
func worsen(whole, part *result.Change, ground result.Ground) {
	switch {
	case part == nil || part.Outcome == "" || part.Outcome == result.Pass:
	case part.Outcome == whole.Outcome && !slices.Contains(whole.Grounds, ground):
		whole.Grounds = slices.Insert(whole.Grounds, 0, ground) // a part says more than the whole
	case part.Outcome != whole.Outcome && whole.Outcome != result.Regression:
		decide(whole, part.Outcome, ground)
	}
}
