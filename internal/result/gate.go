package result

// Gate is the judgement of --fail-over over all rows.
type Gate struct {
	Threshold float64 `json:"threshold"` // 0.05 is 5%
	Outcome   Outcome `json:"outcome"`
}

// Outcome is a gate's judgement.
type Outcome string

// The outcomes of a gate.
const (
	Pass         Outcome = "pass"
	Regression   Outcome = "regression"
	Inconclusive Outcome = "inconclusive"
	// Unmeasured is said only of a whole result, whose baseline gave nothing to judge by.
	Unmeasured Outcome = "unmeasured"
)

// Change is a row's difference from the baseline. Positive is worse: 0.1 is
// 10% more time a request, or more latency.
type Change struct {
	Metric         string   `json:"metric"`
	Value          float64  `json:"value"`
	Low            float64  `json:"low"`
	High           float64  `json:"high"`
	Outcome        Outcome  `json:"outcome,omitempty"`         // under --fail-over
	Grounds        []Ground `json:"grounds,omitempty"`         // why it has no figures, or did not pass
	Reason         string   `json:"reason,omitempty"`          // the grounds, in words
	BaselineAllocs float64  `json:"baseline_allocs,omitempty"` // a request, where allocations are a ground
	// Tail is the change in p99, where that is not the Metric. It has an outcome only where that is clear.
	Tail *Change `json:"tail,omitempty"`
	// Cause is the change in the figure that gave the outcome, where that is neither the Metric nor p99.
	Cause *Change `json:"cause,omitempty"`
}

// What a Change may be of, besides a metric.
const (
	ErrorShare = "error_share" // its Value is the difference in the share of failed requests
	BodyBytes  = "body_bytes"
)

// Ground is one reason for a change's outcome.
type Ground string

// The grounds of a change.
const (
	GroundUnranked               Ground = "unranked" // the row has no figure to compare, and the baseline has one
	GroundMended                 Ground = "mended"   // the baseline has a fault that the row has not
	GroundBaselineUnbuilt        Ground = "baseline-unbuilt"
	GroundBaselineMisfit         Ground = "baseline-misfit" // a lookup fails with the adapter, which may have been written for a later API
	GroundTooFewSamples          Ground = "too-few-samples"
	GroundNothingServed          Ground = "nothing-served" // its rate is zero and the baseline's is not
	GroundSlower                 Ground = "slower"
	GroundNearThreshold          Ground = "near-threshold" // the interval lies across it
	GroundMoreAllocs             Ground = "more-allocs"
	GroundUnsteadyAllocs         Ground = "unsteady-allocs"
	GroundCachesURLs             Ground = "caches-urls" // the row has that warning, and the baseline has not
	GroundGeneratorBound         Ground = "generator-bound"
	GroundRateMissed             Ground = "rate-missed"
	GroundBaselineGeneratorBound Ground = "baseline-generator-bound"
	GroundBaselineRateMissed     Ground = "baseline-rate-missed"
	GroundTail                   Ground = "tail"    // the change's Tail has its outcome
	GroundRequest                Ground = "request" // the change of some request of the mix has its outcome
	GroundMoreErrors             Ground = "more-errors"
	GroundFigure                 Ground = "figure" // the change's Cause has its outcome
	GroundMayHaveDoubled         Ground = "may-have-doubled"
	GroundOtherBodies            Ground = "other-bodies"          // only their status was checked, and their size changed greatly
	GroundBaselineIntermittent   Ground = "baseline-intermittent" // it has no figures, for a fault that it did not always show
)

// Requirement is one limit of --require, held against a row.
type Requirement struct {
	Limit  string `json:"limit"`  // such as p99<20ms
	Figure string `json:"figure"` // p99, max, errors or rate
	// Request names the request of the mix that the limit is on. It is absent from a limit on the whole row.
	Request string `json:"request,omitempty"`
	// Value is in milliseconds, a share of the requests, or requests a second. It is absent where it was not measured.
	Value    *float64 `json:"value,omitempty"`
	Over     bool     `json:"over,omitempty"` // as in a Metric
	Standing Standing `json:"standing"`
}

// Standing says whether a requirement is met.
type Standing string

// The standings of a requirement.
const (
	Met     Standing = "met"
	Broken  Standing = "broken"
	Unknown Standing = "unknown"
)
