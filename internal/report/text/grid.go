package text

import (
	"slices"

	"routebench/internal/report/view"
)

// plainTable shortens its first column, the name, to make room for the figures.
func (p *printer) plainTable(grid view.Grid) {
	if grid.Detail && !p.Verbose {
		p.prose(faint, "", p.once(grid.Title+": see the page, or add -v."))
		return
	}
	columns := make([]column, len(grid.Heads))
	for i, head := range grid.Heads {
		columns[i] = column{head: head, left: i < grid.Words}
		for _, row := range grid.Rows {
			columns[i].cells = append(columns[i].cells, row[i])
		}
	}
	if grid.Words > 0 {
		const leastName = 20
		room := max(p.Width-tableWidth(columns[1:], 1)-1, leastName)
		for i, name := range slices.Clone(columns[0].cells) {
			columns[0].cells[i] = shorten(name, room)
		}
	}
	p.gap()
	p.prose(plain, "", grid.Title)
	p.spillBelow(columns[:grid.Words], columns[grid.Words:])
	p.prose(faint, "", p.once(grid.Note))
}
