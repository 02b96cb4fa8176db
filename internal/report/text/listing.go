package text

import (
	"fmt"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

// shownLines is how much of each list about the user's table is shown, unless Verbose.
const shownLines = 5

func (p *printer) listings(doc *result.Document) {
	for _, listing := range view.Listings(doc) {
		p.heading(listing.Title)
		for _, list := range listing.Lists {
			p.hanging(plain, "  ", 4, list.Heading)
			shown := p.some(len(list.Lines), shownLines)
			for _, line := range list.Lines[:shown] {
				p.prose(plain, "  - ", line)
			}
			if more := len(list.Lines) - shown; more > 0 {
				p.prose(faint, "    ", fmt.Sprintf("and %d more, in result.json and report.html", more))
			}
		}
	}
}
