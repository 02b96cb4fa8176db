// Package text draws results for a terminal. Everything fits the given width:
// prose wraps, and a table's columns spill into a second table. Colour only
// stresses what the words and marks already say.
package text

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

// Options shape the terminal report.
type Options struct {
	Width   int // in columns; 0 means 80
	Color   bool
	Verbose bool // list every problem and every figure
}

// The report is designed for 80 columns, and gets no better outside these widths.
const (
	defaultWidth = 80
	leastWidth   = 60
	mostWidth    = 140
)

var (
	plain  = ansi.Style{}
	bold   = ansi.Style{}.Bold()
	faint  = ansi.Style{}.Faint()
	good   = ansi.Style{}.ForegroundColor(ansi.Green)
	bad    = ansi.Style{}.ForegroundColor(ansi.Red)
	warn   = ansi.Style{}.ForegroundColor(ansi.Yellow)
	accent = ansi.Style{}.ForegroundColor(ansi.Cyan)
)

// Write draws documents whose strings are already clean.
func Write(w io.Writer, docs []*result.Document, options Options) error {
	if options.Width <= 0 {
		options.Width = defaultWidth
	}
	options.Width = min(max(options.Width, leastWidth), mostWidth)
	p := &printer{Options: options}
	for i, doc := range docs {
		if i > 0 {
			p.gap()
			p.line(p.paint(faint, strings.Repeat("─", p.Width)))
		}
		p.document(doc)
	}
	_, err := io.WriteString(w, p.out.String())
	return err
}

func (p *printer) document(doc *result.Document) {
	p.said = map[string]bool{}
	summary, boards := view.Arrange(doc)
	start := p.out.Len()
	p.summary(summary)
	switch doc.Kind() {
	case "history":
		p.history(doc)
	case "check":
		p.scorecards(doc)
		p.problems(doc, checkBrevity)
	default:
		for _, board := range boards {
			p.board(doc, board)
		}
		p.growths(doc)
		p.problems(doc, timingBrevity)
	}
	p.behaviour(doc)
	p.listings(doc)
	p.about(doc)
	// In a terminal, the start of a long report has scrolled away.
	if strings.Count(p.out.String()[start:], "\n") > screenLines {
		p.headline(summary)
	}
}

const screenLines = 50

func (p *printer) headline(summary view.Summary) {
	style := bold
	if summary.Tone != "" {
		style = outcomeStyle(summary.Tone).Bold()
	}
	p.gap()
	p.prose(style, "", summary.Line())
}

func (p *printer) summary(summary view.Summary) {
	p.headline(summary)
	for _, detail := range summary.Details {
		p.prose(plain, "", detail)
	}
	for _, caveat := range summary.Caveats {
		p.prose(plain, p.paint(warn, "! "), caveat)
	}
	p.unranked(summary.Unranked)
	for _, callout := range summary.Callouts {
		p.heading(callout.Title)
		for _, line := range callout.Lines {
			p.prose(plain, "  - ", line)
		}
	}
}

// unranked gives each reason once.
func (p *printer) unranked(remarks []view.Remark) {
	for _, remark := range remarks {
		if p.once(remark.Reason()) == "" {
			remark.Text = ""
		}
		p.hanging(plain, p.paint(statusStyle(remark.Label), "✗ "), 2, remark.Reason())
	}
}

func (p *printer) about(doc *result.Document) {
	p.gap()
	if len(doc.Results) == 0 && len(doc.Behaviour) == 0 {
		p.prose(plain, "", "The result holds no case.")
	} else if doc.Kind() != "check" {
		if doc.Kind() != "history" {
			p.prose(faint, "", view.RankRule(doc))
			p.items(faint, "Versions: ", view.Versions(doc), ", ")
		}
		p.items(faint, "Method:   ", view.MethodFacts(doc), " · ")
	}
	p.items(faint, "Protocol: ", []string{view.CheckedProtocol(doc)}, "")
	for _, place := range view.Places(doc) {
		p.items(faint, fmt.Sprintf("%-10s", place.Role+":"), place.Facts, " · ")
	}
}

func outcomeStyle(outcome result.Outcome) ansi.Style {
	switch outcome {
	case result.Pass:
		return good
	case result.Regression:
		return bad
	}
	return warn
}

func statusStyle(status string) ansi.Style {
	switch result.Status(status) {
	case result.OK:
		return good
	case result.Wrong, result.Failed:
		return bad
	}
	return warn
}
