package report_test

import (
	"fmt"
	"time"

	"routebench/internal/result"
)

func sampleHistory() *result.Document {
	doc := newDocument(nil, "history", "./bench@git:v1..")
	c := result.Case{Name: "github/all", Description: "every route", RankedBy: result.NsPerRequest}
	doc.Cases = []result.Case{c}
	for i, change := range []float64{0, 0.004, -1, 0.21, 0.24, 0.27, 0.3} {
		commit := fmt.Sprintf("%07x%033d", 0xabc1234+i*0x111111, 0)
		revision := result.Revision{Name: commit, Commit: commit, ID: "./bench@git:" + commit, Title: fmt.Sprint("Change ", i), Date: time.Date(2026, 1, 1+i, 0, 0, 0, 0, time.UTC)}
		row := result.Row{ID: revision.ID, Subject: "mine", Case: c.Name, Status: result.OK, Metrics: result.Metrics{
			result.NsPerRequest: measured(400*(1+change), 6), result.AllocsPerRequest: result.Exact(float64(2 + min(i/3, 1))),
		}}
		if i > 0 {
			row.Change = &result.Change{Metric: result.NsPerRequest, Value: change, Low: change - 0.02, High: change + 0.02}
		}
		if change < 0 {
			revision.Skipped = "the build failed: router.go:7:1: syntax error"
		} else {
			doc.Results = append(doc.Results, row)
		}
		doc.Revisions = append(doc.Revisions, revision)
	}
	between := func(from, to int, metric string, value, margin, before, after float64) result.Step {
		return result.Step{
			Case: c.Name, From: doc.Revisions[from].Name, To: doc.Revisions[to].Name, Title: doc.Revisions[to].Title, Between: to - from - 1,
			Metric: metric, Value: value, Low: value - margin, High: value + margin, Before: before, After: after,
		}
	}
	doc.Steps = []result.Step{between(1, 3, result.NsPerRequest, 0.2, 0.02, 400, 480), between(1, 3, result.AllocsPerRequest, 1, 0, 2, 3)}
	doc.Creep = []result.Step{between(3, 6, result.NsPerRequest, 0.075, 0.015, 480, 516)}
	return doc
}
