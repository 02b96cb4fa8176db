package calibrate

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"routebench/internal/result"
	"routebench/internal/stats"
	"routebench/internal/testenv"
)

// With builds cached, the targets are 120 s for check and 360 s for load.
func BenchmarkTargetFrameworks(b *testing.B) {
	api := testenv.RealAPI(b, "gitea.json")
	testenv.Run(b, "check", "-s", "frameworks", "--suite", "gplus/all")
	for _, command := range []string{"check", "load"} {
		b.Run(command, func(b *testing.B) {
			outcome := testenv.Run(b, command, "-s", "frameworks", "--routes", api, "--json")
			document := outcome.Document(b)
			for _, row := range document.Results {
				if row.Status == result.Failed || row.Status == result.Unavailable { // which would save time
					b.Fatalf("%s in %s: %s", row.ID, row.Case, row.Reason)
				}
			}
			b.ReportMetric(outcome.Took.Seconds(), "s")
			b.ReportMetric(float64(len(document.Subjects)), "subjects")
			b.ReportMetric(float64(len(document.Cases)), "cases")
		})
	}
}

// The cost of routing over TCP is to agree with run within its interval, or 30%. The two
// commands take turns, since the machine's speed drifts by more than that. gin's cost is
// tiny, so its figure shows what else the difference takes in.
func BenchmarkTargetRoutingCost(b *testing.B) {
	const turns = 6
	routers := []string{"gorilla", "martini", "gin"}
	inRun, overTCP := map[string][]float64{}, map[string][]float64{}
	for range turns {
		run := measure(b, "run", "-s", strings.Join(routers, ","), "--suite", "github/all")
		load := measure(b, "load", "-s", strings.Join(routers, ","), "--suite", "github", "-d", "2s", "--rounds", "4")
		for _, id := range routers {
			cost, measured := testenv.Row(b, load, id, "api").Metrics[result.RoutingCPUPerRequest]
			if !measured {
				b.Fatalf("load gave %s no cost of routing", id)
			}
			inRun[id] = append(inRun[id], nanoseconds(testenv.Row(b, run, id, "github/all"))/1000)
			overTCP[id] = append(overTCP[id], cost.Value)
		}
	}
	for _, id := range routers {
		b.Run(id, func(b *testing.B) {
			run, cost := stat.Mean(inRun[id], nil), stats.Mean(overTCP[id], stats.Alpha)
			b.ReportMetric(run, "µs-in-run")
			b.ReportMetric(cost.Value, "µs-over-TCP")
			b.ReportMetric(cost.High-cost.Value, "µs-half-width")
			b.ReportMetric(percent(cost.Value/run), "%-off")
			agrees := 0.0
			if math.Abs(cost.Value-run) <= max(cost.High-cost.Value, 0.3*run) {
				agrees = 1
			}
			b.ReportMetric(agrees, "agrees")
			singles := make([]float64, turns)
			floats.DivTo(singles, overTCP[id], inRun[id])
			b.ReportMetric(percent(slices.Min(singles)), "%-lowest-pair")
			b.ReportMetric(percent(slices.Max(singles)), "%-highest-pair")
		})
	}
}
