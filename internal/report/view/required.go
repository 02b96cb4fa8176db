package view

import (
	"strings"

	"routebench/internal/analysis/require"
	"routebench/internal/result"
)

// Callout is a judgement that a report sets apart.
type Callout struct {
	Outcome result.Outcome // its tone
	Title   string
	Lines   []string
}

// Callouts are the gate's outcome, that of --require, and a history's steps.
func Callouts(doc *result.Document) (callouts []Callout) {
	callouts = historyCallouts(doc)
	if title, reasons := Gate(doc); title != "" {
		callouts = append(callouts, Callout{doc.Gate.Outcome, title, reasons})
	}
	limits := map[result.Standing]Callout{
		result.Met:     {Outcome: result.Pass, Title: "Limits: all met"},
		result.Broken:  {Outcome: result.Regression, Title: "Limits: broken"},
		result.Unknown: {Outcome: result.Inconclusive, Title: "Limits: could not be checked"},
	}[require.Conclude(doc)]
	if limits.Title == "" {
		return callouts
	}
	for _, row := range doc.Results {
		var parts []string
		if row.Status != result.OK && row.Required != nil {
			parts = append(parts, "it is "+string(row.Status)+", so none of its figures counts")
		}
		for _, requirement := range row.Required {
			parts = append(parts, requirementInWords(requirement))
		}
		if parts != nil && doc.Partial {
			parts[0] = "until the run was cut short, " + parts[0]
		}
		if parts != nil {
			limits.Lines = append(limits.Lines, row.ID+When(len(doc.Cases) > 1, " in "+CaseTitle(doc.CaseOf(row)))+": "+strings.Join(parts, "; "))
		}
	}
	return append(callouts, limits)
}

func requirementInWords(r result.Requirement) string {
	if r.Value == nil {
		return r.Limit + " is unknown, for lack of requests"
	}
	figure := Millis(*r.Value)
	switch r.Figure {
	case require.Errors:
		figure = Count(100**r.Value) + "%"
	case require.Rate:
		figure = Number(*r.Value) + " req/s"
	}
	if r.Standing == result.Unknown {
		return r.Limit + " is unknown, since the generator could send only " + figure
	}
	return r.Limit + " is " + string(r.Standing) + ", at " + figure
}
