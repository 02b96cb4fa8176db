package calibrate

import (
	"testing"

	"gonum.org/v1/gonum/stat"

	"routebench/internal/result"
	"routebench/internal/testenv"
)

// The targets are a median gap of at most 1%, and different ranks in at most 1 run of 20.
func BenchmarkTargetSameServer(b *testing.B) {
	for _, server := range []string{"chi", "node"} {
		b.Run(server, func(b *testing.B) {
			repeatPair(b, repeats, "load", "-s", server+","+server).reportAsEqual(b)
		})
	}
}

// A server that spends 6% more CPU time on a request is to rank lower in 18 runs of 20.
func BenchmarkTargetPlantedServer(b *testing.B) {
	p := repeatPair(b, repeats, "load", "-s", testenv.Planted("tax-0")+","+testenv.Planted("tax-6"))
	var cpu []float64
	for _, rows := range p.rows {
		cpu = append(cpu, rows[1].Metrics[result.ServerCPUPerRequest].Value/rows[0].Metrics[result.ServerCPUPerRequest].Value)
	}
	b.ReportMetric(float64(p.apart-p.secondWon), "apart-of-20")
	b.ReportMetric(percent(p.longRun()), "%-slower")
	b.ReportMetric(percent(stat.GeometricMean(cpu, nil)), "%-more-CPU")
	b.ReportMetric(p.halfWidth(), "%-median-half-width")
}

// These runs are shorter than the default, which makes them harder: their noise
// is larger than the tie margin, so only the statistics keep it from being ranked.
func BenchmarkTargetEightServers(b *testing.B) {
	rankEightAlike(b, "load", "-d", "720ms", "--rounds", "6")
}
