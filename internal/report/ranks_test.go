package report_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"routebench/internal/report"
	"routebench/internal/result"
)

var formatsWithTables = slices.DeleteFunc(slices.Clone(report.Formats), report.Judges)

func TestStoredRanksThatContradictTheFigures(t *testing.T) {
	doc := newDocument([]string{"quick", "middling", "erratic"}, "load")
	doc.Settings.Rounds = 6
	addLoadCase(doc, "hello", result.Params{Connections: 100}, result.RequestsPerSecond, 1200)
	rowOf(doc, "erratic").Rank = 1
	slices.Reverse(doc.Results)
	for _, format := range formatsWithTables {
		drawn := strings.Join(strings.Fields(draw(t, format, report.TextOptions{}, doc)), " ")
		table := drawn[max(strings.Index(drawn, `class="sortable board"`), 0):]
		quick, middling, erratic := strings.Index(table, "quick"), strings.Index(table, "middling"), strings.Index(table, "erratic")
		if quick < 0 || quick > middling || middling > erratic {
			t.Errorf("%s does not list the rows by their figures:\n%s", format, table)
		}
		if format == "csv" || format == "gobench" {
			continue
		}
		if !strings.Contains(drawn, "an earlier routebench") || !strings.Contains(drawn, "1=") {
			t.Errorf("%s does not keep and explain the ranks:\n%s", format, drawn)
		}
	}
	markdown := draw(t, "md", report.TextOptions{}, doc)
	if !strings.Contains(markdown, "**quick is fastest") || strings.Contains(markdown, "**800**") {
		t.Errorf("the slowest is taken for a leader:\n%s", markdown)
	}
}

func TestEveryFormatShowsThePairedInterval(t *testing.T) {
	doc := newDocument([]string{"first", "second"}, "load")
	doc.Settings.Rounds = 6
	addLoadCase(doc, "hello", result.Params{Connections: 100}, result.RequestsPerSecond, 1000)
	rowOf(doc, "second").Ratio = &result.Ratio{To: "first", Value: 1.25, Low: 1.17, High: 1.31}
	for _, format := range formatsWithTables {
		want := cmp.Or(map[string]string{"csv": "1.25,1.17,1.31", "gobench": "1.25× (1.17× to 1.31×)"}[format], "±6.8%")
		drawn := draw(t, format, report.TextOptions{}, doc)
		if !strings.Contains(drawn, want) || strings.Contains(drawn, "±1.2%") || strings.Contains(drawn, "an earlier routebench") {
			t.Errorf("%s lacks %s, or shows the figures' own intervals:\n%s", format, want, drawn)
		}
	}
}

func TestABestFigureWithoutRankOneDoesNotLead(t *testing.T) {
	doc := newDocument([]string{"quick", "middling", "erratic"}, "load")
	for _, name := range []string{"hello", "json", "echo"} {
		addLoadCase(doc, name, result.Params{Connections: 100}, result.RequestsPerSecond, 1200)
	}
	for i, row := range doc.Results {
		doc.Results[i].Rank = map[string]int{"quick": 2, "middling": 1, "erratic": 3}[row.ID]
	}
	markdown := draw(t, "md", report.TextOptions{}, doc)
	if !strings.Contains(markdown, "quick has the best figure") || !strings.Contains(markdown, "Next is middling") || strings.Contains(markdown, "quick is first") {
		t.Errorf("got:\n%s", markdown)
	}
}

func TestGOGCIsStatedOnlyOfSubjectsLinkedWithTheHarness(t *testing.T) {
	for requestType, want := range map[string]bool{"net/http": true, "": false} {
		doc := newDocument([]string{"only"}, "load")
		doc.Settings.GOGC, doc.Subjects[0].RequestType = 100, requestType
		addLoadCase(doc, "hello", result.Params{Connections: 100}, result.RequestsPerSecond, 1200)
		if markdown := draw(t, "md", report.TextOptions{}, doc); strings.Contains(markdown, "GOGC 100") != want {
			t.Errorf("with the request type %q:\n%s", requestType, markdown)
		}
	}
}
