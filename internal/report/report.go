// Package report draws result documents, in each of the formats that
// routebench offers. It reads nothing but the documents.
//
// Package view decides what is said; each format has a file or a package that
// decides how it looks. Every format starts from a copy of the documents
// without control characters, and adds the escaping of its own syntax.
package report

import (
	"fmt"
	"io"
	"strings"

	"routebench/internal/report/page"
	"routebench/internal/report/text"
	"routebench/internal/report/view"
	"routebench/internal/result"
)

// TextOptions shape the terminal report: its Width (0 means 80), whether it
// uses Color, and whether it is Verbose enough to list every problem.
type TextOptions = text.Options

// Formats are the names that Write takes.
var Formats = []string{"text", "html", "md", "csv", "svg", "gobench"}

// Write draws the documents in one of the Formats. Of the options, md heeds
// Verbose, and the rest are for text alone.
func Write(w io.Writer, format string, docs []*result.Document, options TextOptions) error {
	cleaned := make([]*result.Document, len(docs))
	for i, doc := range docs {
		if cleaned[i] = view.Clean(doc); format != "csv" && format != "gobench" { // programs read these, and need the IDs
			cleaned[i] = view.Labelled(cleaned[i])
		}
	}
	switch format {
	case "text":
		return text.Write(w, cleaned, options)
	case "html":
		return page.Write(w, cleaned)
	case "md":
		return writeMarkdown(w, cleaned, options.Verbose)
	case "csv":
		return writeCSV(w, cleaned)
	case "svg":
		return writeSVG(w, cleaned)
	case "gobench":
		return writeGoBench(w, cleaned)
	}
	return fmt.Errorf("unknown format %q; choose one of %s", format, strings.Join(Formats, ", "))
}

// Text draws the documents for a terminal.
func Text(w io.Writer, docs []*result.Document, options TextOptions) error {
	return Write(w, "text", docs, options)
}

// HTML draws the documents as one self-contained page.
func HTML(w io.Writer, docs []*result.Document) error {
	return Write(w, "html", docs, TextOptions{})
}
