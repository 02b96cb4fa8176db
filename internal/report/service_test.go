package report_test

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"routebench/internal/analysis/advice"
	"routebench/internal/report"
	"routebench/internal/result"
)

var shopLoad = result.Params{Connections: 100, Rate: 2000, MixHash: "7c1e"}

func limit(text, request string, standing result.Standing, value float64) result.Requirement {
	figure, _, _ := strings.Cut(text, "<")
	return result.Requirement{Limit: text, Figure: figure, Request: request, Standing: standing, Value: &value}
}

// addShopLoad gives every subject a row of three requests.
func addShopLoad(doc *result.Document, params result.Params) {
	addLoadCase(doc, "requests", params, result.RankingMetric("load", params), 2000)
	doc.Cases[len(doc.Cases)-1].Description, doc.Cases[len(doc.Cases)-1].GatedBy = "your own requests", result.LatencyP50
	for i, subject := range doc.Subjects {
		row := rowOf(doc, subject.ID)
		row.Metrics[result.RequestsPerSecond] = measured(2000, doc.Settings.Rounds)
		row.URL, row.Load.Measured = fmt.Sprint("http://localhost:808", i), &result.Accounting{Sent: 72000, Right: 72000}
		row.Load.Requests, row.Load.Headers = result.Accounting{Sent: 90000, Right: 90000}, []string{"Connection: keep-alive"}
		row.Load.Timeline = []result.Moment{{RequestsPerSecond: 2000, P99MS: 15}, {Second: 1, RequestsPerSecond: 1990, P99MS: 19}}
		for at, name := range []string{"order", "GET /api/v1/customers/{id}/orders", "create"} {
			scale := float64(at+1) * (1 + float64(i)/4)
			row.Load.ByRequest = append(row.Load.ByRequest, result.RequestFigures{Name: name, Sent: []int64{71700, 18000, 300}[at], Metrics: result.Metrics{
				result.LatencyMean: result.Exact(scale), result.LatencyP50: result.Exact(0.8 * scale), result.LatencyP95: result.Exact(6 * scale),
				result.LatencyP99: result.Exact(11 * scale), result.LatencyMax: result.Exact(16 * scale),
			}})
		}
		delete(row.Load.ByRequest[2].Metrics, result.LatencyP99)
	}
}

func shop(ids []string, loads ...result.Params) *result.Document {
	doc := newDocument(ids, "load", "--requests", "api.http")
	doc.Settings.Rounds, doc.Settings.Generator = 3, "epoll"
	for i := range doc.Subjects {
		doc.Subjects[i].Version = ""
	}
	for _, params := range loads {
		addShopLoad(doc, params)
	}
	doc.Subjects = nil // as for URLs
	return doc
}

func sampleService() *result.Document {
	doc := shop([]string{"shop"}, shopLoad)
	row := rowOf(doc, "shop")
	row.Required = []result.Requirement{
		limit("p99<20ms", "", result.Met, 17), limit("errors<0.1%", "", result.Met, 0),
		limit("first-event-p99<500ms", "order", result.Met, 2.7), limit("p50<2ms", "create", result.Broken, 2.4),
	}
	row.Notes = []string{"only the status was checked for: create"}
	row.Warn(result.Noisy, "its 95% interval is wider than ±25%", "", "raise -d and --rounds")
	return doc
}

func meanChange(outcome result.Outcome, value float64, grounds ...result.Ground) *result.Change {
	return &result.Change{Metric: result.LatencyMean, Value: value, Low: value - 0.04, High: value + 0.04, Outcome: outcome, Grounds: grounds}
}

// gateShop fails each build but old for its request create.
func gateShop(doc *result.Document) *result.Document {
	doc.Settings.Baseline, doc.Gate = "old", &result.Gate{Threshold: 0.05, Outcome: result.Regression}
	for i := range doc.Results {
		if row := &doc.Results[i]; row.ID != "old" {
			row.Change = meanChange(result.Regression, 0.01, result.GroundRequest)
			row.Change.Metric, row.Required = result.LatencyP50, []result.Requirement{limit("p99<50ms", "", result.Met, 21.2)}
			row.Load.ByRequest[0].Change, row.Load.ByRequest[1].Change = meanChange(result.Pass, 0.01), meanChange(result.Inconclusive, 0.98, result.GroundMayHaveDoubled)
			row.Load.ByRequest[2].Change = meanChange(result.Regression, 0.6, result.GroundSlower)
		}
	}
	report.Word(doc)
	return doc
}

