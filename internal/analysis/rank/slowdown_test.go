package rank_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"routebench/internal/analysis/rank"
	"routebench/internal/result"
	"routebench/internal/stats"
)

func bounded(metric string, value float64, bounds ...result.Bound) result.Row {
	row := rowOf(metric, 6, 6, 6) // samples that say otherwise, and must be ignored
	m := row.Metrics[metric]
	m.Value, m.Low, m.High, m.Bounds = value, bounds[0].Low, bounds[0].High, bounds
	row.Metrics[metric] = m
	return row
}

func TestSlowdownByBounds(t *testing.T) {
	// The logarithms reach 0.3 and 0.4, and then twice as far, so the ratio's reaches 0.5 and 1.
	tail := func(value, reach float64) result.Row {
		return bounded(result.LatencyP99, value,
			result.Bound{Alpha: 0.05, Low: value / math.Exp(reach), High: value * math.Exp(reach)},
			result.Bound{Alpha: 0.01, Low: value / math.Exp(2*reach), High: value * math.Exp(2*reach)})
	}
	held := func(rate, refused float64) result.Row {
		return bounded(result.SustainedRate, rate, result.Bound{Alpha: 0.001, Low: rate, High: refused})
	}
	around := func(value, reach float64) stats.Interval {
		return stats.Interval{Value: value, Low: value / math.Exp(reach), High: value * math.Exp(reach)}
	}
	for name, test := range map[string]struct {
		row, other result.Row
		metric     string
		alpha      float64
		want       stats.Interval
	}{
		"the first bound":  {tail(60, 0.3), tail(6, 0.4), result.LatencyP99, 0.05, around(10, 0.5)},
		"the next smaller": {tail(60, 0.3), tail(6, 0.4), result.LatencyP99, 0.049, around(10, 1)},
		"past the last":    {tail(60, 0.3), tail(6, 0.4), result.LatencyP99, 0.001, around(10, 3.2905/2.5758)},
		"no rate held":     {held(0, 100), held(1000, 1200), result.SustainedRate, 0.05, stats.Interval{Value: rank.Boundless, Low: 10, High: rank.Boundless}},
		"neither held one": {held(0, 100), held(0, 100), result.SustainedRate, 0.05, stats.Interval{Value: 1, High: rank.Boundless}},
	} {
		for _, slowdown := range []func(*result.Row, *result.Row, string, float64) (stats.Interval, bool){rank.Slowdown, rank.SlowdownAcrossRuns} {
			got, compared := slowdown(&test.row, &test.other, test.metric, test.alpha)
			if !compared || fmt.Sprintf("%.4g", got) != fmt.Sprintf("%.4g", test.want) {
				t.Errorf("%s: got %v; want %v", name, got, test.want)
			}
		}
	}
}

func TestRoundsThatGaveNothingCount(t *testing.T) {
	stalling := rowOf(result.RequestsPerSecond, slices.Repeat([]float64{100, 0, 0}, 4)...)
	rows := []result.Row{stalling, steady(result.RequestsPerSecond, 100, 1)}
	if got := ranksOf(rows, result.RequestsPerSecond); !slices.Equal(got, []int{2, 1}) || math.Abs(rows[0].Ratio.Value-3) > 1e-9 {
		t.Errorf("ranks %v, and the ratio %+v", got, rows[0].Ratio)
	}
}
