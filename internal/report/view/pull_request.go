package view

import (
	"cmp"
	"slices"
	"strings"

	"routebench/internal/printable"
	"routebench/internal/result"
)

// What one screen has room for.
const (
	screenItems     = 4   // of each paragraph or list
	screenItemChars = 230 // of each of those
	screenRows      = 6
)

// goesInPullRequest reports whether a result is a test of somebody's change. A ranking is for a README, and is read whole.
func goesInPullRequest(doc *result.Document) bool {
	return doc.Gate != nil || testsService(doc) || slices.ContainsFunc(doc.Results, func(row result.Row) bool { return row.Required != nil })
}

// onOneScreen keeps the answer and the main figures in sight, and folds the rest.
func (b *builder) onOneScreen(report Report, boards []*Board) Report {
	var brief, callouts, rest []Block
	var cut bool
	shorten := func(lines []string) []string {
		short := mapped(lines[:min(len(lines), screenItems)], func(line string) string { return printable.Shorten(line, screenItemChars) })
		cut = cut || !slices.Equal(short, lines)
		return append(short, present(When(len(short) < len(lines), Count(len(lines)-len(short))+" more: see the details."))...)
	}
	for _, block := range report.Answer {
		switch whole := block.(type) {
		case Text:
			brief = append(brief, Text(shorten(whole)))
		case Caveats:
			brief = append(brief, Caveats(shorten(whole)))
		case Callout:
			callouts = append(callouts, Callout{whole.Outcome, whole.Title, shorten(whole.Lines)})
		case Notices:
			brief, cut = append(brief, whole[:min(len(whole), screenItems)]), cut || len(whole) > screenItems
		default:
			rest = append(rest, block)
		}
	}
	if cut {
		rest = report.Answer
	}
	for _, part := range report.Parts {
		rest = append(rest, Section{Title: part.Heading, Blocks: part.Blocks})
	}
	codes := mapped(Codes(b.doc.Results), func(r Remark) string { return r.Label })
	report.Parts, report.Answer = nil, join(brief,
		Caveats(present(When(codes != nil, "Warnings, which the details explain: "+Few(codes, screenItems)+"."))),
		callouts,
		b.table(b.mainFigures(boards)),
		Fold{Title: "Details: all figures, and how they were measured", Blocks: rest},
	)
	return report
}

// MainMetrics are those that a report keeps where it has room for few.
var MainMetrics = []string{result.NsPerRequest, result.AllocsPerRequest, result.SustainedRate, result.RequestsPerSecond, result.LatencyP50, result.LatencyP99}

// mainFigures has the worst rows, each below its baseline.
func (b *builder) mainFigures(boards []*Board) (table Table) {
	worst := func(rows ...result.Row) Outcome {
		outcomes := []Outcome{Passed}
		for _, row := range where(rows, func(row result.Row) bool { return row.ID != b.doc.Settings.Baseline }) {
			outcomes = append(outcomes, mapped(append(gateJudgements(b.doc, row), limitJudgements(row)...), func(j Judgement) Outcome { return j.Outcome })...)
		}
		return slices.MinFunc(outcomes, WorstFirst)
	}
	table.head(HoldsWords, cmp.Or(When(testsService(b.doc), "load"), "case"))
	table.head(HoldsSubjects, noun(b.doc))
	table.head(HoldsFigures, mapped(MainMetrics, func(metric string) string { return strings.TrimSuffix(columnOf(metric).Head, "/req") })...)
	table.head(HoldsFigures, "errors", "change", "interval")
	table.head(HoldsVerdicts, "gate")
	var changed []string
	for _, board := range slices.SortedStableFunc(slices.Values(boards), func(x, y *Board) int { return WorstFirst(worst(x.Rows...), worst(y.Rows...)) }) {
		rows := slices.SortedStableFunc(slices.Values(board.Rows), func(x, y result.Row) int { return WorstFirst(worst(x), worst(y)) })
		for _, row := range baselineFirst(rows, b.doc.Settings.Baseline) {
			var errors, outcome string
			if measured := loadOf(row).Measured; measured != nil {
				errors = Count(significant(100*measured.ErrorShare(), 2)) + "%"
			}
			if row.Change != nil {
				outcome = string(row.Change.Outcome) + byPart(row.Change)
				changed = append(changed, board.Column(row.Change.Metric).Title+" ("+whichIsWorse(row.Change.Metric)+")")
			}
			value, interval := rowChange(row)
			table.row(slices.Concat(
				[]string{When(len(boards) > 1, board.Title), When(!testsLoneService(b.doc), row.ID)},
				mapped(MainMetrics, func(metric string) string { return board.Column(metric).Cell(row).Text }),
				[]string{errors, value, interval, outcome},
			)...)
		}
	}
	table.Note = When(changed != nil, "The change is in "+List(distinct(changed))+", against "+b.doc.Settings.Baseline+". ") +
		When(len(table.Rows) > screenRows, "The details have "+Plural(len(table.Rows)-screenRows, "more row")+".")
	table.Rows = table.Rows[:min(len(table.Rows), screenRows)]
	return table
}
