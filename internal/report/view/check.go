package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"routebench/internal/result"
)

// Scorecard is how one subject fared over all the cases.
type Scorecard struct {
	ID       string
	Version  string
	Status   result.Status // the worst of its cases
	Warnings []string      // codes
	Passed   int
	Cases    int
	Reasons  []Remark // with the titles of cases in place of IDs
	Lacks    []string // the scenarios that it does not offer, which are not among its cases
	Facts    []string // on what it was asked
}

var worstLast = []result.Status{result.OK, result.Unsupported, result.Unavailable, result.Wrong, result.Failed}

// Scorecards sums up each subject, those that pass first.
func Scorecards(doc *result.Document) []Scorecard {
	rows := bySubject(doc.Results)
	var scorecards []Scorecard
	for _, subject := range Subjects(doc) {
		scorecard := Scorecard{ID: subject.ID, Version: Version(subject), Status: result.OK}
		offersAny := slices.ContainsFunc(rows[subject.ID], func(row result.Row) bool { return !row.Undeclared() })
		for _, row := range rows[subject.ID] {
			if offersAny && row.Undeclared() {
				if name, _, _ := strings.Cut(row.Case, "/"); !slices.Contains(scorecard.Lacks, name) { // a suite is named once
					scorecard.Lacks = append(scorecard.Lacks, name)
				}
				continue
			}
			scorecard.Cases++
			scorecard.Facts = append(scorecard.Facts, huntFacts(row)...)
			for _, warning := range row.Warnings {
				if !slices.Contains(scorecard.Warnings, warning.Code) {
					scorecard.Warnings = append(scorecard.Warnings, warning.Code)
				}
			}
			if row.Status == result.OK {
				scorecard.Passed++
				continue
			}
			if scorecard.Status == result.OK || slices.Index(worstLast, row.Status) > slices.Index(worstLast, scorecard.Status) {
				scorecard.Status = row.Status
			}
			scorecard.Reasons = merge(scorecard.Reasons, Remark{Label: string(row.Status), Text: unrankedReason(row)}, CaseTitle(doc.CaseOf(row)))
		}
		if scorecard.Cases > 0 {
			scorecards = append(scorecards, scorecard)
		}
	}
	slices.SortStableFunc(scorecards, func(a, b Scorecard) int {
		return cmp.Compare(slices.Index(worstLast, a.Status), slices.Index(worstLast, b.Status))
	})
	return scorecards
}

// Tally is the share of cases passed.
func (v Scorecard) Tally() string { return fmt.Sprintf("%d/%d", v.Passed, v.Cases) }

// Why gives the reasons, each with its cases unless it holds for all, and what was not checked.
func (v Scorecard) Why() []string {
	var lines []string
	for _, reason := range v.Reasons {
		lines = append(lines, When(len(reason.IDs) < v.Cases, Few(reason.IDs, 2)+": ")+reason.Text)
	}
	if v.Lacks != nil {
		lines = append(lines, "has no "+strings.Join(v.Lacks, " or ")+" scenario")
	}
	return append(lines, v.Facts...)
}

// Summary is Why and the warnings, on one line.
func (v Scorecard) Summary() string { return strings.Join(append(v.Why(), v.Warnings...), "; ") }

func bySubject(rows []result.Row) map[string][]result.Row {
	grouped := map[string][]result.Row{}
	for _, row := range rows {
		grouped[row.ID] = append(grouped[row.ID], row)
	}
	return grouped
}

// Trouble is all of one subject's problems.
type Trouble struct {
	ID     string
	Count  int
	Causes []Cause // the most common first
}

// Cause is a subject's problems that share a cause.
type Cause struct {
	Kind     string
	Text     string
	Cases    []string
	Problems []result.Problem // those with a reproduction first
}

// Troubles groups the problems by subject and cause. One that shows in several
// cases is listed once.
func Troubles(doc *result.Document) []Trouble {
	rows := bySubject(doc.Results)
	var troubles []Trouble
	for _, subject := range Subjects(doc) {
		if trouble := newTrouble(doc, subject.ID, rows[subject.ID]); trouble.Count > 0 {
			troubles = append(troubles, trouble)
		}
	}
	return troubles
}

func newTrouble(doc *result.Document, id string, rows []result.Row) Trouble {
	trouble := Trouble{ID: id}
	index, seen := map[[2]string]int{}, map[[5]string]bool{}
	for _, row := range rows {
		title := CaseTitle(doc.CaseOf(row))
		for _, problem := range row.Problems {
			key := [2]string{problem.Kind, problem.Cause}
			if _, known := index[key]; !known {
				index[key] = len(trouble.Causes)
				trouble.Causes = append(trouble.Causes, Cause{Kind: problem.Kind, Text: problem.Cause})
			}
			cause := &trouble.Causes[index[key]]
			if !slices.Contains(cause.Cases, title) {
				cause.Cases = append(cause.Cases, title)
			}
			if same := [5]string{problem.Kind, problem.Cause, problem.Route, problem.Request, problem.Got}; !seen[same] {
				seen[same] = true
				cause.Problems = append(cause.Problems, problem)
				trouble.Count++
			}
		}
	}
	for _, cause := range trouble.Causes {
		slices.SortStableFunc(cause.Problems, func(a, b result.Problem) int {
			return cmp.Compare(min(len(b.Reproduce), 1), min(len(a.Reproduce), 1))
		})
	}
	slices.SortStableFunc(trouble.Causes, func(a, b Cause) int { return cmp.Compare(len(b.Problems), len(a.Problems)) })
	return trouble
}

var kindsInWords = map[string]string{
	result.ProblemInexpressible: "cannot be written", result.ProblemWrongAnswer: "wrong answer", result.ProblemNoAnswer: "no answer", result.ProblemBuild: "does not build",
}

// Heading names the cause and counts its problems.
func (c Cause) Heading() string {
	kind := cmp.Or(kindsInWords[c.Kind], c.Kind)
	return kind + When(c.Text != "", ": "+c.Text) + When(len(c.Problems) > 1, " ("+Count(float64(len(c.Problems)))+" times)")
}

// Explain lays a problem out, field by field.
func Explain(problem result.Problem) []Fact {
	reproduce := strings.Join(problem.Reproduce, "\n")
	got := "got"
	if problem.Expected == "" && problem.Request == "" {
		got = "message"
	}
	facts := []Fact{
		{"route", problem.Route},
		{"table", When(reproduce != problem.Route, reproduce)},
		{"request", problem.Request},
		{"expected", problem.Expected},
		{got, When(problem.Got != problem.Cause, problem.Got)},
		{"file", problem.File},
	}
	return slices.DeleteFunc(facts, func(fact Fact) bool { return fact.Value == "" })
}

// Checked names the cases that the verdicts rest on.
func Checked(doc *result.Document) string {
	groups := doc.Groups()
	var titles []string
	for _, group := range groups {
		titles = append(titles, CaseTitle(group.Case)+When(doc.Settings.RandomTables > 0, " tables")+
			When(len(groups) == 1 && group.Routes > 0, " ("+Plural(group.Routes, "route")+")"))
	}
	return "Checked " + Few(titles, 3)
}
