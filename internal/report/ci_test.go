package report_test

import (
	"encoding/json"
	"encoding/xml"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"routebench/internal/report"
	"routebench/internal/report/view"
	"routebench/internal/result"
)

// junitStates gives what a viewer would show for each test case, by its name.
func junitStates(t *testing.T, doc *result.Document) map[string]string {
	t.Helper()
	var parsed struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Cases    []struct {
			Class    string `xml:"classname,attr"`
			Name     string `xml:"name,attr"`
			Children []struct {
				XMLName xml.Name
			} `xml:",any"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(draw(t, "junit", report.TextOptions{}, doc)), &parsed); err != nil {
		t.Fatal(err)
	}
	states, counts := map[string]string{}, map[string]int{}
	for _, c := range parsed.Cases {
		state := strings.Replace(c.Children[0].XMLName.Local, "system-out", "pass", 1)
		if _, taken := states[c.Name]; taken {
			c.Name = c.Class + ": " + c.Name
		}
		states[c.Name] = state
		counts[state]++
	}
	if parsed.Tests != len(states) || parsed.Failures != counts["failure"] || parsed.Errors != counts["error"] {
		t.Errorf("the counts are %d, %d and %d, and the cases %v", parsed.Tests, parsed.Failures, parsed.Errors, counts)
	}
	return states
}

func TestJUnitPassesOnlyWhatWasShown(t *testing.T) {
	names := []string{"outcome", "gate", `gate on "order"`, `gate on "GET /api/v1/customers/{id}/orders"`, `gate on "create"`, "limit p99<50ms"}
	passing := func(doc *result.Document, row *result.Row) {
		doc.Gate.Outcome, row.Change = result.Pass, meanChange(result.Pass, 0.01)
		for i := range row.Load.ByRequest {
			row.Load.ByRequest[i].Change = meanChange(result.Pass, 0.01)
		}
	}
	for name, test := range map[string]struct {
		change func(*result.Document, *result.Row)
		want   string // the state of each of the names
	}{
		"one request is slower": {func(*result.Document, *result.Row) {}, "failure failure pass error failure pass"},
		"all is well":           {passing, "pass pass pass pass pass pass"},
		"a limit is unknown": {func(doc *result.Document, row *result.Row) {
			passing(doc, row)
			row.Required[0].Standing = result.Unknown
		}, "error pass pass pass pass error"},
		"a limit is broken": {func(doc *result.Document, row *result.Row) {
			passing(doc, row)
			row.Required[0].Standing = result.Broken
		}, "failure pass pass pass pass failure"},
		"it was interrupted": {func(doc *result.Document, row *result.Row) {
			passing(doc, row)
			doc.Partial = true
		}, "error error error error error error"},
		"the generator was at its limit": {func(doc *result.Document, row *result.Row) {
			doc.Gate.Outcome, row.Change = result.Inconclusive, meanChange(result.Inconclusive, 0.01, result.GroundGeneratorBound)
		}, "error error error error error pass"},
		"the baseline was half down": {func(doc *result.Document, row *result.Row) {
			passing(doc, row)
			doc.Gate.Outcome, rowOf(doc, "old").Status, row.Change = result.Unmeasured, result.Wrong, nil
		}, "error error error error error pass"},
		"it gave wrong responses quickly": {func(doc *result.Document, row *result.Row) {
			passing(doc, row)
			doc.Gate.Outcome, row.Status = result.Regression, result.Wrong
			row.Change = &result.Change{Outcome: result.Regression, Grounds: []result.Ground{result.GroundUnranked}}
		}, "failure failure error error error failure"},
		"it mends the baseline": {func(doc *result.Document, row *result.Row) {
			doc.Gate.Outcome, row.Change = result.Pass, &result.Change{Outcome: result.Pass, Grounds: []result.Ground{result.GroundMended}}
			for i := range row.Load.ByRequest {
				row.Load.ByRequest[i].Change = nil
			}
		}, "pass pass skipped skipped skipped pass"},
	} {
		doc, want := sampleBuilds(), map[string]string{}
		test.change(doc, rowOf(doc, "new"))
		for i, state := range strings.Fields(test.want) {
			want[names[i]] = state
		}
		if got := junitStates(t, doc); !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestJUnitDoesNotPassWhatNothingJudged(t *testing.T) {
	for headline, want := range map[string]string{"No rate was found that slow sustains with p99 under 20 ms": "skipped", "The test of mine gave no valid figure": "error"} {
		if got := junitStates(t, answers()[headline]); len(got) != 1 || got["outcome"] != want {
			t.Errorf("%s: got %v, want %s", headline, got, want)
		}
	}
}

func TestJUnitIsValidWhateverTheText(t *testing.T) {
	for _, doc := range hostile(markup + "]]>&\ufffe\xff\x00") {
		if junitStates(t, doc)["outcome"] == "" {
			t.Errorf("%s has no outcome", doc.Kind())
		}
	}
	twice := sampleService()
	twice.Results[0].Required = append(twice.Results[0].Required, twice.Results[0].Required...)
	if got := junitStates(t, twice); got[`limit p50<2ms on "create" (2)`] != "failure" {
		t.Errorf("two cases have one name: %v", got)
	}
}

func TestJUnitOfEarlierReleasesFailsOnlyWithItsOutcome(t *testing.T) {
	paths, _ := filepath.Glob("../e2e/testdata/format1/*.json")
	more, _ := filepath.Glob("../e2e/testdata/released-*/results/*.json")
	if paths == nil || more == nil {
		t.Fatal("the saved results have moved")
	}
	for _, path := range append(paths, more...) {
		doc, err := result.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		for name, state := range junitStates(t, doc) {
			if view.OutcomeOf(doc).Succeeds() && (state == "failure" || state == "error") {
				t.Errorf("%s: %s is a %s", path, name, state)
			}
		}
	}
}

type parsedSummary struct {
	Outcome    string
	Caveats    []string
	Judgements []struct{ Outcome string }
	Results    []struct{ Metrics map[string]*float64 }
	LeftOut    struct{ Caveats, Judgements, Results int } `json:"left_out"`
}

func summaryOf(t *testing.T, doc *result.Document) (parsed parsedSummary) {
	t.Helper()
	drawn := draw(t, "summary", report.TextOptions{}, doc)
	if err := json.Unmarshal([]byte(drawn), &parsed); err != nil || len(drawn) >= 4000 || !strings.HasPrefix(drawn, `{"outcome":"`) {
		t.Fatalf("%d bytes, with %v: %s", len(drawn), err, drawn)
	}
	return parsed
}

func TestASummaryIsSmallAndCountsWhatItLeavesOut(t *testing.T) {
	for _, doc := range append(hostile(strings.Repeat("\u2028##", 2000)), largeGate(), fullRun(26), fullLoad(60)) {
		s, digest := summaryOf(t, doc), view.NewDigest(view.Clean(doc))
		if len(s.Results)+s.LeftOut.Results != len(doc.Results) || len(s.Judgements)+s.LeftOut.Judgements != len(digest.Judgements) || len(s.Caveats)+s.LeftOut.Caveats != len(digest.Caveats) {
			t.Errorf("of %d rows, %d judgements and %d caveats: %+v", len(doc.Results), len(digest.Judgements), len(digest.Caveats), s)
		}
	}
}

func TestASummaryKeepsAFailureAmongManyPasses(t *testing.T) {
	doc := sampleService()
	row := rowOf(doc, "shop")
	for range 1000 {
		row.Required = slices.Insert(row.Required, 0, limit("p99<20ms", "", result.Met, 17))
	}
	row.Metrics[result.LatencyP99] = result.Metric{Value: 2000, Over: true}
	s := summaryOf(t, doc)
	if s.Outcome != "fail" || s.Judgements[0].Outcome != "fail" || s.LeftOut.Judgements < 900 {
		t.Errorf("%+v", s)
	}
	if p99, has := s.Results[0].Metrics[result.LatencyP99]; !has || p99 != nil {
		t.Error("a percentile among failed requests must be null")
	}
}
