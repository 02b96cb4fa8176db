package view

import (
	"slices"
	"strings"

	"routebench/internal/analysis/gate"
	"routebench/internal/analysis/require"
	"routebench/internal/result"
)

// Outcome is what a command, or one of its judgements, came to. Programs read these words, so they never change.
type Outcome string

// The outcomes, with the exit statuses that go with them.
const (
	Passed       Outcome = "pass"         // 0
	Unjudged     Outcome = "unjudged"     // 0, with no gate or limit to pass
	Failed       Outcome = "fail"         // 1
	Unmeasured   Outcome = "unmeasured"   // 3
	Inconclusive Outcome = "inconclusive" // 4
	Incomplete   Outcome = "incomplete"   // the command was interrupted, or ended with an error
)

// Succeeds reports whether a command with this outcome exits with 0.
func (o Outcome) Succeeds() bool { return o == Passed || o == Unjudged }

// OutcomeOf follows the exit status of the command that wrote the document. A test in package job holds the two together.
func OutcomeOf(doc *result.Document) Outcome {
	switch {
	case doc.Partial:
		return Incomplete
	case doc.Kind() == "history":
		return Unjudged
	case doc.Settings.RandomTables > 0:
		return outcomeOfSearch(doc)
	}
	return outcomeOfRows(doc)
}

func outcomeOfRows(doc *result.Document) Outcome {
	limits, gated := require.Conclude(doc), doc.Gate != nil
	switch {
	case doc.StoppedByBuilds() != nil:
		return Unmeasured
	case limits == result.Broken, gated && doc.Gate.Outcome == result.Regression:
		return Failed
	case gate.Unmeasured(doc) != nil:
		return Unmeasured
	case gated && doc.Gate.Outcome != result.Pass:
		return Inconclusive
	case measuredNothing(doc):
		return Unmeasured
	case limits == result.Unknown:
		return Inconclusive
	case gated, limits == result.Met:
		return Passed
	}
	return Unjudged
}

func measuredNothing(doc *result.Document) bool {
	if doc.Kind() != "check" {
		return !slices.ContainsFunc(doc.Results, func(row result.Row) bool { return row.Status == result.OK || row.Gateable() })
	}
	askedForMove := slices.ContainsFunc(doc.Command, func(word string) bool { return word == "--from" || strings.HasPrefix(word, "--from=") })
	return askedForMove && doc.Settings.From == "" ||
		!slices.ContainsFunc(doc.Results, func(row result.Row) bool { return row.Status != result.Failed && row.Status != result.Unavailable })
}

// outcomeOfSearch is that of check --random, which judges only against a baseline.
func outcomeOfSearch(doc *result.Document) Outcome {
	judges, ofRows := doc.Settings.Baseline != "", outcomeOfRows(doc)
	found := slices.ContainsFunc(doc.Results, func(row result.Row) bool {
		return slices.ContainsFunc(row.Problems, func(p result.Problem) bool { return p.File != "" })
	})
	askedTooLittle := slices.ContainsFunc(doc.Results, func(row result.Row) bool {
		if row.Status == result.OK && row.Hunt != nil {
			return row.Hunt.Stopped || judges && row.Hunt.Tables < result.LeastHuntedTables
		}
		return judges && row.Status != result.Unsupported && !row.HasProblem(result.ProblemBuild)
	})
	switch {
	case found && judges:
		return Failed
	case ofRows == Unmeasured && found: // a crash is a finding like any other
		return Unjudged
	case ofRows == Unmeasured:
		return Unmeasured
	case askedTooLittle:
		return Inconclusive
	case judges:
		return Passed
	}
	return Unjudged
}
