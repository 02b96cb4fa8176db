package page

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

// heatMap sets every subject against every case.
type heatMap struct {
	Rows    []heatRow
	Bounded bool // some figures were limited by the generator
	Steps   []float64
}

type heatRow struct {
	ID     string
	Firsts int
	Cells  []heatCell

	// These order the rows. They are not shown, since subjects differ in the cases that they serve.
	ranked int
	logSum float64
}

type heatCell struct {
	Text, Tip string
	Ratio     float64
	Shade     string // a class in figures.css
}

// heatSteps are the ratios at which the shade deepens.
var heatSteps = []float64{1.25, 1.6, 2.5, 5, 10, 30}

func newHeatMap(doc *result.Document, boards []*view.Board) *heatMap {
	subjects := view.Subjects(doc)
	if len(boards) < 2 || len(subjects) < 2 {
		return nil
	}
	heat := &heatMap{Steps: heatSteps}
	firsts, _ := view.Firsts(boards)
	for _, subject := range subjects {
		row := heatRow{ID: subject.ID, Firsts: firsts[subject.ID]}
		for _, board := range boards {
			cell := heat.cell(board, subject.ID)
			if cell.Ratio > 0 {
				row.logSum += math.Log(cell.Ratio)
				row.ranked++
			}
			row.Cells = append(row.Cells, cell)
		}
		heat.Rows = append(heat.Rows, row)
	}
	slices.SortStableFunc(heat.Rows, func(a, b heatRow) int { return cmp.Or(b.ranked-a.ranked, cmp.Compare(a.logSum, b.logSum)) })
	return heat
}

func (h *heatMap) cell(board *view.Board, id string) heatCell {
	for _, remark := range board.Unranked {
		if slices.Contains(remark.IDs, id) {
			return heatCell{Text: "✗", Tip: remark.Label + ": " + remark.Text, Shade: "none"}
		}
	}
	at := slices.IndexFunc(board.Entries, func(e view.Entry) bool { return e.ID == id && e.Multiple > 0 })
	if at < 0 {
		return heatCell{Shade: "none"}
	}
	entry := board.Entries[at]
	cell := heatCell{Ratio: entry.Multiple, Text: strconv.FormatFloat(entry.Multiple, 'f', 1, 64)}
	cell.Tip = view.Dots(board.Lead.Amount(entry.Lead.Value), view.Spread(entry.Lead.Metric), "rank "+entry.Place)
	for _, warning := range entry.Tags() {
		cell.Tip = view.Dots(cell.Tip, warning.Code)
	}
	switch {
	case entry.Lead.AtLeast:
		h.Bounded, cell.Ratio, cell.Text, cell.Tip = true, 1, "≥", "at least "+cell.Tip
	case entry.Multiple >= 9.95:
		cell.Text = view.Count(math.Round(entry.Multiple))
	}
	step, _ := slices.BinarySearch(heatSteps, cell.Ratio)
	cell.Shade = "h" + strconv.Itoa(step) + view.When(entry.Leads, " first")
	return cell
}
