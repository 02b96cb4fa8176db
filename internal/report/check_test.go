package report_test

import (
	"regexp"
	"testing"

	"routebench/internal/report"
	"routebench/internal/result"
)

func TestAServerIsJudgedOnTheScenariosThatItHas(t *testing.T) {
	doc := newDocument([]string{"mine"}, "check")
	doc.Results = []result.Row{
		{ID: "mine", Case: "hello", Status: result.OK},
		{ID: "mine", Case: "json", Status: result.Unsupported, Reason: "has no json scenario"},
		{ID: "mine", Case: "delay", Status: result.Unsupported, Reason: "has no delay scenario"},
	}
	want := func(format, pattern string) {
		t.Helper()
		if got := draw(t, format, report.TextOptions{}, doc); !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("no %s in:\n%s", pattern, got)
		}
	}
	want("text", `mine +v1.0.0 +ok +1/1 +has no json or delay scenario`)
	want("md", `mine answers correctly in every case`)

	doc.Results = append(doc.Results, result.Row{
		ID: "mine", Case: "routes/all", Params: result.Params{TableHash: "9f2c"}, Status: result.Unsupported, Reason: "has no router",
	})
	want("text", `mine +v1.0.0 +unsupported +1/2 +routes/all: has no router`)
}
