package cluster

import (
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"routebench/internal/result"
)

// The server's waits are spread evenly from 10 to 30 ms. One local generator and three pods take turns.
func BenchmarkTargetThreeGenerators(b *testing.B) {
	inCluster(b)
	var turn atomic.Int64
	service := serve(b, func(http.ResponseWriter, *http.Request) {
		time.Sleep(10*time.Millisecond + time.Duration(turn.Add(1)*619%1000)*20*time.Microsecond)
	})
	for name, flags := range map[string]string{"rate": " --rate 2000 -c 99 -d 12s", "closed": " -c 48 -d 6s --rounds 2"} {
		b.Run(name, func(b *testing.B) {
			ratios, miscounted := map[string][]float64{}, 0.0
			for range 5 {
				var rows []result.Row
				for _, machines := range []string{"", " --kubernetes --generators 3"} {
					before := service.served.Load()
					rows = append(rows, measured(b, loadCommand(b, "--url "+service.URL+flags+machines)).Results[0])
					if rows[len(rows)-1].Load.Requests.Sent != service.served.Load()-before {
						miscounted++
					}
				}
				for _, metric := range []string{result.RequestsPerSecond, result.LatencyP50, result.LatencyP99} {
					ratios[metric] = append(ratios[metric], rows[1].Metrics[metric].Value/rows[0].Metrics[metric].Value)
				}
			}
			for metric, all := range ratios {
				slices.Sort(all)
				b.ReportMetric(100*(all[2]-1), "%-median-"+metric)
				b.ReportMetric(100*max(1-all[0], all[4]-1), "%-worst-"+metric)
			}
			b.ReportMetric(miscounted, "miscounted-of-10")
		})
	}
}

// Two servers take turns. Each notes when the first request of a turn came from each pod.
func BenchmarkTargetStartTogether(b *testing.B) {
	inCluster(b)
	var mutex sync.Mutex
	var turns []map[string]time.Time
	var last string
	note := func(_ http.ResponseWriter, r *http.Request) {
		now := time.Now()
		pod, _, _ := net.SplitHostPort(r.RemoteAddr)
		mutex.Lock()
		if r.Host != last {
			last, turns = r.Host, append(turns, map[string]time.Time{})
		}
		if turn := turns[len(turns)-1]; turn[pod].IsZero() {
			turn[pod] = now
		}
		mutex.Unlock()
		time.Sleep(5 * time.Millisecond)
	}
	measured(b, loadCommand(b, "--kubernetes --generators 3 -c 3 -d 6s --rounds 2 --url "+serve(b, note).URL+" --url "+serve(b, note).URL))
	var spreads []time.Duration
	for _, turn := range turns[6:] { // the first have verification and warm-ups in them
		var times []time.Time
		for _, at := range turn {
			times = append(times, at)
		}
		spreads = append(spreads, slices.MaxFunc(times, time.Time.Compare).Sub(slices.MinFunc(times, time.Time.Compare)))
	}
	slices.Sort(spreads)
	over, _ := slices.BinarySearch(spreads, 5*time.Millisecond)
	b.ReportMetric(float64(len(spreads)), "starts")
	b.ReportMetric(float64(len(spreads)-over), "over-5-ms")
	b.ReportMetric(result.Milliseconds(spreads[len(spreads)/2]), "ms-median")
	b.ReportMetric(result.Milliseconds(spreads[len(spreads)-1]), "ms-worst")
}

// The time runs from the command to the first server's start, with three subjects and four generators.
func BenchmarkTargetTimeToLoad(b *testing.B) {
	inCluster(b)
	const flags = "--kubernetes --generators 4 -s gin,fiber,chi" + brief
	measured(b, loadCommand(b, flags))
	var longest time.Duration
	for range 5 {
		began := time.Now()
		wait := begin(b, loadCommand(b, flags))
		awaitServers(b, 1)
		longest = max(longest, time.Since(began))
		sound(b, wait(), 0)
	}
	b.ReportMetric(longest.Seconds(), "s-longest-of-5")
}
