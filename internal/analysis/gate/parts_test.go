package gate

import (
	"fmt"
	"testing"

	"routebench/internal/result"
)

func service(change func(row *result.Row, requests []result.RequestFigures)) result.Row {
	request := func(name string, share, perRound float64) result.RequestFigures {
		return result.RequestFigures{Name: name, Share: share, Sent: 1000, PerRound: perRound, Metrics: result.Metrics{result.LatencyP50: wobbling(100, 0)}}
	}
	row := result.Row{
		Status: result.OK, Params: result.Params{MixHash: "a", Rate: 1000},
		Metrics: result.Metrics{result.LatencyP50: wobbling(100, 0), result.LatencyP99: wobbling(100, 0), result.RequestsPerSecond: wobbling(100, 0)},
		Load:    &result.Load{ByRequest: []result.RequestFigures{request("common", 0.99, 990), request("rare", 0.01, 10)}},
	}
	change(&row, row.Load.ByRequest)
	return row
}

func TestAServiceIsJudgedByItsParts(t *testing.T) {
	type change = func(*result.Row, []result.RequestFigures)
	whole := func(metric string, value, wobble float64) change {
		return func(row *result.Row, _ []result.RequestFigures) { row.Metrics[metric] = wobbling(value, wobble) }
	}
	one := func(at int, value, wobble float64) change {
		return func(_ *result.Row, requests []result.RequestFigures) {
			requests[at].Metrics[result.LatencyP50] = wobbling(value, wobble)
		}
	}
	closedLoop := func(perSecond float64) change {
		return func(row *result.Row, requests []result.RequestFigures) {
			row.Params.Rate, row.Metrics[result.RequestsPerSecond] = 0, wobbling(perSecond, 0)
			one(0, 150, 1)(row, requests)
		}
	}
	for name, test := range map[string]struct {
		change change
		want   string
	}{
		"one round": {func(_ *result.Row, requests []result.RequestFigures) {
			requests[0].Metrics[result.LatencyP50] = metric(500)
		}, "inconclusive [request] 12"},
		"equal":                     {one(0, 100, 1), "pass [] 0"},
		"one slower":                {one(0, 110, 1), "regression [request] 0"},
		"one unclear":               {one(0, 104, 10), "inconclusive [request] 12"},
		"a rare one unclear":        {one(1, 100, 30), "pass [] 0"},
		"a rare one suspect":        {one(1, 120, 30), "pass [] 12"},
		"a rare one clearly slower": {one(1, 200, 10), "regression [request] 0"},
		"one that waits behind another": {func(row *result.Row, requests []result.RequestFigures) {
			one(0, 110, 1)(row, requests)
			one(1, 160, 90)(row, requests)
		}, "regression [request] 12"},
		"an unsteady tail":           {whole(result.LatencyP99, 130, 60), "pass [] 0"},
		"a tail that seems doubled":  {whole(result.LatencyP99, 1000, 950), "inconclusive [tail] 12"},
		"a clearly longer tail":      {whole(result.LatencyP99, 150, 5), "regression [tail] 0"},
		"a median between requests":  {whole(result.LatencyP50, 110, 40), "pass [] 0"},
		"a clearly slower median":    {whole(result.LatencyP50, 110, 1), "regression [slower] 0"},
		"slower under the same load": {closedLoop(100), "regression [request] 0"},
		"slower under more load":     {closedLoop(200), "pass [] 0"},
		"a rare one broken":          {func(_ *result.Row, requests []result.RequestFigures) { requests[1].Errors = 900 }, "regression [request] 0"},
	} {
		rows := []result.Row{service(test.change), service(one(0, 100, 0))}
		rows[1].ID = "old"
		c := result.Case{RankedBy: result.RankingMetric("load", rows[0].Params)}
		if rows[0].Params.Rate > 0 {
			c.GatedBy = result.LatencyP50
		}
		more := Gate{Baseline: "old", Threshold: 0.05, Cases: 1, Rounds: 12, MaxErrors: 0.02}.Look(c, rows, 0)
		if got := fmt.Sprint(rows[0].Change.Outcome, " ", rows[0].Change.Grounds, " ", more); got != test.want {
			t.Errorf("%s: %s; want %s", name, got, test.want)
		}
	}
}
