package view

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// HeatMap sets every subject against every case.
type HeatMap struct {
	Cases   Facts // each title, with its anchor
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

func (b *builder) heatMap(boards []*Board) []Block {
	all := subjects(b.doc)
	if len(boards) < 2 || len(all) < 2 || b.service {
		return nil
	}
	heat := HeatMap{Steps: heatSteps}
	for i, board := range boards {
		heat.Cases = append(heat.Cases, Fact{board.Title, b.caseAnchor(i)})
	}
	firsts, _ := firstPlaceCounts(boards)
	for _, subject := range all {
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
	return []Block{heat}
}

func (h *HeatMap) cell(board *Board, id string) heatCell {
	for _, remark := range board.Unranked {
		if slices.Contains(remark.IDs, id) {
			return heatCell{Text: "✗", Tip: remark.Label + ": " + remark.Text, Shade: "none"}
		}
	}
	at := slices.IndexFunc(board.Entries, func(e Entry) bool { return e.ID == id && e.Multiple > 0 })
	if at < 0 {
		return heatCell{Shade: "none"}
	}
	entry := board.Entries[at]
	cell := heatCell{Ratio: entry.Multiple, Text: strconv.FormatFloat(entry.Multiple, 'f', 1, 64)}
	cell.Tip = Dots(board.Lead.Amount(entry.Lead.Value), Spread(entry.Lead.Metric), "rank "+entry.Place, Dots(codesOf(entry.Warnings)...))
	switch {
	case entry.Lead.AtLeast:
		h.Bounded, cell.Ratio, cell.Text, cell.Tip = true, 1, "≥", "at least "+cell.Tip
	case entry.Multiple >= 9.95:
		cell.Text = Count(math.Round(entry.Multiple))
	}
	step, _ := slices.BinarySearch(heatSteps, cell.Ratio)
	cell.Shade = "h" + strconv.Itoa(step) + When(entry.Leads, " first")
	return cell
}
