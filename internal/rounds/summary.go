package rounds

import (
	"math"
	"slices"

	"routebench/internal/result"
	"routebench/internal/stats"
)

// Summarize makes a metric of at least one sample: the geometric mean with its
// 95% interval, or the arithmetic mean where a sample is zero.
func Summarize(samples []result.Sample) result.Metric {
	values := result.Metric{Samples: samples}.Values()
	if slices.Min(values) == slices.Max(values) {
		return result.Metric{Value: values[0], Low: values[0], High: values[0], Samples: samples}
	}
	estimate := stats.Mean(values, stats.Alpha)
	if slices.Min(values) > 0 {
		estimate = stats.GeometricMean(values, stats.Alpha)
	}
	return result.Metric{Value: estimate.Value, Low: max(estimate.Low, 0), High: min(estimate.High, math.MaxFloat64), Samples: samples}
}
