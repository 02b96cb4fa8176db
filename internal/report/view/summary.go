package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"routebench/internal/result"
)

// Summary is what a reader wants to know first.
type Summary struct {
	Case     string // the one that the headline speaks of
	Headline string
	Details  []string
	Unranked []Remark
}

// MainBoard picks the case that best stands for a document: a whole table
// before a single route. It returns nil if no case has any figures.
func MainBoard(boards []*Board) *Board {
	for _, suits := range []func(*Board) bool{
		func(b *Board) bool { return len(b.Ranked()) > 0 && b.sweepsTable() },
		func(b *Board) bool { return len(b.Ranked()) > 0 },
		func(b *Board) bool { return len(b.Entries) > 0 },
	} {
		if at := slices.IndexFunc(boards, suits); at >= 0 {
			return boards[at]
		}
	}
	return nil
}

// sweepsTable reports whether the case requests every route of its table.
func (b *Board) sweepsTable() bool {
	return slices.ContainsFunc(b.Columns, func(c Column) bool { return c.Key == result.NsPerSweep })
}

// Ranked leaves out the entries without a rank, whose figures would flatter them.
func (b *Board) Ranked() []Entry {
	return slices.DeleteFunc(slices.Clone(b.Entries), func(e Entry) bool { return e.Rank == 0 || e.Lead.Text == "" })
}

// NewSummary sums up a document and its boards.
func NewSummary(doc *result.Document, boards []*Board) Summary {
	switch {
	case doc.Kind() == "history":
		return historySummary(doc)
	case doc.Settings.RandomTables > 0:
		return huntSummary(doc)
	case doc.Kind() == "check":
		return checkSummary(doc)
	}
	summary := Summary{Headline: "No subject could be ranked", Unranked: unranked(boards)}
	if board := MainBoard(boards); board != nil && len(board.Ranked()) > 0 {
		summary.Case = board.Title
		summary.Headline, summary.Details = board.lead()
	}
	if firsts := firstPlaces(boards); firsts != "" {
		summary.Details = append(summary.Details, firsts)
	}
	for _, growth := range Growths(doc) {
		for _, finding := range growth.Findings {
			if !slices.Contains(summary.Details, finding) {
				summary.Details = append(summary.Details, finding)
			}
		}
	}
	return summary
}

func (b *Board) lead() (headline string, details []string) {
	ranked := b.Ranked()
	best := ranked[0]
	figure := func(e Entry) string {
		// The title of any other figure names its unit.
		return When(e.Lead.AtLeast, "at least ") + b.Lead.Format(e.Lead.Value) + When(b.Lead.Key == result.SustainedRate, " req/s")
	}
	var leaders []string
	for _, entry := range ranked {
		if entry.Leads {
			leaders = append(leaders, entry.ID)
		}
	}
	switch {
	case len(ranked) == 1 && b.Lead.Key == result.SustainedRate:
		return best.ID + " holds " + figure(best) + " within the SLO", nil
	case len(ranked) == 1:
		return best.ID + ": " + figure(best) + " " + strings.TrimPrefix(b.Lead.Title, "time "), nil
	case len(leaders) == 0:
		headline = best.ID + " has the best figure"
	case len(leaders) == 1:
		headline = best.ID + " leads"
	default:
		headline = Few(leaders, 4) + " are tied" + When(len(leaders) < len(ranked), " for the lead")
	}
	sentence := fmt.Sprintf("By %s, %s has %s.", b.Lead.Title, best.ID, figure(best))
	if len(leaders) > 1 {
		sentence = fmt.Sprintf("By %s, the leaders range from %s to %s.", b.Lead.Title, figure(best), figure(ranked[len(leaders)-1]))
	}
	if rest := ranked[max(len(leaders), 1):]; len(rest) > 0 {
		sentence += fmt.Sprintf(" Next is %s with %s", rest[0].ID, figure(rest[0]))
		if last := rest[len(rest)-1]; len(rest) > 1 {
			sentence += fmt.Sprintf("; last is %s with %s", last.ID, figure(last))
		}
		sentence += "."
	}
	sentence += When(len(ranked) < len(b.Rows), fmt.Sprintf(" Only %d of the %d could be ranked.", len(ranked), len(b.Rows)))
	details = []string{sentence}
	if best.Lead.AtLeast {
		details = append(details, "The generator, not the server, set that limit. CPU per request tells such servers apart.")
	}
	return headline, details
}

// Firsts counts the cases in which each subject ranks first among several.
func Firsts(boards []*Board) (counts map[string]int, contests int) {
	counts = map[string]int{}
	for _, board := range boards {
		ranked := board.Ranked()
		if len(ranked) < 2 {
			continue
		}
		contests++
		for _, entry := range ranked {
			if entry.Leads {
				counts[entry.ID]++
			}
		}
	}
	return counts, contests
}

func firstPlaces(boards []*Board) string {
	counts, contests := Firsts(boards)
	if contests < 3 || len(counts) == 0 {
		return ""
	}
	ids := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, id := range ids {
		ids[i] = fmt.Sprintf("%s in %d", id, counts[id])
	}
	return fmt.Sprintf("Of %d cases, first or tied for first: %s.", contests, Few(ids, 5))
}

// unranked gives one line for each subject and status, with the first case's reason.
func unranked(boards []*Board) []Remark {
	type key struct{ id, label string }
	var order []key
	reasons, cases := map[key]string{}, map[key][]string{}
	for _, board := range boards {
		for _, remark := range board.Unranked {
			for _, id := range remark.IDs {
				k := key{id, remark.Label}
				if cases[k] == nil {
					order, reasons[k] = append(order, k), remark.Text
				}
				cases[k] = append(cases[k], board.Title)
			}
		}
	}
	var remarks []Remark
	for _, k := range order {
		where := cases[k][0] + When(len(cases[k]) > 1, " and "+Plural(len(cases[k])-1, "more case"))
		remarks = merge(remarks, Remark{Label: k.label, Text: reasons[k] + When(len(boards) > 1, " (in "+where+")")}, k.id)
	}
	return remarks
}

func checkSummary(doc *result.Document) Summary {
	var summary Summary
	var passed []string
	scorecards := Scorecards(doc)
	for _, scorecard := range scorecards {
		if scorecard.Status == result.OK {
			passed = append(passed, scorecard.ID+When(len(scorecard.Warnings) > 0, " ("+strings.Join(scorecard.Warnings, ", ")+")"))
		} else {
			summary.Unranked = merge(summary.Unranked, Remark{Label: string(scorecard.Status), Text: strings.Join(scorecard.Why(), "; ")}, scorecard.ID)
		}
	}
	switch {
	case len(scorecards) == 0:
		summary.Headline = "No subject was checked"
	case len(scorecards) == 1:
		summary.Headline = scorecards[0].ID + " passes " + Count(float64(scorecards[0].Passed)) + " of " + Plural(scorecards[0].Cases, "case")
	default:
		summary.Headline = fmt.Sprintf("%d of %d subjects pass%s every case", len(passed), len(scorecards), When(len(passed) == 1, "es"))
		if len(passed) > 0 {
			summary.Details = []string{"Passing: " + Few(passed, 10) + "."}
		}
	}
	return summary
}
