package view

import (
	"fmt"
	"slices"
	"strings"

	"routebench/internal/result"
)

// checkSummary only names those that failed, since the verdicts follow with the reasons.
func checkSummary(doc *result.Document) (summary Summary) {
	scorecards := Scorecards(doc)
	var passed, failed []string
	for _, scorecard := range scorecards {
		if scorecard.Status == result.OK {
			passed = append(passed, scorecard.ID)
		} else {
			failed = append(failed, scorecard.ID+" ("+string(scorecard.Status)+")")
		}
	}
	switch {
	case len(scorecards) == 0:
		summary.Headline = "No subject was checked"
	case len(scorecards) == 1 && failed != nil:
		summary.Headline = scorecards[0].ID + " passes " + Count(float64(scorecards[0].Passed)) + " of " + Plural(scorecards[0].Cases, "case")
	case failed == nil && len(passed) > 3:
		summary.Headline = fmt.Sprintf("All %d subjects answer correctly in every case that was checked", len(passed))
	case failed == nil:
		summary.Headline = List(passed) + " answer" + When(len(passed) == 1, "s") + " correctly in every case"
	default:
		summary.Headline = fmt.Sprintf("%d of %d subjects answer%s correctly in every case", len(passed), len(scorecards), When(len(passed) == 1, "s"))
		summary.Details = []string{When(len(failed) == 1, "The one that does not is ") + When(len(failed) > 1, "Those that do not are ") + Few(failed, 10) + "."}
	}
	return summary
}

// Changes names the probes that a subject answers otherwise than the one migrated from.
func Changes(doc *result.Document, id string) (names []string) {
	for _, probe := range doc.Behaviour {
		if Changed(answerOf(probe, doc.Settings.From), answerOf(probe, id)) {
			names = append(names, probe.Name)
		}
	}
	return names
}

// Changed reports whether two subjects were both asked, and answered differently.
func Changed(before, after result.Answer) bool {
	return before.Outcome != "" && after.Outcome != "" && before.Outcome != after.Outcome
}

// routed reports whether the row's subject ran, and was given a table.
func routed(row result.Row) bool {
	return row.Params.TableHash != "" && (row.Status == result.OK || slices.ContainsFunc(row.Problems, func(p result.Problem) bool { return p.Route != "" }))
}

func migrationSummary(doc *result.Document) (summary Summary) {
	from := doc.Settings.From
	var targets, counts []string
	for _, scorecard := range Scorecards(doc) {
		if scorecard.Status != result.OK {
			summary.Unranked = merge(summary.Unranked, Remark{Label: string(scorecard.Status), Text: strings.Join(scorecard.Why(), "; ")}, scorecard.ID)
		}
		// Only probes that differ are kept, so one that never routed a request would seem to change nothing.
		changes := Changes(doc, scorecard.ID)
		if scorecard.ID == from || changes == nil && !slices.ContainsFunc(doc.Results, func(row result.Row) bool { return row.ID == scorecard.ID && routed(row) }) {
			continue
		}
		count := Plural(len(changes), "behaviour")
		if counts != nil {
			count = Count(float64(len(changes)))
		}
		targets, counts = append(targets, scorecard.ID), append(counts, count+" with "+scorecard.ID)
		summary.Headline = "Moving from " + from + " to " + scorecard.ID + " changes " + When(changes == nil, "none of the behaviours that were probed") + When(changes != nil, count)
		if changes != nil {
			summary.Callouts = append(summary.Callouts, Callout{result.Inconclusive, "With " + scorecard.ID + ", " + Plural(len(changes), "change"), []string{strings.Join(changes, "; ")}})
		}
	}
	switch {
	case targets == nil:
		summary.Headline = "No router could be compared with " + from
	case len(targets) > 4:
		summary.Headline = fmt.Sprintf("What a move from %s changes, for each of %d routers", from, len(targets))
		summary.Details = []string{"It changes " + List(counts) + "."}
	case len(targets) > 1:
		summary.Headline = "Moving from " + from + " changes " + List(counts)
	}
	summary.Details = append(summary.Details, present(When(summary.Callouts != nil,
		"A change is a request that the new router would treat differently from "+from+". Each is shown below with an example."))...)
	if advice := doc.Advice; advice != nil {
		summary.Details = slices.Concat([]string{whoServes(advice) + "."}, whatTheyNeed(advice), summary.Details)
		if reasons := whoCannot(advice.Shortfalls); reasons != nil {
			summary.Callouts, summary.Unranked = append(summary.Callouts, Callout{Title: whoCannotTitle, Lines: reasons}), nil
		}
	}
	return summary
}
