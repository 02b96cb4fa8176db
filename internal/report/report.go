// Package report draws result documents, in each of the formats that
// routebench offers. It reads nothing but the documents.
//
// Package view builds each report as a list of blocks, which text, Markdown and HTML
// only draw. Every format starts from a copy of the documents without control
// characters, and adds the escaping of its own syntax.
package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"routebench/internal/analysis/compare"
	"routebench/internal/report/page"
	"routebench/internal/report/text"
	"routebench/internal/report/view"
	"routebench/internal/result"
)

// TextOptions shape the terminal report: its Width (0 means 80), whether it
// uses Color, and whether it is Verbose enough to list every problem.
type TextOptions = text.Options

// Formats are the names that Write takes.
var Formats = []string{"text", "html", "md", "csv", "svg", "gobench", "junit", "summary"}

// Judges reports whether a format gives the outcome of a whole result, which some of its cases cannot show.
func Judges(format string) bool { return format == "junit" || format == "summary" }

// Write draws the documents in one of the Formats. Of the options, md heeds
// Verbose, and the rest are for text alone.
func Write(w io.Writer, format string, docs []*result.Document, options TextOptions) error {
	cleaned := make([]*result.Document, len(docs))
	for i, doc := range docs {
		if cleaned[i] = view.Clean(doc); format != "csv" && format != "gobench" && !Judges(format) { // programs read these, and need the IDs
			cleaned[i] = view.Labelled(cleaned[i])
		}
	}
	switch format {
	case "text":
		return text.Write(w, build(cleaned, view.Terminal, options.Verbose), options)
	case "html":
		return page.Write(w, build(cleaned, view.Page, false), view.Numbering(cleaned))
	case "md":
		return writeMarkdown(w, build(cleaned, view.Markdown, options.Verbose))
	case "csv":
		return writeCSV(w, cleaned)
	case "svg":
		return writeSVG(w, cleaned)
	case "gobench":
		return writeGoBench(w, cleaned)
	case "junit":
		return writeJUnit(w, cleaned)
	case "summary":
		return writeSummary(w, cleaned)
	}
	return fmt.Errorf("unknown format %q; choose one of %s", format, strings.Join(Formats, ", "))
}

func build(docs []*result.Document, medium view.Medium, verbose bool) (reports []view.Report) {
	for i, doc := range docs {
		options := view.Options{Medium: medium, Verbose: verbose, Number: view.When(len(docs) > 1, strconv.Itoa(i+1))}
		reports = append(reports, view.Build(doc, options))
	}
	return reports
}

// Comparison draws two compared results for a terminal of the given width, with the gate's outcome if there is one.
func Comparison(c *compare.Comparison, gated *result.Document, width int) string {
	return text.Draw(view.Comparison(c, gated), TextOptions{Width: width})
}

// Text draws the documents for a terminal.
func Text(w io.Writer, docs []*result.Document, options TextOptions) error {
	return Write(w, "text", docs, options)
}

// HTML draws the documents as one self-contained page.
func HTML(w io.Writer, docs []*result.Document) error {
	return Write(w, "html", docs, TextOptions{})
}

// Word fills in a document's prose fields from the data behind them: each change's
// reason, and the verdict. Call it before the document is saved or drawn.
func Word(doc *result.Document) {
	for _, row := range doc.Results {
		if row.Change != nil {
			row.Change.Reason = view.ChangeReason(row)
		}
	}
	if doc.Advice != nil || doc.Table != nil {
		doc.Verdict = view.Verdict(doc)
	}
}

// WhyUnranked says in one line why a row is not rankable.
func WhyUnranked(row result.Row) string { return view.WhyUnranked(row) }