func sampleBuilds() *result.Document { return gateShop(shop([]string{"old", "new"}, shopLoad)) }

func services() map[string]*result.Document {
	changed := func(doc *result.Document, id string, change func(*result.Row)) *result.Document {
		change(rowOf(doc, id))
		report.Word(doc)
		return doc
	}
	down := func(row *result.Row) {
		fail(row, result.Failed, "no answer to GET /", result.Problem{Kind: result.ProblemNoAnswer, Got: "connection refused"})
		if row.Change != nil {
			row.Change = &result.Change{Metric: result.LatencyP50, Outcome: result.Regression, Grounds: []result.Ground{result.GroundUnranked}}
		}
	}
	closed, wider, slo := result.Params{Connections: 10, MixHash: "7c1e"}, result.Params{Connections: 100, MixHash: "7c1e"}, result.Params{Connections: 100, SLO: "p99=20ms", MixHash: "7c1e"}
	url := newDocument([]string{"http://localhost:8080/…"}, "load")
	addLoadCase(url, "url", result.Params{Connections: 100}, result.RequestsPerSecond, 9000)
	partial, sized := sampleService(), shop([]string{"shop"}, closed)
	partial.Partial, sized.Advice = true, advice.WithSizings(nil, sized, 500)
	return map[string]*result.Document{
		"limits": sampleService(), "url": url, "partial": partial, "sized": sized, "search": shop([]string{"shop"}, slo),
		"down":           changed(sampleService(), "shop", down),
		"without a p99":  changed(sampleService(), "shop", func(row *result.Row) { row.Rank, row.Load.Requests.TimedOut = 0, 1 }),
		"several loads":  changed(shop([]string{"shop"}, closed, wider), "shop", func(row *result.Row) { row.Load.AtLeast = true }),
		"gate":           sampleBuilds(),
		"gate of loads":  gateShop(shop([]string{"old", "new"}, closed, wider, shopLoad)),
		"new build down": changed(sampleBuilds(), "new", down),
		"old build down": changed(sampleBuilds(), "old", down),
	}
}

var (
	code, tag = regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*?</script>`), regexp.MustCompile(`<[^>]*>`)
	// spoken are the attributes that a reader is shown or read.
	spoken = regexp.MustCompile(`(?:placeholder|aria-label|data-tip|data-title)="[^"]*"`)
)

func TestAReportOfAServiceHasNoSubjectsRanksOrCases(t *testing.T) {
	foreign := regexp.MustCompile(`(?i).{0,40}(\b(subjects?|(un)?rank\w*|cases?|tie[ds]?|fastest)\b|1=|(url|requests) · \d).{0,40}`)
	for name, doc := range services() {
		for _, format := range []string{"text", "md", "html"} {
			drawn := draw(t, format, report.TextOptions{Verbose: true}, doc)
			if format == "html" {
				drawn = code.ReplaceAllString(drawn, "")
				drawn = html.UnescapeString(tag.ReplaceAllString(drawn, " ")) + strings.Join(spoken.FindAllString(drawn, -1), " ")
			}
			if found := foreign.FindAllString(strings.ReplaceAll(drawn, "your own requests", ""), -1); found != nil {
				t.Errorf("%s, as %s: %q", name, format, found)
			}
		}
	}
}

func TestServicesWithoutABaselineAreStillRanked(t *testing.T) {
	if text := draw(t, "text", report.TextOptions{}, shop([]string{"ours", "theirs"}, shopLoad)); !strings.Contains(text, "\n2  theirs ") {
		t.Error(text)
	}
}

func TestEveryFormatNamesTheRequestOfALimit(t *testing.T) {
	for format, want := range map[string]string{
		"text": `In "create", p50<2ms is broken, at 2.40 ms`, "md": `In "order", first-event-p99\<500ms is met, at 2.70 ms`,
		"html": `In "create", p50<2ms is broken`, "junit": `name="limit p50<2ms on "create""`, "summary": `"limit":"p50<2ms","request":"create"`,
	} {
		if drawn := html.UnescapeString(draw(t, format, report.TextOptions{}, sampleService())); !strings.Contains(drawn, want) {
			t.Errorf("%s lacks %s", format, want)
		}
	}
}

