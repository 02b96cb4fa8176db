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
	if doc.Kind() == "history" {
		p.history(doc)
		return
	}
	if doc.Kind() == "check" {
		p.scorecards(doc)
		p.problems(doc, checkBrevity)
	} else {
		for _, board := range view.Boards(doc) {
			p.board(doc, board)
		}
		p.growths(doc)
		p.problems(doc, timingBrevity)
	}
	p.behaviour(doc)
	p.listings(doc)
	p.about(doc)
	p.conclusion(doc)
}

func (p *printer) summary(doc *result.Document) {
	summary := view.NewSummary(doc, view.Boards(doc))
	p.heading(summary.Headline)
	p.prose(plain, "", strings.Join(summary.Details, " "))
}

func (p *printer) about(doc *result.Document) {
	p.gap()
	if len(doc.Results) == 0 && len(doc.Behaviour) == 0 {
		p.prose(plain, "", "The result holds no case.")
	} else if doc.Kind() != "check" {
		p.prose(faint, "", view.RankRule(doc))
		p.items(faint, "Versions: ", view.Versions(doc), ", ")
		p.items(faint, "Method:   ", view.MethodFacts(doc), " · ")
	}
	p.items(faint, "Protocol: ", []string{view.CheckedProtocol(doc)}, "")
	p.places(doc)
}

// places ends with the notice of a partial result.
func (p *printer) places(doc *result.Document) {
	for _, place := range view.Places(doc) {
		p.items(faint, fmt.Sprintf("%-10s", place.Role+":"), place.Facts, " · ")
	}
	if doc.Partial {
		p.gap()
		p.prose(warn, "", view.PartialNotice)
	}
}

func (p *printer) conclusion(doc *result.Document) {
	p.callouts(doc)
	if len(doc.Verdict) > 0 {
		p.heading("Verdict")
		for _, sentence := range doc.Verdict {
			p.prose(plain, "  - ", sentence)
		}
	}
}

func (p *printer) callouts(doc *result.Document) {
	for _, callout := range view.Callouts(doc) {
		p.gap()
		p.prose(outcomeStyle(callout.Outcome).Bold(), "", callout.Title)
		for _, line := range callout.Lines {
			p.prose(plain, "  - ", line)
		}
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
