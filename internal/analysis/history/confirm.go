package history

import (
	"math"
	"slices"

	"routebench/internal/analysis/rank"
	"routebench/internal/result"
	"routebench/internal/stats"
)

const (
	// alpha is strict, since a history confirms several suspects, and looks at each up to three times.
	alpha = 0.002
	// leastAllocations a request make a step. A table's mean moves by less than one where only some routes change.
	leastAllocations = 0.1
)

// difference is between two revisions of one run: a ratio, or for allocations their number.
type difference struct {
	metric        string
	shown, strict stats.Interval // at 95%, and at alpha
}

func beyondMargin(ratio float64) bool { return max(ratio, 1/ratio) > 1+result.TieMargin }

func (d difference) isSuspect() bool {
	if d.metric == result.AllocsPerRequest {
		return math.Abs(d.shown.Value) >= leastAllocations
	}
	return beyondMargin(d.shown.Value)
}

// isCertain asks that all of a ratio's interval lie beyond the margin, within which the linker's layout moves it.
func (d difference) isCertain() bool {
	if d.metric == result.AllocsPerRequest {
		return d.isSuspect() && (d.strict.Low > 0 || d.strict.High < 0)
	}
	return d.strict.Low > 1+result.TieMargin || d.strict.High < 1/(1+result.TieMargin)
}

func (d difference) isOpen() bool { return d.isSuspect() && !d.isCertain() }

func (s *Search) differences(rows Rows, from, to int) (differences []difference) {
	before, after := rows[from], rows[to]
	if !s.usable(before) || !s.usable(after) {
		return nil
	}
	if shown, compared := rank.Slowdown(after, before, s.metric, stats.Alpha); compared {
		strict, _ := rank.Slowdown(after, before, s.metric, alpha)
		differences = append(differences, difference{s.metric, shown, strict})
	}
	old, now := before.Metrics[result.AllocsPerRequest].Values(), after.Metrics[result.AllocsPerRequest].Values()
	rises := make([]float64, min(len(old), len(now)))
	for i := range rises {
		rises[i] = now[i] - old[i]
	}
	if len(rises) > 1 {
		differences = append(differences, difference{result.AllocsPerRequest, stats.Mean(rises, stats.Alpha), stats.Mean(rises, alpha)})
	}
	return differences
}

// confirm compares two revisions afresh.
func (s *Search) confirm(from, to int) (rows Rows, confirmed, unclear []result.Step) {
	rows = s.Measure(Confirming, []int{from, to}, func(rows Rows) bool {
		return slices.ContainsFunc(s.differences(rows, from, to), difference.isOpen)
	})
	for _, d := range s.differences(rows, from, to) {
		offset := 1.0
		if d.metric == result.AllocsPerRequest {
			offset = 0
		}
		step := result.Step{
			Case: s.Case.Name, Params: s.Case.Params, From: s.Revisions[from].Name, To: s.Revisions[to].Name,
			Title: s.Revisions[to].Title, Between: to - from - 1, Metric: d.metric,
			Value: d.shown.Value - offset, Low: d.shown.Low - offset, High: d.shown.High - offset,
			Before: rows[from].Metrics[d.metric].Value, After: rows[to].Metrics[d.metric].Value,
		}
		if d.isCertain() {
			confirmed = append(confirmed, step)
		} else if d.isSuspect() {
			unclear = append(unclear, step)
		}
	}
	return rows, confirmed, unclear
}

func changeOf(row, anchor *result.Row, metric string) *result.Change {
	ratio, compared := rank.Slowdown(row, anchor, metric, stats.Alpha)
	if !compared {
		return nil
	}
	return &result.Change{Metric: metric, Value: ratio.Value - 1, Low: ratio.Low - 1, High: ratio.High - 1}
}