func TestMetLimitsHaveATitleOnlyWhereTheGatePassed(t *testing.T) {
	for _, outcome := range []result.Outcome{result.Pass, result.Regression, result.Inconclusive, result.Unmeasured} {
		doc := sampleBuilds()
		doc.Gate.Outcome, rowOf(doc, "new").Change.Outcome = outcome, outcome
		for _, format := range []string{"text", "md", "html"} {
			drawn := strings.Join(strings.Fields(draw(t, format, report.TextOptions{}, doc)), " ")
			if strings.Contains(drawn, "All limits are met") != (outcome == result.Pass) || !strings.Contains(drawn, "50ms is met") {
				t.Errorf("a gate that is %s, as %s: %.600s", outcome, format, drawn)
			}
		}
	}
}

// largeGate has 240 rows, each with 40 limits on requests of long names. Only the last row breaks one.
func largeGate() *result.Document {
	ids, loads := []string{"old"}, []result.Params{}
	for i := range 19 {
		ids = append(ids, fmt.Sprint("build-", i))
	}
	for i := range 12 {
		loads = append(loads, result.Params{Connections: 100, Rate: float64(100 * (i + 1)), MixHash: "7c1e"})
	}
	doc := gateShop(shop(ids, loads...))
	for i := range doc.Results {
		row := &doc.Results[i]
		row.Notes = []string{fmt.Sprint("a note on row ", i, strings.Repeat(", and more", 50))}
		for n := 0; n < 40 && row.Change != nil; n++ {
			row.Required = append(row.Required, limit("p99<50ms", fmt.Sprint(n, strings.Repeat("/long", 30)), result.Met, 20))
		}
	}
	last := &doc.Results[len(doc.Results)-1]
	last.Required = append(last.Required, limit("p99<1ms", "last", result.Broken, 20))
	return doc
}

func TestMarkdownForAPullRequestFitsAScreen(t *testing.T) {
	const columns, screen = 120, 45
	docs := services()
	docs["large"], docs["routers"] = largeGate(), sampleGate()
	for name, doc := range docs {
		shown, folded, isFolded := strings.Cut(draw(t, "md", report.TextOptions{}, doc), "<details>")
		lines := 0
		for line := range strings.Lines(shown) {
			if lines++; line[0] != '|' {
				lines += utf8.RuneCountInString(line) / columns
			}
		}
		if !isFolded || lines > screen || !strings.Contains(folded, "How it was measured") || !strings.HasSuffix(folded, "\n\n</details>\n") {
			t.Errorf("%s takes %d lines before its details:\n%.5000s", name, lines, shown)
		}
		if name == "large" && (!strings.Contains(shown, `in "last", p99\<1ms is broken`) || strings.Count(folded, "50ms is met") != 12*19*41) {
			t.Errorf("the broken limit must be in sight, and all the others in the details:\n%.5000s", shown)
		}
	}
	if strings.Contains(draw(t, "md", report.TextOptions{}, sampleLoad()), "<details>") {
		t.Error("a ranking is folded")
	}
}

func TestRequestsKeepTheirFiguresInOneTable(t *testing.T) {
	doc := sampleBuilds()
	for _, row := range doc.Results { // names that differ only where they would be cut
		row.Load.ByRequest[0].Name, row.Load.ByRequest[1].Name = "GET /api/v1/customers/a/orders/latest", "GET /api/v1/customers/b/orders/latest"
	}
	if text := draw(t, "text", report.TextOptions{}, doc); strings.Count(text, "/customers/b/") < 3 {
		t.Errorf("two requests look alike:\n%s", text)
	}
	heads := regexp.MustCompile(`(?m)^request +(build +)?sent +errors +p50 +p95 +p99 +max$`)
	for _, doc := range []*result.Document{sampleService(), sampleBuilds()} {
		if text := draw(t, "text", report.TextOptions{Width: 80}, doc); !heads.MatchString(text) {
			t.Error(text)
		}
	}
}
