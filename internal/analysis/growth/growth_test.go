package growth

import (
	"fmt"
	"testing"

	"routebench/internal/result"
)

func TestCostGrowsWhereItsIntervalsLieApart(t *testing.T) {
	document := &result.Document{Command: []string{"load"}}
	add := func(routes, connections int, costs map[string][2]float64) {
		params := result.Params{TableHash: fmt.Sprint(routes), Connections: connections}
		document.Cases = append(document.Cases, result.Case{Name: "api", Params: params, Series: &result.Series{Name: "routes", X: routes}})
		for id, cost := range costs {
			metric := result.Metric{Value: (cost[0] + cost[1]) / 2, Low: cost[0], High: cost[1]}
			document.Results = append(document.Results, result.Row{ID: id, Case: "api", Params: params, Metrics: result.Metrics{result.RoutingCPUPerRequest: metric}})
		}
	}
	add(1000, 100, map[string][2]float64{"scan": {90, 110}, "tree": {0.5, 2}, "noise": {-1, 1}})
	add(10, 100, map[string][2]float64{"scan": {1, 2}, "tree": {-1, 1}, "noise": {-3, -2}, "gives-up": {1, 2}, "once": {1, 2}})
	add(100, 100, map[string][2]float64{"gives-up": {9, 11}})
	add(10, 400, map[string][2]float64{"scan": {500, 600}})

	curves := Curves(document)
	if len(curves) != 1 || len(curves[0].Cases) != 3 || len(curves[0].Lines) != 5 {
		t.Fatalf("got %+v", curves)
	}
	want := map[string]Finding{"scan": Grows, "gives-up": Grows, "tree": NoGrowthSeen, "noise": NoGrowthSeen, "once": TooFewFigures}
	for _, line := range curves[0].Lines {
		if line.Finding != want[line.ID] {
			t.Errorf("%s has the finding %d", line.ID, line.Finding)
		}
	}
}
