package text

import (
	"fmt"
	"slices"
	"strings"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

const (
	widestName = 26
	leastBar   = 5
	goodBar    = 8
	mostBar    = 20
	fewRoutes  = 5
)

func (p *printer) board(doc *result.Document, board *view.Board) {
	p.heading(board.Title)
	if line := view.Dots(board.Description, view.Dots(board.Facts...)); widest([]string{line}) <= p.Width {
		p.prose(faint, "", line)
	} else {
		p.prose(faint, "", board.Description)
		p.items(faint, "", board.Facts, " · ")
	}
	p.gap()
	if len(board.Entries) > 0 {
		p.ranking(doc, board)
		p.gap()
		p.items(faint, view.FloorLabel, board.FloorFigures(), ", ")
		for _, line := range board.Legend() {
			p.prose(faint, "", p.once(line))
		}
	}
	for _, aside := range append(board.Caveats(), board.Asides()...) {
		p.hanging(faint, "", 2, p.once(aside.Sentence(board.Listed())))
	}
	for _, note := range board.Notes {
		p.hanging(plain, "", 2, note)
	}
	p.leftOut(board.LeftOut)
	p.unranked(board.Unranked)
	for _, remark := range board.Errors() {
		p.hanging(plain, p.paint(bad, "! "), 2, remark.Sentence(board.Listed()))
	}
	p.warnings(board.Rows, board.Listed())
	for _, grid := range board.Grids() {
		p.plainTable(grid)
	}
	p.changes(doc, board)
}

// ranking prints the figures. The bar takes the room that they leave.
func (p *printer) ranking(doc *result.Document, board *view.Board) {
	each := func(head string, left bool, text func(view.Entry) string) column {
		c := column{head: head, left: left}
		for _, entry := range board.Entries {
			cell := text(entry)
			if entry.Rank == 0 {
				cell = p.paint(faint, cell)
			}
			c.cells = append(c.cells, cell)
		}
		return c
	}
	keys := []column{
		each("#", true, func(e view.Entry) string { return e.Place }),
		each("subject", true, func(e view.Entry) string { return p.name(e, board) }),
	}
	lead := append(slices.Clone(keys),
		each(board.Lead.Head, false, func(e view.Entry) string { return p.stress(e, e.Lead.Text) }),
		each("95%", false, func(e view.Entry) string { return p.paint(faint, view.Spread(e.Lead.Metric)) }))
	if doc.Kind() != "load" && len(board.Entries) > 1 {
		lead = append(lead, each("ratio", false, view.Entry.Versus))
	}
	lead = slices.DeleteFunc(lead, column.empty)
	var rest []column
	for _, figure := range board.Columns {
		if !figure.Detail || p.Verbose {
			rest = append(rest, each(figure.Head, false, func(e view.Entry) string { return figure.Cell(e.Row).Text }))
		}
	}
	count := fitting(lead, rest, p.Width-leastBar-1, 1)
	if count < len(rest) { // a second table is needed anyway, so the first can breathe
		count = fitting(lead, rest, p.Width-goodBar-2, 2)
	}
	room := func(gutter int) int { return p.Width - tableWidth(slices.Concat(lead, rest[:count]), gutter) - gutter }
	width := min(room(2), mostBar)
	if width < goodBar {
		width = room(1)
	}
	if width >= leastBar && len(board.Entries) > 1 {
		lead = append(lead, each(view.When(board.Scale.Log, "(log)"), true, func(e view.Entry) string {
			return padRight(p.bar(e, board.Scale, width), width)
		}))
	}
	p.table(slices.Concat(lead, rest[:count]))
	p.spill(keys, rest[count:])
}

func (p *printer) name(entry view.Entry, board *view.Board) string {
	name := p.stress(entry, shortID(entry.ID, board.Rows)+strings.TrimPrefix(entry.Label(), entry.ID))
	if entry.Flagged() {
		name += p.paint(warn, " !")
	}
	return name
}

func (p *printer) stress(entry view.Entry, text string) string {
	if entry.Leads {
		return p.paint(bold, text)
	}
	return text
}

func (p *printer) bar(entry view.Entry, scale view.Scale, width int) string {
	if entry.Rank == 0 || entry.Lead.Text == "" {
		return ""
	}
	style := accent
	if entry.Leads {
		style = good
	}
	return p.paint(style, bar(scale.At(entry.Lead.Value), width))
}

func (p *printer) leftOut(routes []string) {
	if len(routes) == 0 {
		return
	}
	p.prose(plain, "", "Left out: "+view.Plural(len(routes), "route")+" that not every subject serves")
	shown := p.some(len(routes), fewRoutes)
	for _, route := range routes[:shown] {
		p.prose(plain, "    ", route)
	}
	if shown < len(routes) {
		p.prose(faint, "    ", fmt.Sprintf("and %d more, in result.json and report.html", len(routes)-shown))
	}
}

// some is how many of a list to show.
func (p *printer) some(count, limit int) int {
	if p.Verbose {
		return count
	}
	return min(count, limit)
}

// warnings prints each warning in full once, and after that only who has it.
func (p *printer) warnings(rows []result.Row, listed []string) {
	mark := p.paint(warn, "! ")
	var repeated []result.Row
	for _, warning := range view.Warnings(rows) {
		if !p.Verbose {
			warning = warning.Brief()
		}
		if warning.Advice == "" {
			for _, symptom := range warning.Symptoms {
				unsaid := p.once(symptom.Text)
				if unsaid != "" {
					p.hanging(plain, mark, 2, symptom.Sentence(listed))
					continue
				}
				for _, id := range symptom.IDs {
					repeated = append(repeated, result.Row{ID: id, Warnings: []result.Warning{{Code: warning.Code}}})
				}
			}
			continue
		}
		p.hanging(plain, mark, 2, warning.Code+":")
		for _, symptom := range warning.Symptoms {
			p.hanging(plain, "    ", 6, symptom.Who(listed)+": "+symptom.Text)
		}
		p.prose(plain, "  ", p.once(warning.Advice))
	}
	for _, again := range view.Codes(repeated) {
		again.Text = "as above"
		p.hanging(plain, mark, 2, again.Sentence(listed))
	}
}

func (p *printer) changes(doc *result.Document, board *view.Board) {
	rows := board.Changed()
	if len(rows) == 0 {
		return
	}
	p.gap()
	p.prose(plain, "", board.ChangeHeading(doc))
	columns := []column{{head: "subject", left: true}, {head: "change"}, {head: "interval"}, {head: "gate", left: true}}
	for _, row := range rows {
		value, interval := view.Change(row)
		outcome := p.paint(outcomeStyle(row.Change.Outcome), string(row.Change.Outcome)+view.ByPart(row.Change))
		for i, cell := range []string{shortID(row.ID, board.Rows), value, interval, outcome} {
			columns[i].cells = append(columns[i].cells, cell)
		}
	}
	p.table(append(columns[:1:1], slices.DeleteFunc(columns[1:], column.empty)...))
	for _, row := range rows {
		if row.Change.Reason != "" && doc.Gate == nil {
			p.hanging(plain, "", 2, row.ID+": "+row.Change.Reason)
		}
	}
}
