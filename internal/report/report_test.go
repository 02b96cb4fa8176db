package report_test

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"routebench/internal/report"
	"routebench/internal/result"
)

// markup is live in a page, a spreadsheet, Markdown and a terminal.
const markup = "=1+1 \"><b id=planted>x</b> | [link](#x) ``` \x1b[31m\x1b]0;title\a\r\nBenchmarkPlanted 1 1 ns/op\u202e"

// hostile returns samples in which every name and message begins with the text.
func hostile(text string) []*result.Document {
	docs := []*result.Document{sampleRun(), sampleGate(), sampleLoad(), sampleCheck(8), sampleMigration(), sampleHistory(), sampleService(), sampleBuilds()}
	for _, doc := range docs {
		kind := doc.Kind()
		plant(reflect.ValueOf(doc), text)
		doc.Command[0] = kind
	}
	return docs
}

// drawPlanted fails if the report has lost the text, which must hold the word "planted".
func drawPlanted(t *testing.T, format string, options report.TextOptions, text string) string {
	t.Helper()
	out := draw(t, format, options, hostile(text)...)
	if !strings.Contains(out, "planted") {
		t.Fatalf("%s lost the text", format)
	}
	return out
}

func plant(v reflect.Value, text string) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() && v.Len() > 0 && !strings.HasPrefix(v.String(), text) {
			v.SetString(text + v.String())
		}
	case reflect.Pointer:
		plant(v.Elem(), text)
	case reflect.Slice:
		for i := range v.Len() {
			plant(v.Index(i), text)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Name != "RankedBy" {
				plant(value, text)
			}
		}
	}
}

func TestNoFormatPassesControlCharacters(t *testing.T) {
	for _, format := range report.Formats {
		out := drawPlanted(t, format, report.TextOptions{Verbose: true}, markup)
		isControl := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) && r != '\n' && r != '\t' }
		if at := strings.IndexFunc(out, isControl); at >= 0 {
			t.Errorf("%s holds %q", format, out[max(at-20, 0):at+1])
		}
		if format == "gobench" && strings.Contains(out, "\nBenchmarkPlanted") {
			t.Error("the text starts a benchmark's line")
		}
	}
}

func TestNoReportCommandsACISystem(t *testing.T) {
	command := regexp.MustCompile(`(?m)^\s*::error|##\[`)
	for _, format := range report.Formats {
		for indent := range 12 { // so that wrapping, too, brings the command to the start of a line
			text := strings.Repeat("word ", indent) + "::error::planted ##[error]planted "
			if found := command.FindString(drawPlanted(t, format, report.TextOptions{Width: 60}, text)); found != "" {
				t.Fatalf("%s holds %q", format, found)
			}
		}
	}
}

func TestMarkdownMentionsNobody(t *testing.T) {
	out := draw(t, "md", report.TextOptions{Verbose: true}, hostile("ask @octocat about #123 ")...)
	prose := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(out, "")
	for _, live := range []string{"@octocat", "#123"} {
		if strings.Contains(prose, live) {
			t.Errorf("%s is outside code", live)
		}
	}
	if !strings.Contains(prose, "octocat") {
		t.Error("the text is lost")
	}
}

func TestDrawingLeavesTheDocumentsAlone(t *testing.T) {
	docs := hostile(markup)
	for _, format := range report.Formats {
		draw(t, format, report.TextOptions{}, docs...)
	}
	if !reflect.DeepEqual(docs, hostile(markup)) {
		t.Error("a report changed its documents")
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for _, start := range []string{"=", "+", "-", "@", "\t=", " \r@"} {
		records, err := csv.NewReader(strings.NewReader(drawPlanted(t, "csv", report.TextOptions{}, start+"SUM(1) planted"))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, record := range records {
			for _, cell := range record {
				if strings.Contains(cell, "SUM") && cell[0] != '\'' {
					t.Fatalf("a spreadsheet would compute %q", cell)
				}
			}
		}
	}
}

func TestSVGKeepsMarkupAsText(t *testing.T) {
	decoder := xml.NewDecoder(strings.NewReader(drawPlanted(t, "svg", report.TextOptions{}, markup+"&\ufffe")))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return
		}
		if element, _ := token.(xml.StartElement); err != nil || element.Name.Local == "b" {
			t.Fatalf("got element %q and error %v", element.Name.Local, err)
		}
	}
}

var ourFold = regexp.MustCompile(`^(</?details>|<summary>[\w ,:]+</summary>)\n$`)

