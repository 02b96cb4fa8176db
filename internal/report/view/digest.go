package view

import (
	"slices"

	"routebench/internal/result"
)

// Digest is a report for a program: the outcome, and what led to it.
type Digest struct {
	Outcome    Outcome
	Title      string
	Headline   string
	Details    []string
	Caveats    []string
	Judgements []Judgement
}

// NewDigest makes that of a document whose strings are already clean.
func NewDigest(doc *result.Document) Digest {
	summary, _ := Arrange(doc)
	var lines []string
	for _, callout := range summary.Callouts {
		lines = slices.Concat(lines, []string{callout.Title + ":"}, callout.Lines)
	}
	failures := mapped(summary.Unranked, func(r Remark) string { return r.Sentence(nil) })
	return Digest{
		Outcome: OutcomeOf(doc), Title: title(doc), Headline: summary.Line(),
		Details: slices.Concat(summary.Details, failures, lines), Caveats: summary.Caveats, Judgements: Judgements(doc),
	}
}
