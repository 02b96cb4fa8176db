// Package page draws reports as one self-contained HTML page. Each kind of block
// has a template of its name.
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
	"reflect"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/report/view"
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

// linksInHeader is how many reports the header has room to name. More get a table of contents.
const linksInHeader = 2

// shapes is the number of marker shapes in figures.css. It shares no factor
// with the number of colours, so 56 subjects each get a pair of their own.
const shapes = 7

// Write draws the reports. A subject takes its colour and its marker from its number.
func Write(w io.Writer, reports []view.Report, numbers map[string]int) error {
	templates := template.New("page.tmpl")
	_, err := templates.Funcs(template.FuncMap{
		"draw": func(block view.Block) (template.HTML, error) {
			var out strings.Builder
			err := templates.ExecuteTemplate(&out, reflect.TypeOf(block).Name(), block)
			return template.HTML(out.String()), err
		},
		"look": func(id string) string {
			return fmt.Sprintf("c%d m%d", numbers[id]%len(view.Palette), numbers[id]%shapes)
		},
		"percent": func(share float64) string { return strconv.FormatFloat(share*100, 'f', 1, 64) },
		"next":    func(i int) int { return i + 1 },
		"exact":   exact,
		"layOut":  layOut,
		"join":    strings.Join,
		"dots":    view.Dots,
		"plural":  view.Plural,
		"spread":  view.Spread,
		"errors":  view.Errors,
	}).ParseFS(templateFiles, "*.tmpl")
	if err != nil {
		return err
	}
	var headlines []string
	for _, report := range reports {
		headlines = append(headlines, report.Headline)
	}
	// Browsers hash a script with its line ends made plain, whatever the checkout's were.
	code := strings.ReplaceAll(script, "\r\n", "\n")
	hash := sha256.Sum256([]byte(code))
	var out strings.Builder
	err = templates.Execute(&out, map[string]any{
		"Title":      view.Dots(append(headlines, "routebench")...),
		"About":      view.About,
		"Reports":    reports,
		"Compares":   slices.ContainsFunc(reports, func(r view.Report) bool { return r.Subjects > 0 }),
		"Links":      links(reports),
		"Contents":   len(reports) > linksInHeader,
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

// links tells reports of one kind apart by their main case, or else by a number.
func links(reports []view.Report) (names []string) {
	times := map[string]int{}
	for _, report := range reports {
		isAlike := func(other view.Report) bool { return other.Anchor != report.Anchor && other.Title == report.Title }
		name := view.Dots(report.Title, view.When(slices.ContainsFunc(reports, isAlike), report.Case))
		times[name]++
		names = append(names, name+view.When(times[name] > 1, fmt.Sprintf(" (%d)", times[name])))
	}
	return names
}

func paletteStyle() (style string) {
	for i, colour := range view.Palette {
		style += fmt.Sprintf(".c%d{--c:%s}", i, colour)
	}
	return style
}

// exact gives a figure with more digits than any measurement can support.
func exact(value float64) string {
	if value >= 1e6 && value < 1e15 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 6, 64)
}
