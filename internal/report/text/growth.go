package text

import (
	"strings"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

func (p *printer) growths(doc *result.Document) {
	for _, growth := range view.Growths(doc) {
		p.heading(growth.Title)
		names, figures := column{head: "subject", left: true}, make([]column, len(growth.Heads))
		for i, head := range growth.Heads {
			figures[i].head = head
		}
		for _, line := range growth.Lines {
			names.cells = append(names.cells, shorten(line.ID, widestName))
			for i, cell := range line.Cells {
				figures[i].cells = append(figures[i].cells, cell)
			}
		}
		p.spill([]column{names}, figures)
		p.gap()
		p.prose(plain, "", strings.Join(growth.Findings, " "))
	}
}
