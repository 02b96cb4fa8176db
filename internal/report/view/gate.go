package view

import (
	"cmp"
	"fmt"
	"strings"

	"routebench/internal/result"
)

// Gate states the gate's outcome, and why each row did not pass.
func Gate(doc *result.Document) (outcome string, reasons []string) {
	if doc.Gate == nil {
		return "", nil
	}
	for _, row := range doc.Results {
		if row.Change == nil || row.Change.Outcome == "" || row.Change.Outcome == result.Pass {
			continue
		}
		value, interval := Change(row)
		reasons = append(reasons, fmt.Sprintf("%s in %s, %s: %s", row.ID, CaseTitle(doc.CaseOf(row)),
			row.Change.Outcome, cmp.Or(row.Change.Reason, value+" ("+interval+")")))
	}
	return fmt.Sprintf("Gate: %s (threshold %s%%%s)", doc.Gate.Outcome, Count(doc.Gate.Threshold*100),
		When(doc.Settings.Baseline != "", ", against "+doc.Settings.Baseline)), reasons
}

// Compared reports whether a row's change holds figures. A subject that lost
// its rank has an outcome and a reason only.
func Compared(row result.Row) bool {
	change := row.Change
	return change != nil && (change.Value != 0 || change.Low != 0 || change.High != 0 || row.Rankable() && change.Reason == "" && change.Grounds == nil)
}

// ChangeHeading says what the changes are measured against.
func ChangeHeading(doc *result.Document) string {
	return "Change against " + cmp.Or(doc.Settings.Baseline, "the baseline") + " (+ is worse)"
}

// Change gives a row's difference from the baseline with its interval, if it has one.
func Change(row result.Row) (value, interval string) {
	if !Compared(row) {
		return "", ""
	}
	return Signed(row.Change.Value, row.Change.Low, row.Change.High)
}

// ChangeReason puts the grounds of a row's change into words.
func ChangeReason(row result.Row) string {
	reasons := make([]string, len(row.Change.Grounds))
	for i, ground := range row.Change.Grounds {
		reasons[i] = groundInWords(ground, row)
	}
	return strings.Join(reasons, ", and ")
}

func groundInWords(ground result.Ground, row result.Row) string {
	const (
		generatorBound = "was limited by the load generator, which hides a slowdown; gate a costlier scenario, a fixed --rate, or 'routebench run'"
		rateMissed     = "did not keep up with the rate, so its latency measures a backlog; lower --rate"
	)
	change := row.Change
	value, interval := Signed(change.Value, change.Low, change.High)
	allocs := fmt.Sprintf("from %.2f to %.2f a request", change.BaselineAllocs, row.Metrics[result.AllocsPerRequest].Value)
	return map[result.Ground]string{
		result.GroundUnranked:               When(change.Outcome == result.Regression, "lost its rank; ") + WhyUnranked(row),
		result.GroundTooFewSamples:          "there are too few requests or rounds for an interval of " + change.Metric + "; raise -d or --rounds",
		result.GroundNothingServed:          "its rate fell to zero",
		result.GroundSlower:                 "slower by " + Percent(change.Value) + " (" + interval + ")",
		result.GroundNearThreshold:          value + " (" + interval + ") may be over the threshold or under it; raise --rounds or -d, or use a quieter machine",
		result.GroundMoreAllocs:             "allocations rose " + allocs,
		result.GroundUnsteadyAllocs:         "allocations went " + allocs + ", but vary between rounds; raise --rounds",
		result.GroundCachesURLs:             "it seems to remember the timed URLs (caches-urls) and the baseline does not, which could hide a slowdown; turn the cache off in its adapter",
		result.GroundGeneratorBound:         "it " + generatorBound,
		result.GroundRateMissed:             "it " + rateMissed,
		result.GroundBaselineGeneratorBound: "the baseline " + generatorBound,
		result.GroundBaselineRateMissed:     "the baseline " + rateMissed,
	}[ground]
}

// WhyUnranked says in one line why a row is not rankable.
func WhyUnranked(row result.Row) string {
	return unrankedLabel(row) + When(row.Status != result.OK && row.Reason != "", ": "+row.Reason)
}
