package text

import (
	"routebench/internal/report/view"
	"routebench/internal/result"
)

func (p *printer) history(doc *result.Document) {
	for _, course := range view.Courses(doc) {
		p.heading(course.Title)
		p.prose(faint, "", course.Description)
		if course.Table.Rows != nil {
			p.plainTable(course.Table)
		}
		for _, note := range course.Notes {
			p.hanging(plain, "", 2, p.once(note))
		}
		p.warnings(course.Rows, nil)
	}
	for _, line := range view.Skipped(doc) {
		p.hanging(plain, p.paint(warn, "! "), 2, line)
	}
}
