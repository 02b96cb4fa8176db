// Package compare sets two saved results side by side. Their rounds were not
// interleaved, so nothing pairs them: an interval covers the noise within each
// run, and not the machine's drift between the two.
package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"routebench/internal/result"
	"routebench/internal/stats"
)

// Comparison is all that two results have to say about each other.
type Comparison struct {
	Before, After *result.Document
	Differences   []string // in machine, toolchain and the settings that leave figures comparable
	Cases         []Case
	Skipped       []string // cases that are not compared, and why
}

// Case is a case that both results measured in the same way.
type Case struct {
	result.Case
	Pairs []Pair
	// Drift is how many times slower the harness's own floor became, or 0 if unknown.
	Drift float64
}

// Pair is one subject in both results. A row is nil where a result lacks it.
type Pair struct {
	Before, After *result.Row
	Slowdown      stats.Interval
	Compared      bool // Slowdown is set
}

// New compares two results of run, or two of load.
func New(before, after *result.Document) (*Comparison, error) {
	if before.Kind() != after.Kind() || before.Kind() == "check" {
		return nil, fmt.Errorf("these are results of %s and of %s; compare takes two of run or two of load", before.Kind(), after.Kind())
	}
	c := &Comparison{Before: before, After: after, Differences: append(machineDifferences(before, after), precisionDifferences(before, after)...)}
	news := after.Groups()
	// match takes the new case that fits, and reports whether there was one.
	match := func(old result.Group, fits func(result.Group) bool) bool {
		at := slices.IndexFunc(news, fits)
		if at >= 0 {
			c.add(old, news[at])
			news = slices.Delete(news, at, at+1)
		}
		return at >= 0
	}
	alone := slices.DeleteFunc(before.Groups(), func(old result.Group) bool {
		return match(old, func(g result.Group) bool { return g.Holds(old.Rows[0]) })
	})
	for _, old := range alone {
		if !match(old, func(g result.Group) bool { return g.Name == old.Name }) {
			c.skip(old.Case, "only in the old result")
		}
	}
	for _, added := range news {
		c.skip(added.Case, "only in the new result")
	}
	return c, nil
}

// Empty reports whether no subject has figures that can be compared.
func (c *Comparison) Empty() bool {
	return !slices.ContainsFunc(c.Cases, func(c Case) bool {
		return slices.ContainsFunc(c.Pairs, func(p Pair) bool { return p.Before != nil && p.After != nil })
	})
}

func (c *Comparison) add(old, added result.Group) {
	if d := append(paramDifferences(old.Params, added.Params), settingDifferences(c.Before, c.After, old.Case, added.Case)...); len(d) > 0 {
		c.skip(old.Case, "differs in "+strings.Join(d, "; "))
		return
	}
	c.Cases = append(c.Cases, Case{old.Case, pairs(old, added), drift(old.Case, added.Case)})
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

func drift(before, after result.Case) float64 {
	for _, old := range before.Floors {
		for _, floor := range after.Floors {
			if was := old.Metrics[result.NsPerRequest].Value; old.RequestType == floor.RequestType && was > 0 {
				return floor.Metrics[result.NsPerRequest].Value / was
			}
		}
	}
	return 0
}
