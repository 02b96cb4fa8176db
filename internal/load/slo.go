package load

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"routebench/internal/load/diagnose"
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

// mostLate is how many of so many requests may take longer than the limit.
func (s *SLO) mostLate(requests float64) int64 { return int64(requests * (100 - s.Percent) / 100) }

// heldBy counts a request that got no answer as over the limit, which may be
// longer than the timeout.
func (s *SLO) heldBy(r diagnose.Round) bool {
	lost := r.TimedOut + r.Unanswered + r.ConnectionError
	inTime := r.Latency.Count() > 0 && r.Latency.At(s.Percent) <= s.Limit && lost <= s.mostLate(float64(r.Sent))
	return inTime && !r.TooLate && r.Unsent == 0 && !diagnose.FellShort(r) && !diagnose.QueueGrew(r)
}
