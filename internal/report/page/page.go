// Package page draws results as one self-contained HTML page.
//
// Everything is drawn here, in Go, so the page reads without scripts and in
// print. Charts are placed in percentages, so they fit any width with their
// text at full size. page.js only sorts, filters, and shows exact values.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

var (
	//go:embed *.tmpl
	templateFiles embed.FS
	//go:embed page.css
	pageStyle string
	//go:embed figures.css
	figureStyle string
	//go:embed page.js
	script string
)

// linksInHeader is how many parts the header has room to name. More get a table of contents.
const linksInHeader = 2

// part is the page's share for one document.
type part struct {
	*result.Document
	ID, Heading string
	Link        string // its name among several parts
	Summary     view.Summary
	Boards      []*board
	Suites      []suite
	Heat        *heatMap
	Trends      []*chart
	Courses     []*view.Course
	Scorecards  []view.Scorecard
	Warnings    []view.Warning
	Troubles    []view.Trouble
	Matrices    []view.Matrix
	Listings    []view.Listing
	Migrates    bool
}

// suite is a line of the case picker.
type suite struct {
	Name   string
	Boards []*board
}

// Write draws documents whose strings are already clean.
func Write(w io.Writer, docs []*result.Document) error {
	advice := &flagAdvice{}
	templates, err := template.New("page.tmpl").Funcs(functions(view.Numbering(docs))).Funcs(template.FuncMap{"plain": advice.takeFrom, "flagAdvice": advice.collect}).ParseFS(templateFiles, "*.tmpl")
	if err != nil {
		return err
	}
	var parts []*part
	var headlines []string
	for i, doc := range docs {
		parts = append(parts, newPart(doc, fmt.Sprint(doc.Kind(), view.When(len(docs) > 1, strconv.Itoa(i+1)))))
		headlines = append(headlines, parts[i].Summary.Headline)
	}
	nameLinks(parts)
	// Browsers hash a script with its line ends made plain, whatever the checkout's were.
	code := strings.ReplaceAll(script, "\r\n", "\n")
	hash := sha256.Sum256([]byte(code))
	var out strings.Builder
	err = templates.Execute(&out, map[string]any{
		"Title":      view.Dots(append(headlines, "routebench")...),
		"Parts":      parts,
		"Contents":   len(parts) > linksInHeader,
		"Style":      template.CSS(pageStyle + figureStyle + paletteStyle()),
		"Script":     template.JS(code),
		"ScriptHash": base64.StdEncoding.EncodeToString(hash[:]),
	})
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, out.String())
	return err
}

func newPart(doc *result.Document, id string) *part {
	p := &part{Document: doc, ID: id, Heading: view.Heading(doc), Troubles: view.Troubles(doc), Matrices: view.Matrices(doc)}
	p.Listings, p.Migrates = view.Listings(doc), view.Migrates(doc)
	summary, boards := view.Arrange(doc)
	p.Summary = summary
	switch doc.Kind() {
	case "check":
		p.Scorecards, p.Warnings = view.Scorecards(doc), view.Warnings(doc.Results)
		return p
	case "history":
		p.Courses = view.Courses(doc)
		return p
	}
	main := view.MainBoard(boards)
	for i, source := range boards {
		b := newBoard(doc, source, fmt.Sprint(id, "-case", i+1))
		b.Main = source == main
		p.Boards = append(p.Boards, b)
		if len(p.Suites) == 0 || p.Suites[len(p.Suites)-1].Name != b.Suite {
			p.Suites = append(p.Suites, suite{Name: b.Suite})
		}
		last := &p.Suites[len(p.Suites)-1]
		last.Boards = append(last.Boards, b)
	}
	p.Heat, p.Trends = newHeatMap(doc, boards), trends(boards)
	return p
}

// nameLinks tells parts of one kind apart by their main case, or else by a number.
func nameLinks(parts []*part) {
	times := map[string]int{}
	for _, p := range parts {
		p.Link = p.Heading
		if slices.ContainsFunc(parts, func(other *part) bool { return other != p && other.Heading == p.Heading }) {
			p.Link = view.Dots(p.Heading, p.Summary.Case)
		}
		if times[p.Link]++; times[p.Link] > 1 {
			p.Link += fmt.Sprintf(" (%d)", times[p.Link])
		}
	}
}

// shapes is the number of marker shapes in figures.css. It shares no factor
// with the number of colours, so 56 subjects each get a pair of their own.
const shapes = 7

func paletteStyle() string {
	var style strings.Builder
	for i, colour := range view.Palette {
		fmt.Fprintf(&style, ".c%d{--c:%s}", i, colour)
	}
	return style.String()
}

func functions(numbers map[string]int) template.FuncMap {
	return template.FuncMap{
		"look": func(id string) string {
			return fmt.Sprintf("c%d m%d", numbers[id]%len(view.Palette), numbers[id]%shapes)
		},
		"percent":          func(share float64) string { return strconv.FormatFloat(share*100, 'f', 1, 64) },
		"next":             func(i int) int { return i + 1 },
		"exact":            exact,
		"join":             strings.Join,
		"dots":             view.Dots,
		"few":              view.Few,
		"plural":           view.Plural,
		"spread":           view.Spread,
		"skipped":          view.Skipped,
		"warningsOf":       view.Warnings,
		"errors":           view.Errors,
		"explain":          view.Explain,
		"facts":            view.Facts,
		"subjects":         view.Subjects,
		"machine":          view.Machine,
		"command":          view.Command,
		"rankRule":         view.RankRule,
		"behaviourHeading": view.BehaviourHeading,
		"tableHeading":     func() string { return view.TableHeading },
		"about":            func() string { return view.About },
		"checked":          view.Checked,
		"changed":          view.Changed,
	}
}

// exact gives a figure with more digits than any measurement can support.
func exact(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 6, 64), 64)
	if value >= 1e6 && value < 1e15 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(rounded, 'g', -1, 64)
}
