package view

import (
	"cmp"
	"slices"
	"strconv"

	"routebench/internal/analysis/require"
	"routebench/internal/result"
)

// Judgement is what one limit, or the gate, found of a row or of one of its requests.
type Judgement struct {
	Outcome  Outcome
	ID, Case string
	Limit    string // "" for the gate
	Request  string // "" for the row as a whole
	Message  string
}

// Name stays the same from run to run, so that a CI system can follow it.
func (j Judgement) Name() string {
	return cmp.Or(When(j.Limit != "", "limit "+j.Limit), "gate") + When(j.Request != "", " on "+strconv.Quote(j.Request))
}

// Judgements lists those of a document, row by row. Where the command exits with 0, each is Passed or Unjudged.
func Judgements(doc *result.Document) (all []Judgement) {
	whole := OutcomeOf(doc)
	for _, row := range doc.Results {
		for _, j := range append(gateJudgements(doc, row), limitJudgements(row)...) {
			j.ID, j.Case = row.ID, caseOf(doc, row)
			if j.Outcome == Passed && whole == Incomplete {
				j.Outcome, j.Message = Incomplete, cutShort+j.Message
			} else if j.Outcome == Unjudged && !whole.Succeeds() {
				j.Outcome = Inconclusive
			}
			all = append(all, j)
		}
	}
	return all
}

// WorstFirst compares two outcomes for a sort.
func WorstFirst(a, b Outcome) int {
	order := []Outcome{Failed, Unmeasured, Incomplete, Inconclusive, Unjudged, Passed}
	return slices.Index(order, a) - slices.Index(order, b)
}

func limitJudgements(row result.Row) []Judgement {
	return mapped(row.Required, func(r result.Requirement) Judgement {
		message := When(row.Status != result.OK, noFigureCounts(row)+"; ") + requirementInWords(r, row)
		return Judgement{Outcome: outcomeOfLimit(r, row), Limit: r.Limit, Request: r.Request, Message: message}
	})
}

// outcomeOfLimit is not the limit's own standing, since a server that responded wrongly meets none.
func outcomeOfLimit(r result.Requirement, row result.Row) Outcome {
	row.Required = []result.Requirement{r}
	standing := require.Conclude(&result.Document{Results: []result.Row{row}})
	return cmp.Or(map[result.Standing]Outcome{result.Met: Passed, result.Broken: Failed}[standing], Inconclusive)
}

func outcomeOfChange(change *result.Change) Outcome {
	if change == nil || change.Outcome == "" {
		return Unjudged
	}
	return cmp.Or(map[result.Outcome]Outcome{result.Pass: Passed, result.Regression: Failed}[change.Outcome], Inconclusive)
}

func gateJudgements(doc *result.Document, row result.Row) []Judgement {
	if doc.Gate == nil || row.ID == doc.Settings.Baseline {
		return nil
	}
	whole := Judgement{Outcome: outcomeOfChange(row.Change), Message: "it could not be compared with " + doc.Settings.Baseline}
	if whole.Outcome != Unjudged {
		whole.Message = cmp.Or(row.Change.Reason, figureChanged(row.Change))
	}
	return append([]Judgement{whole}, mapped(mixOf(row), func(request result.RequestFigures) Judgement {
		j := Judgement{Outcome: outcomeOfRequest(request, row), Request: request.Name}
		switch own := outcomeOfChange(request.Change); {
		case own == Unjudged:
			j.Message = "it was not compared with " + doc.Settings.Baseline
		case own != j.Outcome:
			j.Message = figureChanged(request.Change) + ", but that does not count: " + whole.Message
		case own == Passed:
			j.Message = figureChanged(request.Change)
		default:
			j.Message = requestWorsening(request)
		}
		return j
	})...)
}

// groundsInFigures leave the comparison itself sound. Any other, such as a generator at its limit, voids that of each request too.
var groundsInFigures = []result.Ground{
	result.GroundSlower, result.GroundNearThreshold, result.GroundMayHaveDoubled, result.GroundTooFewSamples,
	result.GroundTail, result.GroundRequest, result.GroundFigure,
}

// outcomeOfRequest is not always that of its change, which stays in a result where the gate withdraws the row's.
func outcomeOfRequest(request result.RequestFigures, row result.Row) Outcome {
	own, ofRow := outcomeOfChange(request.Change), outcomeOfChange(row.Change)
	isVoid := func(ground result.Ground) bool { return !slices.Contains(groundsInFigures, ground) }
	switch {
	case own == Unjudged, ofRow == Unjudged:
		return Unjudged
	case own != ofRow && (own == Failed || slices.ContainsFunc(row.Change.Grounds, isVoid)):
		return Inconclusive
	}
	return own
}

func figureChanged(change *result.Change) string {
	value, interval := changeIn(change)
	return cmp.Or(figureNames[change.Metric], columnOf(change.Metric).Title) + " changed by " + value + " (" + interval + ")"
}