func TestMarkdownKeepsMarkupAsText(t *testing.T) {
	fence, columns := "", 0
	for line := range strings.Lines(drawPlanted(t, "md", report.TextOptions{Verbose: true}, markup)) {
		switch {
		case fence != "":
			if strings.HasPrefix(strings.TrimSpace(line), fence) {
				fence = ""
			}
			continue
		case strings.HasPrefix(line, "```"):
			fence = strings.TrimSuffix(line, "text\n")
			continue
		case ourFold.MatchString(line):
			continue
		}
		live := strings.NewReplacer(`\\`, "", `\<`, "", `\[`, "", `\|`, "", "\\`", "").Replace(line)
		pipes := strings.Count(live, "|")
		if strings.ContainsAny(live, "<[`") {
			t.Fatalf("live markup in %q", line)
		}
		if pipes > 0 && line[0] != '|' {
			t.Fatalf("a table may start in %q", line)
		}
		if pipes > 0 && columns > 0 && pipes != columns {
			t.Fatalf("a cell is split in %q", line)
		}
		columns = pipes
	}
}

func TestTextFitsTheWidth(t *testing.T) {
	docs := append(hostile(strings.Repeat("長い-name/", 12)), fullRun(26), sampleCheck(12), sampleLoad())
	for _, options := range []report.TextOptions{{Width: 60}, {Width: 80, Color: true}, {Width: 80, Verbose: true}, {Width: 120}} {
		for line := range strings.Lines(draw(t, "text", options, docs...)) {
			if ansi.StringWidth(line) > options.Width {
				t.Errorf("wider than %d: %q", options.Width, line)
				break
			}
		}
	}
}

func TestANarrowTableOfVerdictsKeepsEveryReason(t *testing.T) {
	const id, reason = "./a-router-with-a-long-name", "refuses a literal segment beside a parameter, and then ends with a panic"
	doc := &result.Document{Command: []string{"check"}, Results: []result.Row{
		{ID: id, Version: "v1.3.0-release-candidate.12", Case: "routes/all", Status: result.Unsupported, Reason: reason},
	}}
	text := draw(t, "text", report.TextOptions{Width: 60}, doc)
	for _, want := range []string{"candidate.12", "unsupported", reason} {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			t.Errorf("%q is cut:\n%s", want, text)
		}
	}
}

func TestColourChangesNoWord(t *testing.T) {
	for name, doc := range samples() {
		coloured := draw(t, "text", report.TextOptions{Color: true}, doc)
		plain := draw(t, "text", report.TextOptions{}, doc)
		if coloured == plain || !reflect.DeepEqual(strings.Fields(ansi.Strip(coloured)), strings.Fields(plain)) {
			t.Errorf("%s: colour must add escapes and nothing else:\n%s", name, coloured)
		}
	}
}

func TestVerboseTextAndThePageHoldEveryProblem(t *testing.T) {
	doc := sampleCheck(2)
	rowOf(doc, "httprouter").Problems = refusals(40)
	for _, format := range []string{"text", "md", "html"} {
		out := draw(t, format, report.TextOptions{Verbose: format != "html"}, doc)
		if got := strings.Count(out, "conflicts with existing"); got != 40 {
			t.Errorf("%s holds %d of 40 problems", format, got)
		}
	}
}

func TestAStarvedSubjectIsNeverPraised(t *testing.T) {
	doc := sampleLoad()
	doc.Results = doc.Results[:5]
	iron := rowOf(doc, "iron")
	iron.Metrics[result.RequestsPerSecond] = measured(1e6, 6)
	if out := draw(t, "md", report.TextOptions{}, doc); !strings.Contains(out, "**h2o and fiber are tied") || !strings.Contains(out, "| – | `iron` ⚠ | 1,000,000 |") {
		t.Errorf("iron must keep its figure, without a rank or the headline:\n%s", out)
	}
	if _, charts, _ := strings.Cut(draw(t, "html", report.TextOptions{}, doc), "<figure"); strings.Contains(charts[:strings.LastIndex(charts, "</figure>")], "iron") {
		t.Error("iron is in a chart of costs")
	}
	addLoadCase(doc, "hello", result.Params{Connections: 1000}, result.RequestsPerSecond, 9000)
	if !strings.Contains(draw(t, "html", report.TextOptions{}, doc), ">iron ✗</b>") {
		t.Error("iron's throughput is drawn without its mark")
	}
}

