package diagnose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/result"
)

// WholeSteps leaves out a last step that was cut too short to give a rate.
func (r Round) WholeSteps() []loadgen.Step {
	if last := len(r.Result.Steps) - 1; last > 0 && r.Result.Steps[last].Length < r.Result.Steps[0].Length/2 {
		return r.Result.Steps[:last]
	}
	return r.Result.Steps
}

// OfferedIn is a ramp's rate in the middle of a step.
func (r Round) OfferedIn(step int) float64 {
	return r.rateAt(time.Duration(step)*r.Result.Steps[0].Length + r.Result.Steps[step].Length/2)
}

func (r Round) rateAt(moment time.Duration) float64 {
	return r.Rate + (cmp.Or(r.RampTo, r.Rate)-r.Rate)*moment.Seconds()/r.Result.Window.Seconds()
}

// fellBehind finds the lowest rate of a ramp from which on too little was answered rightly. It asks
// that of two steps in a row, and of all higher ones together, since a pause or a backlog moves answers between steps.
func (f *Findings) fellBehind(e Evidence) {
	r := e.Rounds[len(e.Rounds)-1]
	var offered, answered []float64
	for i, step := range r.WholeSteps() {
		offered, answered = append(offered, r.OfferedIn(i)), append(answered, (step.Answers+1-step.OverRate)/step.Length.Seconds())
	}
	if r.RampTo < r.Rate {
		slices.Reverse(offered)
		slices.Reverse(answered)
	}
	shortIn := func(step int) float64 { return 0.97*(1-e.MaxErrors)*offered[step] - answered[step] }
	var shortfall, all, worst, from float64
	for i := len(offered) - 1; i >= 0; i-- {
		shortfall, all = shortfall+shortIn(i), all+offered[i]
		chance := 2 * math.Sqrt(all/r.Result.Steps[0].Length.Seconds()) // by which random arrivals fall short
		if i+1 < len(offered) && shortIn(i) > 0 && shortIn(i+1) > 0 && shortfall > max(worst, chance) {
			worst, from = shortfall, offered[i]
		}
	}
	if worst == 0 {
		return
	}
	remedy := "use --slo to find the highest sustainable rate"
	if f.Has(result.ErrorOnset) { // which may have come with the time, and not with the rate
		remedy = ""
	}
	f.warn(result.RateMissed, fmt.Sprintf("fell behind from about %.0f requests a second on, and answered at most %.0f", from, slices.Max(answered)), "", remedy)
}
