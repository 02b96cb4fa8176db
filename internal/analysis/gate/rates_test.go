package gate

import (
	"math"
	"math/rand/v2"
	"testing"

	"routebench/internal/result"
)

// simulate gates subjects whose log ratio to the baseline has a normal noise in each round.
func simulate(random *rand.Rand, g Gate, subjects int, slowdown, noise float64) result.Outcome {
	document := result.Document{Settings: result.Settings{Baseline: g.Baseline}}
	for range g.Cases {
		rows, values := make([]result.Row, subjects+1), make([][]float64, subjects+1)
		for look, more := 0, g.Rounds; more > 0; look++ {
			for i := range rows {
				for range more {
					values[i] = append(values[i], math.Pow(slowdown, float64(min(i, 1)))*math.Exp(noise/math.Sqrt2*random.NormFloat64()))
				}
				rows[i] = result.Row{Status: result.OK, Metrics: result.Metrics{result.NsPerRequest: metric(values[i]...)}}
			}
			rows[0].ID = g.Baseline
			more = g.Look(result.Case{RankedBy: result.NsPerRequest}, rows, look)
		}
		document.Results = append(document.Results, rows...)
	}
	return Conclude(&document)
}

// On two shared cores, the noise of a round's ratio is 5 to 7%.
func TestErrorRatesOfAGateAtFivePercent(t *testing.T) {
	const runs = 400
	for _, test := range []struct {
		name            string
		cases, subjects int
		slowdown, noise float64
		outcome         result.Outcome
		least, most     float64 // percent
	}{
		{"4.5% fails, quiet", 1, 1, 1.045, 0.01, result.Regression, 0, 5},
		{"4.5% fails", 1, 1, 1.045, 0.06, result.Regression, 0, 5},
		{"4.5% fails, very noisy", 1, 1, 1.045, 0.2, result.Regression, 0, 5},
		{"5% fails", 1, 1, 1.05, 0.06, result.Regression, 0, 5},
		{"5% fails in any case or subject", 3, 2, 1.05, 0.06, result.Regression, 0, 5},
		{"5% passes", 1, 1, 1.05, 0.06, result.Pass, 0, 5},
		{"equal code passes", 1, 1, 1, 0.06, result.Pass, 95, 100},
		{"10% fails", 1, 1, 1.1, 0.06, result.Regression, 95, 100},
	} {
		random, percent := rand.New(rand.NewPCG(1, 2)), 0.0
		for range runs {
			if simulate(random, Gate{Baseline: "base", Threshold: 0.05, Cases: test.cases, Rounds: 12}, test.subjects, test.slowdown, test.noise) == test.outcome {
				percent += 100.0 / runs
			}
		}
		t.Logf("%s: %.1f%%", test.name, percent)
		if percent < test.least || math.Round(percent*10)/10 > test.most {
			t.Errorf("%s in %.1f%% of runs; want %g to %g%%", test.name, percent, test.least, test.most)
		}
	}
}
