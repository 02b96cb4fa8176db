package text

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

const (
	mostInGrid    = 12 // more columns of marks than the eye can follow
	widestProbe   = 30
	widestOutcome = 28
)

// behaviour prints each matrix in the fullest layout that fits: outcomes in
// words, a grid of marks with a key, or a list of who does what.
func (p *printer) behaviour(doc *result.Document) {
	matrices := view.Matrices(doc)
	if doc.Settings.From != "" && len(doc.Behaviour) > 0 {
		p.heading(view.BehaviourHeading(doc, matrices))
	}
	for _, matrix := range matrices {
		p.heading(matrix.Title)
		p.prose(faint, "", matrix.Note)
		p.gap()
		switch words := p.inWords(matrix); {
		case doc.Settings.From != "":
			p.migration(matrix)
		case p.Verbose:
			p.camps(matrix)
		case tableWidth(words, 2) <= p.Width:
			p.table(words)
		case len(matrix.IDs) <= mostInGrid && p.Width >= defaultWidth:
			p.grid(matrix)
		default:
			p.camps(matrix)
		}
	}
}

// mark is a tick or a cross, where the question has a right answer.
func (p *printer) mark(question view.Question, failed bool) string {
	switch {
	case failed:
		return p.paint(bad, "✗") + " "
	case question.Judged():
		return p.paint(good, "✓") + " "
	}
	return ""
}

func (p *printer) inWords(matrix view.Matrix) []column {
	columns := []column{{left: true}}
	for _, id := range matrix.IDs {
		columns = append(columns, column{head: id, left: true})
	}
	for _, question := range matrix.Questions {
		columns[0].cells = append(columns[0].cells, question.Name)
		for i, answer := range question.Cells {
			cell := view.When(answer.Outcome != "", p.mark(question, answer.Failed)+answer.Outcome)
			columns[i+1].cells = append(columns[i+1].cells, cell)
		}
	}
	return columns
}

func (p *printer) grid(matrix view.Matrix) {
	margin := 0
	for _, question := range matrix.Questions {
		margin = max(margin, min(widest([]string{question.Name}), widestProbe)+2)
	}
	for i, id := range matrix.IDs {
		p.line(spaces(margin) + p.paint(faint, strings.Repeat("│ ", i)) + shorten(id, widestName))
	}
	for _, question := range matrix.Questions {
		name, marks := question.Name, ""
		if widest([]string{name}) > widestProbe {
			p.prose(plain, "", name)
			name = ""
		}
		for _, answer := range question.Cells {
			marks += p.paint(symbolStyle(question, answer), question.Symbol(answer)) + " "
		}
		lead := padRight(name, margin) + marks + " "
		p.flow(faint, lead, widest([]string{lead}), question.Key())
	}
}

func symbolStyle(question view.Question, answer result.Answer) ansi.Style {
	switch {
	case answer.Failed:
		return bad
	case question.Judged():
		return good
	case question.CampOf(answer) > 0:
		return accent
	}
	return plain
}

func (p *printer) question(question view.Question) {
	p.flow(faint, question.Name+"  ", 4, []string{question.Request}) // a method stays with its path
	if p.Verbose {
		p.items(faint, "  routes: ", question.Routes, ", ")
	}
}

func (p *printer) camps(matrix view.Matrix) {
	for _, question := range matrix.Questions {
		p.question(question)
		margin, asked := 0, 0
		for _, camp := range question.Camps {
			margin = max(margin, min(widest([]string{camp.Outcome}), widestOutcome))
			asked += len(camp.IDs)
		}
		// The largest camp comes last, so that it can be "the rest".
		for i, camp := range slices.Backward(question.Camps) {
			who := strings.Join(camp.IDs, ", ")
			switch {
			case len(camp.IDs) == len(matrix.IDs):
				who = "all"
			case i == 0 && asked == len(matrix.IDs) && len(camp.IDs) > 4 && !p.Verbose:
				who = "the other " + view.Count(float64(len(camp.IDs)))
			}
			mark := "  " + p.mark(question, camp.Failed)
			p.hanging(plain, mark+padRight(camp.Outcome, margin)+"  ", widest([]string{mark})+margin+2, who)
		}
	}
}

// migration shows what the first subject does, and who does otherwise.
func (p *printer) migration(matrix view.Matrix) {
	for _, question := range matrix.Questions {
		before := question.Cells[0]
		p.question(question)
		if !p.Verbose {
			p.items(faint, "  routes: ", question.Routes, ", ")
		}
		if before.Outcome != "" {
			p.hanging(plain, "    ", 6, before.ID+": "+withDetail(before.Outcome, before.Detail))
		}
		for _, camp := range question.Camps {
			if camp.Outcome != before.Outcome {
				adds := len(camp.IDs) == 1 && !strings.HasPrefix(question.Name, camp.Detail)
				p.hanging(plain, p.paint(accent, "  → "), 6,
					strings.Join(camp.IDs, ", ")+": "+withDetail(camp.Outcome, view.When(adds, camp.Detail)))
			}
		}
	}
}

func withDetail(outcome, detail string) string {
	if strings.HasPrefix(detail, outcome+" for ") {
		return detail
	}
	return outcome + view.When(detail != "" && detail != outcome, " ("+detail+")")
}
