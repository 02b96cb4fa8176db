package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestMeanMatchesTheTTable(t *testing.T) {
	// t(0.975, 5) is 2.5706, and the standard error here is 0.76376.
	got := Mean([]float64{1, 2, 3, 4, 5, 6}, Alpha)
	if got.Value != 3.5 || math.Abs(got.High-5.4633) > 1e-3 || math.Abs(got.Low-1.5367) > 1e-3 {
		t.Errorf("got %+v", got)
	}
}

func TestPairedRatioHoldsTheTruthDespiteSharedNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	held, width := 0, 0.0
	const trials = 2000
	for range trials {
		var a, b []float64
		for range 8 {
			mood := math.Exp(random.NormFloat64())
			a = append(a, 110*mood*math.Exp(0.02*random.NormFloat64()))
			b = append(b, 100*mood*math.Exp(0.02*random.NormFloat64()))
		}
		ratio := PairedRatio(a, b, Alpha)
		if width += (ratio.High - ratio.Low) / trials; ratio.Low < 1.1 && 1.1 < ratio.High {
			held++
		}
	}
	if held < 0.935*trials || held > 0.965*trials || width > 0.06 {
		t.Errorf("held %d of %d, with a mean width of %v", held, trials, width)
	}
}
