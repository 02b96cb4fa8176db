package report_test

import (
	"fmt"
	"strings"
	"testing"

	"routebench/internal/report"
	"routebench/internal/result"
)

// addTableCase has one worker, so a subject's throughput follows from its CPU time.
func addTableCase(doc *result.Document, c result.Case, routing map[string]float64) {
	c.Name, c.RankedBy, c.Params = "api", result.RequestsPerSecond, result.Params{TableHash: c.Table, Connections: 100}
	doc.Cases = append(doc.Cases, c)
	for i, subject := range doc.Subjects {
		stack, cost := float64(10*(1+7*i*i)), routing[subject.ID]
		margin := 0.3 + max(cost/10, 0)
		doc.Results = append(doc.Results, result.Row{ID: subject.ID, Subject: subject.Name, Case: c.Name, Params: c.Params,
			Status: result.OK, Rank: i + 1, Load: &result.Load{}, Metrics: result.Metrics{
				result.RequestsPerSecond: measured(1e6/(stack+cost), 6), result.ServerCPUPerRequest: measured(stack+cost, 6),
				result.OneRouteCPUPerRequest: measured(stack, 6), result.RoutingCPUPerRequest: {Value: cost, Low: cost - margin, High: cost + margin},
				result.StartupMS: measured(stack+float64(c.Routes), 6), result.IdleRSS: measured(stack*(1<<19), 6), result.ServerRSS: result.Exact(stack * (1 << 20)),
			}})
	}
}

func sampleScale() *result.Document {
	doc := newDocument([]string{"gin", "express"}, "load", "--suite", "scale")
	for i, routes := range []int{10, 1000} {
		addTableCase(doc, result.Case{Table: fmt.Sprint("scale/", routes), Routes: routes, Series: &result.Series{Name: "routes", X: routes}},
			map[string]float64{"gin": float64(2*i-1) / 8, "express": float64(routes) / 4})
	}
	return doc
}

func TestThePageDrawsWhoseCostGrows(t *testing.T) {
	page := draw(t, "html", report.TextOptions{}, sampleScale())
	for _, want := range []string{
		"Routing cost by routes: api", "Start-up by routes", "Idle memory by routes", "drawn at its upper bound",
		"Routing cost grows with routes for express.", "api · scale/1000 · 100 connections",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func loadOfAPI(table string) *result.Document {
	doc := newDocument([]string{"axum", "express", "django", "node"}, "load")
	doc.Settings.Workers = 1
	addTableCase(doc, result.Case{Table: table, Routes: 9}, map[string]float64{"express": 40, "django": 60})
	fail(rowOf(doc, "node"), result.Unsupported, "has no router")
	return doc
}

func TestVerdictAcrossLanguages(t *testing.T) {
	doc := loadOfAPI("routes/traffic")
	fail(rowOf(doc, "axum"), result.Unsupported, "", refusing("axum").Problems...)
	rowOf(doc, "express").Rank = 1
	addTableCase(doc, result.Case{Table: "routes/common", Routes: 8}, nil)
	fail(rowOf(doc, "node"), result.Unsupported, "has no router")
	want := `express and django can serve all 9 of your routes as written.
You would have to change 1 route for axum.
At 10,000 requests a second, they need from 1.2 CPU cores (express) to 3.5 (django).
Of those that serve every route, express is fastest on your traffic.
At 10,000 requests a second on your traffic, express needs 1.2 CPU cores and 160 MiB, as 2 servers; routing takes 33% of that CPU.
django needs 3.5 CPU cores and 1.13 GiB, as 4 servers; routing takes 17% of that CPU.
axum is fastest on the 8 routes that all serve.
At 10,000 requests a second on the 8 routes that all serve, axum needs 0.1 CPU cores and 10.0 MiB.
express needs 0.8 CPU cores and 80.0 MiB.
django needs 2.9 CPU cores and 870 MiB, as 3 servers.
Cores and memory are scaled from a server with 1 worker, at full load with 100 connections. Add your handlers' own work, and headroom.
node cannot be given your routes, since there is no router to register them with.
axum cannot serve GET /u/{id} beside GET /u/new: a conflict.`
	if got := verdictOn(doc, 10_000); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestWhatASizingRestsOn(t *testing.T) {
	for name, c := range map[string]struct {
		change       func(*result.Document)
		rate         float64
		want, unsaid string
	}{
		"a low rate decides nothing": {func(*result.Document) {}, 10, "will not matter", "servers"},
		"a server that cannot use its workers": {
			func(doc *result.Document) { doc.Settings.Workers = 8 }, 10_000, "django needs 3.5 CPU cores and 1.13 GiB, as 4 servers", "will not matter",
		},
		"a lower bound on throughput is no capacity": {
			func(doc *result.Document) {
				doc.Settings.Workers, rowOf(doc, "django").Load.AtLeast = 8, true
			}, 10_000, "django needs 3.5 CPU cores and 290 MiB;", "as 4 servers",
		},
		"a noisy tie is no tie for fastest": {
			func(doc *result.Document) {
				rowOf(doc, "express").Rank, rowOf(doc, "django").Rank = 1, 1
				rowOf(doc, "django").Warn(result.Noisy, "", "", "")
			}, 10_000, "django could not be told apart on your routes. Their figures were noisy", "fastest",
		},
		"another precedence is not as written": {
			func(doc *result.Document) { rowOf(doc, "django").Warn(result.PrecedenceDiffers, "", "", "") }, 10_000,
			"django can give a different answer", "as written",
		},
		"a starved server is not sized": {
			func(doc *result.Document) { rowOf(doc, "django").Warn(result.Starved, "", "", "") }, 10_000, "django has no figures on your routes", "django needs",
		},
	} {
		doc := loadOfAPI("routes/all")
		c.change(doc)
		if got := verdictOn(doc, c.rate); !strings.Contains(got, c.want) || strings.Contains(got, c.unsaid) {
			t.Errorf("%s:\n%s", name, got)
		}
	}
	if got := verdictOn(sampleScale(), 10_000); got != "" {
		t.Errorf("a built-in suite has the verdict %q", got)
	}
}
