package report

import (
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strings"

	"routebench/internal/printable"
	"routebench/internal/report/text"
	"routebench/internal/report/view"
)

// markdown builds GitHub's dialect. Its headings start at the second level, to
// sit below the title of a README.
type markdown struct {
	strings.Builder
	inList bool
}

var escape = printable.Markdown

func writeMarkdown(w io.Writer, reports []view.Report) error {
	m := &markdown{}
	for _, report := range reports {
		m.wrapped("## ", report.Title, "")
		m.wrapped("**", report.Line(), "**")
		m.draw(report.Answer...)
		for _, part := range report.Parts {
			m.wrapped("### ", part.Heading, "")
			m.draw(part.Blocks...)
		}
	}
	_, err := io.WriteString(w, printable.NoCommands(strings.TrimPrefix(m.String(), "\n")))
	return err
}

func (m *markdown) draw(blocks ...view.Block) {
	for _, block := range blocks {
		switch b := block.(type) {
		case view.Section:
			m.wrapped("### ", b.Title, "")
			m.wrapped("", b.Subtitle(), "")
			m.draw(b.Blocks...)
		case view.Text:
			m.wrapped("", strings.Join(b, " "), "")
		case view.SmallPrint:
			m.list("", b...)
		case view.Caveats:
			m.list("⚠ ", b...)
		case view.Callout:
			m.wrapped("**", b.Title, "**")
			m.list("", b.Lines...)
		case view.Notices:
			for _, notice := range b {
				first, symptoms, advice := notice.Lines()
				m.list(marks[notice.Severity], first+" "+view.Dots(append(symptoms, advice)...))
			}
		case view.Facts:
			for _, fact := range b {
				m.list("", fact.Name+": "+fact.Value)
			}
		case view.Code:
			m.wrapped("", b.Title, "")
			m.fenced(strings.Join(b.Lines, "\n") + "\n" + b.More)
		case view.Cause:
			m.fenced(text.Draw([]view.Block{b}, text.Options{Width: math.MaxInt}))
		case view.Fold:
			m.paragraph("<details>\n<summary>" + html.EscapeString(b.Title) + "</summary>")
			m.draw(b.Blocks...)
			m.paragraph("</details>")
		case view.Table:
			m.table(b)
		case view.Board:
			m.ranking(b)
		case view.Matrix:
			m.matrix(b)
		default:
			panic(fmt.Sprintf("Markdown cannot draw a %T", b))
		}
	}
}

var marks = map[view.Severity]string{view.Warning: "⚠ ", view.Failure: "✗ "}

func (m *markdown) paragraph(markup string) {
	m.WriteString("\n" + markup + "\n")
	m.inList = false
}

// wrapped writes text, if there is any, between two pieces of markup.
func (m *markdown) wrapped(before, text, after string) {
	if text != "" {
		m.paragraph(before + escape(text) + after)
	}
}

// list continues the list above it, if there is one.
func (m *markdown) list(mark string, items ...string) {
	for _, item := range items {
		m.WriteString(view.When(!m.inList, "\n") + "- " + mark + escape(item) + "\n")
		m.inList = true
	}
}

func (m *markdown) fenced(text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	m.paragraph(fence + "text\n" + strings.TrimSuffix(text, "\n") + "\n" + fence)
}

func (m *markdown) table(table view.Table) {
	var heads, rule []string
	rows := make([][]string, len(table.Rows))
	for at, head := range table.Heads {
		alignment, markUp := ":--", escape
		switch head.Holds {
		case view.HoldsFigures:
			alignment, markUp = "--:", figure
		case view.HoldsSubjects:
			markUp = code
		}
		heads, rule = append(heads, escape(head.Text)), append(rule, alignment)
		for i, cell := range table.Column(at) {
			rows[i] = append(rows[i], markUp(cell))
		}
	}
	m.wrapped("", table.Title, ":")
	m.grid(heads, rule, rows)
	m.wrapped("", table.Note, "")
}

func (m *markdown) ranking(ranking view.Board) {
	figures := ranking.Figures()
	heads, rule := []string{"#", "subject"}, []string{":--", ":--"}
	for _, head := range figures.Heads {
		heads, rule = append(heads, escape(head.Text)), append(rule, "--:")
	}
	var rows [][]string
	for i, entry := range ranking.Entries {
		cells := []string{entry.Place, code(entry.ID) + entry.Mark() + view.When(entry.Flagged(), " ⚠")}
		for at, cell := range figures.Rows[i] {
			cells = append(cells, strong(at == 0 && entry.Leads, figure(cell)))
		}
		rows = append(rows, cells)
	}
	m.grid(heads, rule, rows)
	m.draw(ranking.Overhead())
}

func (m *markdown) matrix(matrix view.Matrix) {
	heads := []string{"probe", "request"}
	for _, id := range matrix.IDs {
		heads = append(heads, code(id))
	}
	var rows [][]string
	for _, question := range matrix.Questions {
		cells := []string{escape(question.Name), code(question.Request)}
		for _, answer := range question.Cells {
			changed := matrix.From != "" && question.Changed(answer)
			cells = append(cells, view.When(answer.Failed, "✗ ")+strong(changed, escape(answer.Outcome)))
		}
		rows = append(rows, cells)
	}
	m.grid(heads, slices.Repeat([]string{":--"}, len(heads)), rows)
}

// grid takes cells that are markup already.
func (m *markdown) grid(heads, rule []string, rows [][]string) {
	var lines []string
	for _, cells := range slices.Concat([][]string{heads, rule}, rows) {
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
	}
	m.paragraph(strings.Join(lines, "\n"))
}

// A figure keeps its unit on its line, and in a cell its sign starts no list.
var inFigure = strings.NewReplacer(" ", "\u00a0", `\+`, "+", `\-`, "-")

func figure(text string) string { return inFigure.Replace(escape(text)) }

func strong(isStrong bool, markup string) string {
	stars := view.When(isStrong && markup != "", "**")
	return stars + markup + stars
}

// code sets a name as code. A name that could end the span or its table cell is escaped as prose.
func code(name string) string {
	if name == "" || strings.ContainsAny(name, "`|\\") {
		return escape(name)
	}
	return "`" + name + "`"
}
