package view

import (
	"cmp"
	"slices"
	"strings"

	"routebench/internal/analysis/rank"
	"routebench/internal/result"
)

// withChange leads with the gate, or else with the change from the baseline. The ranking then says nothing more.
func (s Summary) withChange(doc *result.Document, boards []*Board) Summary {
	if doc.Gate != nil {
		headline, reasons := gateVerdict(doc)
		return Summary{Case: When(len(boards) == 1, s.Case), Headline: headline, Tone: doc.Gate.Outcome, Details: reasons}
	}
	main := mainBoard(boards)
	if main == nil || doc.Advice != nil {
		return s
	}
	if compared := where(main.Rows, Compared); compared != nil {
		slices.Reverse(compared) // so that the slowest leads
		s.Headline = compared[0].ID + " " + comparedWith(compared[0].Change, doc.Settings.Baseline)
		s.Details = mapped(compared, func(row result.Row) string { return changeInWords(row, main) })
	}
	return s
}

// comparedWith follows a subject's name.
func comparedWith(change *result.Change, baseline string) string {
	value, _ := changeIn(change)
	size, isWorse := strings.TrimLeft(value, "+-"), change.Value > 0
	pick := func(worse, better string) string { return When(isWorse, worse) + When(!isWorse, better) }
	switch {
	case change.Low <= 0 && change.High >= 0:
		return "is neither clearly slower nor faster than " + baseline
	case change.High >= rank.Boundless-1 && figureNames[change.Metric] != "":
		return "has no finite " + columnOf(change.Metric).Title + ", unlike " + baseline
	case result.HigherIsBetter(change.Metric):
		return "answers " + size + pick(" fewer", " more") + " requests a second than " + baseline
	case change.Metric == result.NsPerRequest && !isWorse:
		return "takes " + size + " less time than " + baseline
	case change.Metric == result.NsPerRequest:
		return "is " + size + " slower than " + baseline
	}
	return "has a " + size + pick(" higher ", " lower ") + columnOf(change.Metric).Title + " than " + baseline
}

func changeInWords(row result.Row, board *Board) string {
	value, interval := rowChange(row)
	return "For " + row.ID + ", " + board.Column(row.Change.Metric).Title + " changed by " + value + " (" + interval + ")."
}

// gateVerdict says whether the gate passed, by how much, and why.
func gateVerdict(doc *result.Document) (headline string, reasons []string) {
	baseline, threshold := cmp.Or(doc.Settings.Baseline, "the old result"), Count(doc.Gate.Threshold*100)+"%"
	deciding := where(doc.Results, func(row result.Row) bool { return row.Change != nil && row.Change.Outcome == doc.Gate.Outcome })
	slices.SortStableFunc(deciding, func(a, b result.Row) int { return cmp.Compare(b.Change.Value, a.Change.Value) })
	headline = map[result.Outcome]string{
		result.Pass: "Gate passed", result.Regression: "Gate failed", result.Inconclusive: "Gate inconclusive",
		result.Unmeasured: "Gate not judged: " + baseline + " could not be measured",
	}[doc.Gate.Outcome]
	if len(deciding) > 0 {
		headline += ": " + gateFinding(deciding, baseline, threshold)
	}
	reasons = gateReasons(doc)
	if doc.Gate.Outcome == result.Pass && len(deciding) > 0 && Compared(deciding[0]) {
		worst := deciding[0]
		where := cmp.Or(inCases(doc, caseOf(doc, worst)), " this")
		reasons = append(reasons, When(len(deciding) > 1, "The worst result was"+where+". ")+changeInWords(worst, &Board{}))
		reasons = append(reasons, unproven(doc)...)
	}
	return headline, append(reasons, "The gate fails a change that is clearly over "+threshold+" slower than the baseline"+
		When(slices.ContainsFunc(doc.Results, countsAllocations), ", allocates more")+" or answers wrongly.")
}

func countsAllocations(row result.Row) bool {
	_, counts := row.Metrics[result.AllocsPerRequest]
	return counts
}

// gateReasons gives one sentence to all cases in which a subject falls short in the same way.
func gateReasons(doc *result.Document) []string {
	var reasons []Remark // with the titles of cases in place of IDs
	for _, row := range doc.Results {
		switch {
		case row.ID == doc.Settings.Baseline && row.Status != result.OK && len(row.Problems) > 0:
			reasons = merge(reasons, Remark{Label: "The baseline", Text: " " + fault(row)}, caseOf(doc, row))
		case row.Change != nil && row.Change.Outcome != "" && (row.Change.Outcome != result.Pass || row.Change.Grounds != nil):
			value, interval := rowChange(row)
			reasons = merge(reasons, Remark{Label: row.ID, Text: ": " + cmp.Or(row.Change.Reason, value+" ("+interval+")")}, caseOf(doc, row))
		}
	}
	return mapped(reasons, func(r Remark) string { return r.Label + inCases(doc, r.IDs...) + r.Text + "." })
}

func inCases(doc *result.Document, titles ...string) string {
	return When(len(doc.Cases) > 1, cmp.Or(When(testsService(doc), " at "), " in ")+Few(titles, 3))
}

// gateFinding words the rows that gave the gate its outcome, the worst first.
func gateFinding(rows []result.Row, baseline, threshold string) string {
	row := rows[0]
	has := func(ground result.Ground) bool { return slices.Contains(row.Change.Grounds, ground) }
	switch outcome := row.Change.Outcome; {
	case has(result.GroundMended):
		return row.ID + " fixes a fault in " + baseline
	case outcome == result.Pass:
		ids := distinct(mapped(rows, func(passed result.Row) string { return passed.ID }))
		return withVerb(ids, "is", "are") + " not over " + threshold + " slower than " + baseline
	case has(result.GroundBaselineMisfit):
		return baseline + " does not work with this adapter"
	case has(result.GroundBaselineUnbuilt):
		return baseline + " could not be built"
	case outcome == result.Inconclusive && has(result.GroundFigure) && row.Change.Cause.Metric == result.ErrorShare:
		return row.ID + " may or may not fail more requests than " + baseline
	case outcome == result.Inconclusive && !hasOtherBodies(row) && (has(result.GroundNearThreshold) || has(result.GroundFigure) || row.Change.Grounds == nil):
		return row.ID + " may or may not be over " + threshold + " slower than " + baseline
	case outcome == result.Inconclusive:
		return row.ID + " could not be fairly compared with " + baseline
	case !Compared(row) || has(result.GroundNothingServed):
		return row.ID + " has a fault that " + baseline + " does not"
	case has(result.GroundMoreAllocs) && !has(result.GroundSlower),
		row.Change.Grounds == nil && row.Change.Low <= 0: // the first release stored no grounds, and had no other for this
		return row.ID + " allocates more than " + baseline
	case has(result.GroundSlower) || row.Change.Grounds == nil:
		return row.ID + " " + comparedWith(row.Change, baseline)
	case has(result.GroundFigure) && row.Change.Cause.Metric == result.ErrorShare:
		return row.ID + " fails more requests than " + baseline
	case has(result.GroundFigure):
		return row.ID + " " + comparedWith(row.Change.Cause, baseline)
	case has(result.GroundTail) && row.Change.Tail != nil:
		return row.ID + " " + comparedWith(row.Change.Tail, baseline)
	}
	return row.ID + " does worse than " + baseline + " on some requests"
}
