package load

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/rounds"
)

// SLO is a limit on one percentile of latency.
type SLO struct {
	Percent float64
	Limit   time.Duration
}

// ParseSLO reads a limit such as p99=10ms or p99.9=50ms.
func ParseSLO(text string) (*SLO, error) {
	name, value, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(text, " ", "")), "=")
	digits, isPercentile := strings.CutPrefix(name, "p")
	if digits == "999" {
		digits = "99.9"
	}
	percent, percentErr := strconv.ParseFloat(digits, 64)
	limit, limitErr := time.ParseDuration(value)
	if !isPercentile || percentErr != nil || limitErr != nil || !(percent > 0 && percent < 100) || limit <= 0 {
		return nil, fmt.Errorf("%q is not a latency limit; write a percentile below 100 and a time, as in p99=10ms", text)
	}
	return &SLO{percent, limit}, nil
}

func (s *SLO) String() string { return fmt.Sprintf("p%g=%v", s.Percent, s.Limit) }

// heldBy counts a request that was given up as over the limit, which may be
// longer than the timeout.
func (s *SLO) heldBy(t turn) bool {
	inTime := t.Latency.Count() > 0 && t.Latency.At(s.Percent) <= s.Limit &&
		float64(t.TimedOut+t.Unanswered) <= float64(t.Sent)*(1-s.Percent/100)
	return inTime && t.ConnectionError+t.Unsent == 0 && !fellShort(t.RequestsPerSecond, t.rate, t.window)
}

// searchSteps of bisection find the rate to within 2% of the capacity.
const searchSteps = 6

// search is what one entrant's bisections have found.
type search struct {
	capacity turn // in a closed loop
	probes   map[float64][]turn
	held     []result.Sample
}

// searchRound bisects once between nothing and a quarter over the server's
// capacity. Every round starts from the same bounds, so that rounds are
// independent samples and their probes fall on one grid.
func (e *entrant) searchRound(ctx context.Context, round int, window time.Duration) {
	s := &e.search
	if s.probes == nil {
		var ok bool
		if s.capacity, ok = e.takeWarm(ctx, e.runner.plan(e.Case, 0, window)); !ok {
			return
		}
		s.probes = map[float64][]turn{}
	}
	low, high := 0.0, s.ceiling()
	var best turn
	for range searchSteps {
		rate := max(math.Round((low+high)/2), 1)
		t, ok := e.takeWarm(ctx, e.runner.plan(e.Case, rate, window))
		if !ok {
			return
		}
		s.probes[rate] = append(s.probes[rate], t)
		if e.Case.SLO.heldBy(t) {
			low, best = rate, t
		} else {
			high = rate
		}
	}
	s.held = append(s.held, result.Sample{Round: round, Value: low})
	if best.round = round; low > 0 {
		e.rounds = append(e.rounds, best)
	}
}

// sustained reaches at least one step of the grid up. Rounds that end on the
// same point agree only to within that.
func (s *search) sustained() result.Metric {
	metric := rounds.Summarize(s.held)
	metric.High = max(metric.High, metric.Value+s.ceiling()/(1<<searchSteps))
	metric.Bounds = []result.Bound{{Low: metric.Low, High: metric.High}}
	return metric
}

func (s *search) ceiling() float64 { return 1.25 * s.capacity.RequestsPerSecond }

// curve pools the probes of each rate. A rate counts as held if most of them held it.
func (s *search) curve(slo *SLO) (points []result.RatePoint) {
	for _, rate := range slices.Sorted(maps.Keys(s.probes)) {
		probes := s.probes[rate]
		var latency loadgen.Histogram
		held := 0
		for _, t := range probes {
			if latency.Merge(t.Latency); slo.heldBy(t) {
				held++
			}
		}
		points = append(points, result.RatePoint{
			Offered: rate, Achieved: mean(probes, throughput),
			LatencyMS: milliseconds(latency.At(slo.Percent)), Held: 2*held > len(probes),
		})
	}
	return points
}
