package view

import (
	"strings"

	"routebench/internal/result"
)

const stoppedEarly = "the search stopped early, since requests kept hanging"

// huntSummary sums up check --random.
func huntSummary(doc *result.Document) Summary {
	baseline := doc.Settings.Baseline
	summary := Summary{Headline: "No subject was checked"}
	var faulty, sound, stopped []string
	findings := 0
	for _, row := range doc.Results {
		switch {
		case row.Hunt == nil || row.Hunt.Tables == 0:
			summary.Unranked = merge(summary.Unranked, Remark{Label: string(row.Status), Text: unrankedReason(row)}, row.ID)
		case row.Hunt.Stopped && len(row.Problems) == 0:
			stopped = append(stopped, row.ID)
			summary.Unranked = merge(summary.Unranked, Remark{Label: string(result.Inconclusive), Text: stoppedEarly}, row.ID)
		case len(row.Problems) > 0:
			faulty, findings = append(faulty, row.ID), findings+len(row.Problems)
		default:
			sound = append(sound, row.ID)
		}
	}
	bug := When(baseline != "", "new ") + "routing bug"
	noneFound := present(When(sound != nil, "None was found in "+Few(sound, 10)+"."))
	switch {
	case faulty != nil:
		summary.Headline, summary.Details = "Found "+bug+"s in "+Few(faulty, 3)+", with "+Plural(findings, "example"), noneFound
	case stopped != nil:
		summary.Headline, summary.Details = "The search stopped early in "+Few(stopped, 3)+", so "+bug+"s cannot be ruled out", noneFound
	case sound != nil:
		summary.Headline = "Found no " + bug + " in " + Few(sound, 3)
	}
	summary.Details = append(summary.Details, "The search had "+Plural(doc.Settings.RandomTables, "random table")+" of routes."+
		When(baseline != "", " What "+baseline+" gets wrong too is not counted."))
	return summary
}

// huntFacts say what a subject was asked, and what was not held against it.
func huntFacts(row result.Row) []string {
	h := row.Hunt
	if h == nil {
		return nil
	}
	return present("tested with "+Plural(h.Requests, "request")+" on "+Plural(h.Tables, "table"),
		When(h.Stopped, stoppedEarly),
		When(h.Shared > 0 && !h.Stopped, Plural(h.Shared, "fault")+" shared with the baseline"),
		When(h.Unshrunk > 0, Plural(h.Unshrunk, "further fault")+" not examined"),
		When(len(h.Conventions) > 0, "also seen, and allowed because it is by design: "+strings.Join(h.Conventions, "; ")))
}
