package report_test

import (
	"strings"
	"testing"

	"routebench/internal/report"
	"routebench/internal/result"
)

func TestEveryGroundOfAChangeIsPutIntoWords(t *testing.T) {
	for want, grounds := range map[string][]result.Ground{
		"": nil,
		"it lost its rank, and is wrong: misroutes":                          {result.GroundUnranked},
		"there are too few":                                                  {result.GroundTooFewSamples},
		"time per request changed by +10.0% (+8.0% to +12.0%), which may be": {result.GroundNearThreshold},
		"allocations went from 2.00 to 2.50":                                 {result.GroundUnsteadyAllocs},
		"its rate fell to zero":                                              {result.GroundNothingServed},
		"it was limited by":                                                  {result.GroundGeneratorBound},
		"it did not keep up":                                                 {result.GroundRateMissed},
		"the baseline was limited by":                                        {result.GroundBaselineGeneratorBound},
		"the baseline did not keep up":                                       {result.GroundBaselineRateMissed},

		"slower by 10.0% (+8.0% to +12.0%), and allocations rose from 2.00 to 2.50 a request": {result.GroundSlower, result.GroundMoreAllocs},
	} {
		change := &result.Change{
			Metric: result.NsPerRequest, Value: 0.1, Low: 0.08, High: 0.12,
			Outcome: result.Regression, Grounds: grounds, BaselineAllocs: 2, Reason: "from an earlier look",
		}
		report.Word(resultOf("run", result.Row{
			Status: result.Wrong, Reason: "misroutes", Change: change, Metrics: result.Metrics{result.AllocsPerRequest: result.Exact(2.5)},
		}))
		if !strings.HasPrefix(change.Reason, want) || (change.Reason == "") != (want == "") {
			t.Errorf("%v gave %q; want %q", grounds, change.Reason, want)
		}
	}
}
