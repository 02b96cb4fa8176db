package calibrate

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"routebench/internal/result"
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
			inRun[id] = append(inRun[id], nanoseconds(testenv.Row(b, run, id, "github/all"))/1000)
			overTCP[id] = append(overTCP[id], testenv.Row(b, load, id, "api").Metrics[result.RoutingCPUPerRequest].Value)
		}
	}
	for _, id := range routers {
		b.Run(id, func(b *testing.B) {
			run, cost := stat.Mean(inRun[id], nil), stat.Mean(overTCP[id], nil)
			b.ReportMetric(run, "µs-in-run")
			b.ReportMetric(cost, "µs-over-TCP")
			b.ReportMetric(percent(cost/run), "%-off")
		})
	}
}