func TestPickCases(t *testing.T) {
	docs := []*result.Document{fullRun(2), sampleLoad()}
	for names, want := range map[string]int{"github/all": 2, "github": 10, "github/param,json": 2 + 5, "hello": 10} {
		picked, err := report.PickCases(docs, strings.Split(names, ","))
		rows := 0
		for _, doc := range picked {
			rows += len(doc.Results)
		}
		if err != nil || rows != want {
			t.Errorf("%s: got %d rows and %v, want %d", names, rows, err, want)
		}
	}
	if _, err := report.PickCases(docs, []string{"github", "git"}); err == nil || !strings.Contains(err.Error(), "github/all") {
		t.Errorf("an unknown name must be refused, with the choices; got %v", err)
	}
}

func TestFormatsOfFiguresRefuseACheck(t *testing.T) {
	for _, format := range []string{"svg", "gobench", "pdf"} {
		var out strings.Builder
		if err := report.Write(&out, format, []*result.Document{sampleCheck(2)}, report.TextOptions{}); err == nil || out.Len() > 0 {
			t.Errorf("%s: got %v and %q", format, err, out.String())
		}
	}
}

// FuzzWrite checks that whatever opens can be drawn.
func FuzzWrite(f *testing.F) {
	f.Add([]byte(`{"format":1,"command":[],"partial":true}`))
	f.Add([]byte(`{"format":1,"command":["check"],"settings":{"from":"x"},"gate":{},"results":[{"problems":[{}],"change":{}}],"behaviour":[{"answers":[{},{"id":"y","outcome":"a"}]},{}]}`))
	f.Add([]byte(`{"format":1,"command":["load"],"results":[
		{"id":"a","status":"ok","rank":1,"params":{"connections":1,"delay_ms":1e-320},"metrics":{"requests_per_second":{"value":1e308,"low":-1e308,"samples":[{"round":-1}]}},
		 "load":{"percentiles":[{"percent":100,"ms":1},{"percent":0,"ms":1e-300}],"curve":[{"offered":0,"latency_ms":1},{"offered":1e300,"latency_ms":2}]}},
		{"id":"a","status":"ok","rank":-4,"params":{"connections":1,"delay_ms":0},"metrics":{"requests_per_second":{"value":5e-324}}},
		{"id":"b","status":"ok","rank":7,"params":{"connections":1,"delay_ms":0},"metrics":{"requests_per_second":{"value":-1}}}]}`))
	f.Add([]byte(`{"format":1,"command":["run"],"cases":[{"case":"a","ranked_by":"x","series":{"x":-1},"floors":[{"metrics":{"x":{"value":1e300}}}]}],
		"results":[{"case":"a","status":"ok","rank":2,"metrics":{"x":{}},"warnings":[{"message":". "},{"message":"a. "}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := result.Parse(data)
		if err != nil {
			return
		}
		for _, format := range report.Formats {
			err := report.Write(io.Discard, format, []*result.Document{doc}, report.TextOptions{})
			if err != nil && !strings.Contains(err.Error(), "these results hold no") {
				t.Errorf("%s: %v", format, err)
			}
		}
	})
}

func TestTheTableOfVerdictsCutsNoRoute(t *testing.T) {
	const path = "/apis/v2beta1/experiments/{experiment_id}/versions:archive"
	doc := &result.Document{Command: []string{"check"}, Results: []result.Row{
		{ID: "httprouter", Version: "v1.3.0", Case: "routes/all", Status: result.Unsupported, Reason: "cannot register POST " + path},
	}}
	if text := draw(t, "text", report.TextOptions{}, doc); !strings.Contains(text, path) {
		t.Errorf("the route is cut:\n%s", text)
	}
}

func TestAnSLOHasItsUnitAndOtherLanguagesNoGOGC(t *testing.T) {
	doc := newDocument([]string{"h2o", "axum"}, "load")
	doc.Settings.GOGC, doc.Subjects[0].Language, doc.Subjects[1].Language = 100, "c", "rust"
	doc.Subjects[0].RequestType, doc.Subjects[1].RequestType = "", ""
	addLoadCase(doc, "json", result.Params{Connections: 400, SLO: "p99=10ms"}, result.SustainedRate, 80000)
	if text := draw(t, "md", report.TextOptions{}, doc); !strings.Contains(text, "about 80,000 req/s with p99 under 10 ms") || strings.Contains(text, "GOGC") {
		t.Errorf("got:\n%s", text)
	}
}
