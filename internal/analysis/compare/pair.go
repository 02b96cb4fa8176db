package compare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"routebench/internal/result"
	"routebench/internal/stats"
)

// Pair is one subject in both results. A row is nil where a result lacks it.
type Pair struct {
	Before, After *result.Row
	Slowdown      stats.Interval
	Compared      bool // Slowdown is set
}

// Finding is what a pair shows.
type Finding int

// The findings.
const (
	NotCompared Finding = iota
	LostRank
	GainedRank
	GeneratorBound
	Slower
	Faster
	NoClearChange
)

// Finding judges the pair.
func (p Pair) Finding() Finding {
	switch {
	case p.Before == nil || p.After == nil:
		return NotCompared
	case p.Before.Rankable() && !p.After.Rankable():
		return LostRank
	case !p.Before.Rankable() && p.After.Rankable():
		return GainedRank
	case !p.Compared:
		return NotCompared
	case p.Before.AtLeast() || p.After.AtLeast():
		return GeneratorBound
	case p.Slowdown.Exceeds(result.TieMargin):
		return Slower
	case p.Slowdown.Inverse().Exceeds(result.TieMargin):
		return Faster
	}
	return NoClearChange
}

// Differences lists what changed about the subject, apart from its speed.
func (p Pair) Differences() []Difference {
	if p.Before == nil || p.After == nil {
		return nil
	}
	var d differences
	d.add("id", p.Before.ID, p.After.ID)
	d.add("version", p.Before.Version, p.After.Version)
	before, had := p.Before.Metrics[result.AllocsPerRequest]
	after, has := p.After.Metrics[result.AllocsPerRequest]
	if had && has && math.Abs(after.Value-before.Value) >= 0.1 {
		d.add(result.AllocsPerRequest, before.Value, after.Value)
	}
	return d
}

// pairs matches rows by ID, and the rest by subject where that leaves no doubt,
// so that chi@v5.0.0 meets chi@v5.2.3.
func pairs(old, added result.Group) []Pair {
	var pairs []Pair
	news := slices.Clone(added.Rows)
	take := func(p *Pair, matches func(result.Row) bool) {
		if at := slices.IndexFunc(news, matches); at >= 0 {
			row := news[at]
			p.After, news = &row, slices.Delete(news, at, at+1)
			p.Slowdown, p.Compared = slowdown(p.Before, p.After, old.RankedBy)
		}
	}
	for i := range old.Rows {
		pairs = append(pairs, Pair{Before: &old.Rows[i]})
		take(&pairs[i], func(row result.Row) bool { return row.ID == old.Rows[i].ID })
	}
	left := map[string][2]int{}
	for _, p := range pairs {
		if n := left[p.Before.Subject]; p.After == nil {
			left[p.Before.Subject] = [2]int{n[0] + 1, 0}
		}
	}
	for _, row := range news {
		left[row.Subject] = [2]int{left[row.Subject][0], left[row.Subject][1] + 1}
	}
	for i, p := range pairs {
		if p.After == nil && left[p.Before.Subject] == [2]int{1, 1} {
			take(&pairs[i], func(row result.Row) bool { return row.Subject == p.Before.Subject })
		}
	}
	for i := range news {
		pairs = append(pairs, Pair{After: &news[i]})
	}
	return pairs
}

// slowdown is Welch's interval on the logarithms of the rounds.
func slowdown(before, after *result.Row, metric string) (stats.Interval, bool) {
	var means, errors [2]float64
	var freedom float64
	for i, row := range []*result.Row{before, after} {
		logs := row.Metrics[metric].Values()
		if !row.Rankable() || len(logs) < 2 || slices.Min(logs) <= 0 {
			return stats.Interval{}, false
		}
		for j := range logs {
			logs[j] = math.Log(logs[j])
		}
		mean, variance := stat.MeanVariance(logs, nil)
		means[i], errors[i] = mean, variance/float64(len(logs))
		freedom += errors[i] * errors[i] / float64(len(logs)-1)
	}
	difference, total, margin := means[1]-means[0], errors[0]+errors[1], 0.0
	if result.HigherIsBetter(metric) {
		difference = -difference
	}
	if freedom > 0 {
		margin = distuv.StudentsT{Sigma: 1, Nu: total * total / freedom}.Quantile(1-stats.Alpha/2) * math.Sqrt(total)
	}
	return stats.Interval{Value: math.Exp(difference), Low: math.Exp(difference - margin), High: math.Exp(difference + margin)}, true
}
