package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"routebench/internal/loadgen"
	"routebench/internal/result"
)

// Findings are the outcome of a diagnosis.
type Findings struct {
	Warnings []result.Warning
	AtLeast  bool // the generator limited the figure
	Pauses   *result.PauseSummary
}

func (f *Findings) warn(code, symptom, cause, remedy string) {
	f.Warnings = append(f.Warnings, result.NewWarning(code, symptom, cause, remedy))
}

// Has reports whether there is a warning with this code.
func (f *Findings) Has(code string) bool {
	return slices.ContainsFunc(f.Warnings, func(w result.Warning) bool { return w.Code == code })
}

// ClosedLoop diagnoses rounds in which every connection sent as fast as it was answered.
func ClosedLoop(e Evidence) (f Findings) {
	if len(e.Rounds) == 0 {
		return f
	}
	f.errorOnset(e)
	f.stalls(e)
	f.generatorBound(e)
	f.networkBound(e)
	f.thinkBound(e)
	f.pauses(e)
	f.surroundings(e)
	return f
}

// FixedRate diagnoses rounds at the rate in the evidence's Params.
func FixedRate(e Evidence) (f Findings) {
	if len(e.Rounds) == 0 {
		return f
	}
	f.errorOnset(e)
	if e.Params.RampTo > 0 {
		f.fellBehind(e)
	} else {
		f.stalls(e)
		f.rateMissed(e)
	}
	f.pauses(e)
	if e.Params.RampTo == 0 {
		f.degrades(e)
	}
	f.surroundings(e)
	return f
}

// Search is the outcome of the searches for the rate within an SLO.
type Search struct {
	SLO        string
	Percent    float64
	Held       float64 // the rate that is reported, or 0
	Capacities []Round // in a closed loop
	Holds      []Round // of the reported search, whether they held or not
}

// SLO diagnoses a search.
func SLO(e Evidence, s Search) (f Findings) {
	if e.Rounds = s.Capacities; len(e.Rounds) > 0 {
		f.stalls(e)
	} else { // the search climbed from below, and its busiest run is the nearest to a closed loop
		e.Rounds = []Round{slices.MaxFunc(s.Holds, func(a, b Round) int { return cmp.Compare(Throughput(a), Throughput(b)) })}
	}
	if s.Held > 0 && s.Held >= 0.8*Mean(e.Rounds, Throughput) {
		f.generatorBound(e)
		f.networkBound(e)
		f.connectionBound(e)
	}
	e.Rounds = s.Holds
	if s.Held == 0 {
		f.noRateHeld(e, s)
	}
	f.pauses(e)
	f.surroundings(e)
	return f
}

func (f *Findings) noRateHeld(e Evidence, s Search) {
	lowest := s.Holds[len(s.Holds)-1]
	tail := lowest.Result.Latency.At(s.Percent)
	seen, remedy := fmt.Sprintf("p%g was %s", s.Percent, Span(tail)), "loosen --slo"
	if tail >= loadgen.Never { // which no limit allows
		seen, remedy = fmt.Sprintf("over %.3g%% of the requests got no correct response", 100-s.Percent), ""
	} else if tail <= e.SLO.Latency() {
		seen, remedy = seen+", but the server fell behind or too few requests succeeded", ""
	}
	f.warn(result.RateMissed, fmt.Sprintf("did not meet %s at any rate that was tried: at %.0f requests a second, %s", s.SLO, lowest.Rate, seen), "", remedy)
}

// StalledThroughout reports whether each round of a closed loop shows the server serialized or starved.
func StalledThroughout(e Evidence) bool {
	for _, round := range e.Rounds {
		var f Findings
		e.Rounds = []Round{round}
		f.stalls(e)
		if len(f.Warnings) == 0 {
			return false
		}
	}
	return true
}
