package calibrate

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"
	"gonum.org/v1/gonum/stat"

	"routebench/internal/result"
	"routebench/internal/stats"
	"routebench/internal/testenv"
	"routebench/internal/workload"
)

// peerRouters allocate little, much and most.
var peerRouters = []string{"servemux", "chi", "gorilla"}

// peer is a plain testing.B of github/all, which shares no code with the harness.
type peer struct{ binary, input string }

func newPeer(b *testing.B) peer {
	dir := b.TempDir()
	p := peer{filepath.Join(dir, "peer.test"), filepath.Join(dir, "input.json")}
	table := workload.Table("github")
	input, _ := json.Marshal(map[string]any{"Routes": table.Pick(table.RegistrationOrder()).Lines(), "Requests": workload.Sweeps(table, 1)})
	build := exec.Command("go", "test", "-c", "-o", p.binary)
	build.Dir = filepath.Join("testdata", "peer")
	if outcome := testenv.Execute(b, build); outcome.Status != 0 || os.WriteFile(p.input, input, 0o644) != nil {
		b.Fatalf("%+v", outcome)
	}
	measure(b, "run", "-s", strings.Join(peerRouters, ","), "-d", "12ms")
	return p
}

// run returns each router's values by unit.
func (p peer) run(b *testing.B, args ...string) (map[string]map[string][]float64, time.Duration) {
	command := exec.Command(p.binary, append([]string{"-test.bench=.", "-test.benchmem", "-test.cpu=1"}, args...)...)
	command.Env = append(os.Environ(), "INPUT="+p.input)
	outcome := testenv.Execute(b, command)
	values := map[string]map[string][]float64{}
	for reader := benchfmt.NewReader(strings.NewReader(outcome.Stdout), "peer"); reader.Scan(); {
		if line, ok := reader.Result().(*benchfmt.Result); ok {
			router := strings.TrimPrefix(line.Name.String(), "Router/")
			if values[router] == nil {
				values[router] = map[string][]float64{}
			}
			for _, value := range line.Values {
				values[router][value.Unit] = append(values[router][value.Unit], value.Value)
			}
		}
	}
	if len(values) != len(peerRouters) {
		b.Fatalf("%+v", outcome)
	}
	return values, outcome.Took
}

// The two take turns, router by router, so that both meet the same machine.
func BenchmarkTargetAgreesWithTestingB(b *testing.B) {
	p := newPeer(b)
	ours, theirs := map[string][]float64{}, map[string][]float64{}
	for range repeats {
		values, _ := p.run(b, "-test.benchtime=300ms")
		for _, row := range measure(b, "run", "-s", strings.Join(peerRouters, ","), "--suite", "github/all", "-d", "300ms", "--rounds", "6").Results {
			ours[row.ID] = append(ours[row.ID], nanoseconds(row))
			theirs[row.ID] = append(theirs[row.ID], values[row.ID]["sec/req"][0]*1e9)
			plainAllocs := values[row.ID]["allocs/op"][0] / values[row.ID]["req/op"][0]
			b.ReportMetric(row.Metrics[result.AllocsPerRequest].Value-plainAllocs, "allocs-more-"+row.ID)
		}
	}
	for _, router := range peerRouters {
		b.ReportMetric(percent(stats.PairedRatio(ours[router], theirs[router], stats.Alpha).Value), "%-more-time-"+router)
	}
}

// The error is how much the ratios between the routers vary from one ranking to the next.
func BenchmarkTargetTimeToARanking(b *testing.B) {
	const rankings = 6
	p := newPeer(b)
	var ours, theirs [][]float64
	var ourTime, theirTime time.Duration
	for range rankings {
		values, took := p.run(b, "-test.count=10")
		theirTime += took
		var medians []float64
		for _, router := range peerRouters {
			// This is benchstat's own summary.
			sample := benchmath.NewSample(values[router]["sec/req"], &benchmath.DefaultThresholds)
			medians = append(medians, benchmath.AssumeNothing.Summary(sample, 0.95).Center)
		}
		theirs = append(theirs, medians)

		outcome := testenv.Run(b, "run", "-s", strings.Join(peerRouters, ","), "--suite", "github/all", "--json")
		ourTime += outcome.Took
		var times []float64
		for _, row := range outcome.Document(b).Results {
			times = append(times, nanoseconds(row))
		}
		ours = append(ours, times)
	}
	b.ReportMetric(ourTime.Seconds()/rankings, "s-routebench")
	b.ReportMetric(theirTime.Seconds()/rankings, "s-go-test")
	b.ReportMetric(ratioError(ours), "%-error-routebench")
	b.ReportMetric(ratioError(theirs), "%-error-go-test")
}

// ratioError is the mean, over pairs of routers, of the standard deviation of their log ratio.
func ratioError(rankings [][]float64) float64 {
	var deviations []float64
	for first := range peerRouters {
		for second := range first {
			var logs []float64
			for _, times := range rankings {
				logs = append(logs, math.Log(times[first]/times[second]))
			}
			deviations = append(deviations, stat.StdDev(logs, nil))
		}
	}
	return 100 * stat.Mean(deviations, nil)
}
