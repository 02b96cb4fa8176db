package view

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"routebench/internal/result"
)

// Course is one case of a history, in the order of the revisions.
type Course struct {
	result.Case
	Title  string
	Figure Column // that is followed
	Points []Point
	Rows   []result.Row
	Table  Grid
	Notes  []string

	doc *result.Document
}

// Point is a revision that was measured.
type Point struct {
	result.Row
	Revision result.Revision
	Place    int // among all revisions
	IsAnchor bool
}

// Courses arranges a history for display.
func Courses(doc *result.Document) (courses []*Course) {
	for _, group := range doc.Groups() {
		board := Board{Group: group}
		c := &Course{Case: group.Case, Title: CaseTitle(group.Case), Figure: board.Column(cmp.Or(group.GatedBy, group.RankedBy)), doc: doc}
		if slices.ContainsFunc(courses, func(earlier *Course) bool { return earlier.Title == c.Title }) { // the routes changed in mid-series
			c.Title += fmt.Sprintf(" · another table, of %s (%.6s)", Plural(c.Routes, "route"), c.Params.TableHash)
		}
		var unmeasured []Remark
		for place, revision := range doc.Revisions {
			at := slices.IndexFunc(group.Rows, func(row result.Row) bool { return row.ID == revision.ID })
			if at < 0 {
				continue
			}
			row := group.Rows[at]
			row.ID = revision.Short()
			c.Rows = append(c.Rows, row)
			if isAnchor := c.Points == nil && row.Metrics != nil && row.Gateable(); isAnchor || row.Change != nil {
				c.Points = append(c.Points, Point{row, revision, place, isAnchor})
			}
			if !row.Rankable() {
				unmeasured = merge(unmeasured, Remark{Label: unrankedLabel(row), Text: unrankedReason(row)}, row.ID)
			}
		}
		c.tabulate()
		c.Notes = slices.Clone(group.Notes)
		for _, remark := range slices.Concat(unmeasured, (&Board{Group: result.Group{Rows: c.Rows}}).Caveats()) {
			c.Notes = append(c.Notes, remark.Label+" ("+cmp.Or(When(len(remark.IDs) == len(c.Rows), "all"), Few(remark.IDs, 4))+"): "+remark.Text)
		}
		courses = append(courses, c)
	}
	return courses
}

func (c *Course) tabulate() {
	if c.Points == nil {
		return
	}
	anchor := c.Points[0]
	c.Table = Grid{
		Title: "Change in " + c.Figure.Title + " since " + anchor.ID + " (" + WhichIsWorse(c.Figure.Key) + ")",
		Heads: []string{"revision", "date", "step", "change", "95% interval", "allocs", "B/req"}, Words: 3,
		Note: anchor.ID + " had " + c.Figure.Amount(anchor.Metrics[c.Figure.Key].Value) + ". Each other revision took turns with it, so the machine's speed cancels out." +
			When(c.Figure.Key != c.RankedBy, " The generator limited some throughput, so CPU time is shown instead."),
	}
	for _, p := range c.Points {
		value, interval := Change(p.Row)
		c.Table.Rows = append(c.Table.Rows, []string{
			p.ID, When(!p.Revision.Date.IsZero(), p.Revision.Date.Format(time.DateOnly)), c.stepAt(p), value, interval,
			columnOf(result.AllocsPerRequest).Cell(p.Row).Text, columnOf(result.BytesPerRequest).Cell(p.Row).Text,
		})
	}
	c.Table.dropEmptyColumns()
}

func (c *Course) steps() []result.Step {
	return slices.DeleteFunc(slices.Clone(c.doc.Steps), func(step result.Step) bool { return !step.Holds(c.Case) })
}

// stepAt names in a word the step that a revision brought.
func (c *Course) stepAt(p Point) (word string) {
	for _, step := range c.steps() {
		if step.To == p.Revision.Name {
			word = cmp.Or(word, direction(step))
		}
	}
	return word
}

// Skipped says which revisions could not be built, and why.
func Skipped(doc *result.Document) (lines []string) {
	skipped := slices.DeleteFunc(slices.Clone(doc.Revisions), func(r result.Revision) bool { return r.Skipped == "" })
	if len(skipped) == 0 {
		return nil
	}
	var names []string
	for _, revision := range skipped {
		names = append(names, revision.Short())
	}
	return []string{"Skipped " + Few(names, 8) + ", which could not be built" + cmp.Or(When(len(names) > 1, ". In "+names[0]+", "), ": ") + skipped[0].Skipped}
}
