// Package gate sets subjects against a baseline, and judges whether they got worse.
//
// Every look asks one question: does the interval of the change lie wholly over
// the threshold, or wholly under it? A case is looked at after its planned rounds,
// then after twice and four times as many, for as long as neither holds.
//
// The gate can err in two ways, and each has a chance of at most 5%: that it fails
// a change which is within the threshold, and that it passes one which is beyond.
// That rate is split over the looks, the cases and the subjects, so neither looking
// again nor comparing more makes an error likelier.
package gate

import (
	"cmp"
	"slices"

	"routebench/internal/analysis/rank"
	"routebench/internal/result"
	"routebench/internal/stats"
)

// Looks is how often a case may be judged.
const Looks = len(errorRates)

// errorRates are each look's part of the 5%. The last look gets most, since the
// hard cases end there.
var errorRates = [...]float64{0.005, 0.005, 0.04}

// MoreRounds is how many rounds follow a look that settled nothing: as many as have been played.
func MoreRounds(planned, look int) int { return planned << look }

// Gate compares the rows of one command with its baseline's.
type Gate struct {
	Baseline  string  // a subject's ID
	Threshold float64 // 0.05 is 5%; with 0, changes are shown and not judged
	Cases     int     // how many the command measures
	Rounds    int     // planned for each case
	// Built says that routebench built the baseline, so that a fault lies in its code. A running service may just be down.
	Built bool
	// Untyped says that the baseline is a lookup. An adapter that was written for a later API may then fail only as it runs.
	Untyped bool
}

// Look fills in the Change of a case's ranked rows, and returns how many more
// rounds it takes to look again, or 0 if it is done. Looks count from 0.
func (g Gate) Look(c result.Case, rows []result.Row, look int) (moreRounds int) {
	at := slices.IndexFunc(rows, func(row result.Row) bool { return row.ID == g.Baseline })
	if at < 0 {
		return 0
	}
	j := g.judge(c, &rows[at])
	j.built, j.untyped = g.Built, g.Untyped
	if g.Threshold > 0 {
		// Each end of an interval guards against one of the two errors.
		j.alpha = 2 * errorRates[look] / float64(max(g.Cases, 1)*max(len(rows)-1, 1))
	}
	for i := range rows {
		if i == at {
			continue
		}
		change, unclear := j.compare(&rows[i])
		rows[i].Change = change
		if unclear && look < Looks-1 {
			moreRounds = MoreRounds(g.Rounds, look)
		}
	}
	return moreRounds
}

func (g Gate) judge(c result.Case, baseline *result.Row) judge {
	j := judge{baseline: baseline, metric: cmp.Or(c.GatedBy, c.RankedBy), threshold: g.Threshold, alpha: stats.Alpha, perRequest: c.Unit == "", slowdown: rank.Slowdown, questions: 1}
	if judgesLatency(baseline) {
		j.questions = figuresEach
		if streams(baseline.Metrics) {
			j.questions += figuresOfAStream
		}
		j.questions *= 1 + len(mixOf(baseline))
	}
	return j
}

// AcrossRuns fills in the Change of a row against that of another result. There is one
// look, and Cases counts all such comparisons.
func (g Gate) AcrossRuns(c result.Case, row, before *result.Row) {
	j := g.judge(c, before)
	j.slowdown, j.alpha = rank.SlowdownAcrossRuns, 2*stats.Alpha/float64(max(g.Cases, 1))
	row.Change, _ = j.compare(row)
}

// Conclude gives the judgement of a whole result: the worst of its rows'. It first
// amends those of subjects that lost their rank after the last look.
func Conclude(document *result.Document) result.Outcome {
	for i := range document.Results {
		if row := &document.Results[i]; row.Change != nil && !row.Gateable() {
			row.Change = unranked(row, row.Change.Metric)
		}
	}
	has := func(outcome result.Outcome) bool {
		return slices.ContainsFunc(document.Results, func(row result.Row) bool {
			return row.Change != nil && row.Change.Outcome == outcome
		})
	}
	switch {
	case has(result.Regression):
		return result.Regression
	case Unmeasured(document) != nil:
		return result.Unmeasured
	case has(result.Inconclusive) || !has(result.Pass) || document.Partial:
		return result.Inconclusive
	}
	return result.Pass
}

// Unmeasured returns a row that shows that the baseline could not be measured:
// it failed in some case, or can be compared in none. A case that it merely does not
// serve is no such fault.
func Unmeasured(document *result.Document) *result.Row {
	gaps, measured := Gaps(document)
	for i, row := range gaps {
		if !measured || row.Status == result.Failed {
			return &gaps[i]
		}
	}
	return nil
}

// Gaps lists the baseline's rows that left some subject unjudged, and
// reports whether it has others.
func Gaps(document *result.Document) (gaps []result.Row, measured bool) {
	for _, row := range document.Results {
		isUnjudged := func(other result.Row) bool {
			return other.ID != row.ID && other.Case == row.Case && other.Params.Equal(row.Params) && (other.Change == nil || other.Change.Outcome == "")
		}
		switch {
		case row.ID != document.Settings.Baseline:
		case row.Gateable() || !slices.ContainsFunc(document.Results, isUnjudged):
			measured = true
		default:
			gaps = append(gaps, row)
		}
	}
	return gaps, measured
}
