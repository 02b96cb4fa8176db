// Package rank compares the rows of one case, and ranks them.
package rank

import (
	"routebench/internal/result"
	"routebench/internal/stats"
)

// Slowdown estimates how many times worse a row is than another in a metric,
// from the rounds that both have. It is false where those are fewer than two.
func Slowdown(row, other *result.Row, metric string, alpha float64) (stats.Interval, bool) {
	var worse, better []float64
	for _, a := range row.Metrics[metric].Samples {
		for _, b := range other.Metrics[metric].Samples {
			if a.Round == b.Round && a.Value > 0 && b.Value > 0 {
				worse, better = append(worse, a.Value), append(better, b.Value)
			}
		}
	}
	if len(worse) < 2 {
		return stats.Interval{}, false
	}
	if result.HigherIsBetter(metric) {
		worse, better = better, worse
	}
	return stats.PairedRatio(worse, better, alpha), true
}

// beats reports whether a row is significantly better than another in a metric,
// and better by more than the tie margin. Nothing beats a figure that is only a
// lower bound.
func beats(row, other *result.Row, metric string) bool {
	better, worse := row.Metrics[metric], other.Metrics[metric]
	if other.Load != nil && other.Load.AtLeast {
		return false
	}
	if metric == result.SustainedRate && better.Value <= worse.High {
		return false // each has its own grid of rates, which pairing takes for a difference
	}
	// Rounds that gave zero cannot be paired.
	if result.HigherIsBetter(metric) && better.Low > worse.High*(1+result.TieMargin) {
		return true
	}
	slowdown, compared := Slowdown(other, row, metric, stats.Alpha)
	return compared && slowdown.Exceeds(result.TieMargin)
}

// Assign gives each rankable row of one case that has the metric one plus the
// number of such rows that beat it.
func Assign(rows []result.Row, metric string) {
	competes := func(row *result.Row) bool {
		_, measured := row.Metrics[metric]
		return measured && row.Rankable()
	}
	for i := range rows {
		if rows[i].Rank = 0; !competes(&rows[i]) {
			continue
		}
		rows[i].Rank = 1
		for j := range rows {
			if j != i && competes(&rows[j]) && beats(&rows[j], &rows[i], metric) {
				rows[i].Rank++
			}
		}
	}
}
