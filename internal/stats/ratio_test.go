package stats_test

import (
	"math"
	"testing"

	"routebench/internal/stats"
)

func TestDriftKeepsTheTestOfEqualityAndFollowsTheEvidence(t *testing.T) {
	for _, pairs := range []int{2, 10, 40} {
		for _, ratio := range []float64{1.05, 1.5, 4, 100} {
			previous := 0.0
			for low := 0.505; low < ratio; low *= 1.02 {
				high := ratio * ratio / low
				wide := stats.Interval{Value: ratio, Low: low, High: high}.WithDrift(pairs)
				if (wide.Low > 1) != (low > 1) || wide.Low > low || wide.Low <= previous {
					t.Fatalf("%d pairs, ratio %v: the low end %v became %v, after %v", pairs, ratio, low, wide.Low, previous)
				}
				inverse := stats.Interval{Value: 1 / ratio, Low: 1 / high, High: 1 / low}.WithDrift(pairs)
				if math.Abs(inverse.High*wide.Low-1) > 1e-9 {
					t.Fatalf("%v is not the inverse of %v", inverse, wide)
				}
				previous = wide.Low
			}
		}
	}
}
