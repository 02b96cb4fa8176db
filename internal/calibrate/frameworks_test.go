package calibrate

import (
	"math"
	"testing"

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

// The cost of routing over TCP is to agree with run within its interval, or 30%. It leaves
// out what a router spends on a single static route, so that is reported too. gin's is
// too small to see, so its figure shows what else the difference takes in.
func BenchmarkTargetRoutingCost(b *testing.B) {
	const routers = "gorilla,martini,gin"
	inProcess := measure(b, "run", "-s", routers, "--suite", "github/all,depth/static-1")
	overTCP := measure(b, "load", "-s", routers, "--suite", "github")
	for _, subject := range overTCP.Subjects {
		micros := func(caseName string) float64 {
			return nanoseconds(testenv.Row(b, inProcess, subject.ID, caseName)) / 1000
		}
		run, cost := micros("github/all"), testenv.Row(b, overTCP, subject.ID, "api").Metrics[result.RoutingCPUPerRequest]
		b.Run(subject.ID, func(b *testing.B) {
			b.ReportMetric(run, "µs-in-run")
			b.ReportMetric(micros("depth/static-1"), "µs-in-run-on-one-route")
			b.ReportMetric(cost.Value, "µs-over-TCP")
			b.ReportMetric(cost.High-cost.Value, "µs-half-width")
			b.ReportMetric(percent(cost.Value/run), "%-off")
			agrees := 0.0
			if math.Abs(cost.Value-run) <= max(cost.High-cost.Value, 0.3*run) {
				agrees = 1
			}
			b.ReportMetric(agrees, "agrees")
		})
	}
}
