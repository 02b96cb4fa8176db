package text

import (
	"fmt"
	"strings"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

// brevity is how much is shown of each subject's problems, unless Verbose.
type brevity struct{ causes, examples, lines int }

var (
	checkBrevity  = brevity{causes: 5, examples: 2, lines: 20}
	timingBrevity = brevity{causes: 1, examples: 1, lines: 12}
)

func (p *printer) scorecards(doc *result.Document) {
	scorecards := view.Scorecards(doc)
	if len(scorecards) == 0 || doc.Settings.From != "" { // a migration's summary has named those that fail
		p.warnings(doc.Results, nil)
		return
	}
	p.heading(view.Checked(doc))
	p.gap()
	names, versions, statuses, tallies := []string{"subject"}, []string{"version"}, []string{"verdict"}, []string{"cases"}
	for _, scorecard := range scorecards {
		names = append(names, shorten(scorecard.ID, widestName))
		versions = append(versions, shorten(scorecard.Version, 14))
		statuses = append(statuses, p.paint(statusStyle(string(scorecard.Status)), string(scorecard.Status)))
		tallies = append(tallies, scorecard.Tally())
	}
	columns := [][]string{names, versions, statuses, tallies}
	if len(doc.Groups()) == 1 {
		columns = columns[:3]
	}
	lead := func(row int) (line string) {
		for _, cells := range columns {
			line += padRight(cells[row], widest(cells)+2)
		}
		return line
	}
	p.line(p.paint(faint, shorten(strings.TrimSpace(lead(0)), p.Width)))
	for i, scorecard := range scorecards {
		words := strings.Split(scorecard.Summary(), " ")
		p.flow(plain, lead(i+1), p.indentAfter(lead(0), words), words)
	}
	p.gap()
	p.warnings(doc.Results, nil)
}

// indentAfter is the indent that continues a line's last column, if that
// leaves room to read and cuts none of the words, which may be routes.
func (p *printer) indentAfter(lead string, words []string) int {
	if indent := widest([]string{lead}); indent <= p.Width*3/5 && indent+widest(words) <= p.Width {
		return indent
	}
	return 4
}

func (p *printer) problems(doc *result.Document, limit brevity) {
	hidden := 0
	for _, trouble := range view.Troubles(doc) {
		p.heading(trouble.ID + ": " + view.Plural(trouble.Count, "problem"))
		hidden += trouble.Count
		causes := trouble.Causes[:p.some(len(trouble.Causes), limit.causes)]
		for _, cause := range causes {
			p.hanging(warn, "  ", 4, cause.Heading())
			examples := cause.Problems[:p.some(len(cause.Problems), limit.examples)]
			hidden -= len(examples)
			for _, problem := range examples {
				p.problem(problem, limit)
			}
		}
		if more := len(trouble.Causes) - len(causes); more > 0 {
			p.prose(faint, "  ", "and "+view.Plural(more, "more cause"))
		}
	}
	if hidden > 0 {
		p.gap()
		p.prose(faint, "", view.Plural(hidden, "more problem")+
			" not shown here. They are all in report.html, and -v prints them.")
	}
}

func (p *printer) problem(problem result.Problem, limit brevity) {
	bullet := "  - "
	for _, fact := range view.Explain(problem) {
		lines := strings.Split(fact.Value, "\n")
		if shown := p.some(len(lines), limit.lines); shown < len(lines) {
			lines = append(lines[:shown], fmt.Sprintf("(%d more lines in result.json)", len(lines)-shown))
		}
		p.prose(plain, bullet+p.paint(faint, padRight(fact.Name, 9)), strings.Join(lines, "\n"))
		bullet = "    "
	}
}
