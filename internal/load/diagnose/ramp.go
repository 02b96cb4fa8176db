package diagnose

import (
	"fmt"
	"slices"

	"routebench/internal/loadgen"
	"routebench/internal/result"
)

// WholeSteps leaves out a last step that was cut too short to give a rate.
func (r Round) WholeSteps() []loadgen.Step {
	if last := len(r.Steps) - 1; last > 0 && r.Steps[last].Length < r.Steps[0].Length/2 {
		return r.Steps[:last]
	}
	return r.Steps
}

// OfferedIn is a ramp's rate in the middle of a step.
func (r Round) OfferedIn(step int) float64 {
	middle := float64(step)*r.Steps[0].Length.Seconds() + r.Steps[step].Length.Seconds()/2
	return r.Rate + (r.RampTo-r.Rate)*middle/r.Window.Seconds()
}

// fellBehind finds the lowest rate of a ramp from which on too little was answered rightly. It asks
// that of two steps in a row, and of all higher ones together, since a pause or a backlog moves answers between steps.
func (f *Findings) fellBehind(e Evidence) {
	r := e.Rounds[len(e.Rounds)-1]
	var offered, answered []float64
	for i, step := range r.WholeSteps() {
		offered, answered = append(offered, r.OfferedIn(i)), append(answered, (step.Answers+1)/step.Length.Seconds())
	}
	if r.RampTo < r.Rate {
		slices.Reverse(offered)
		slices.Reverse(answered)
	}
	isShort := func(from, to int) bool {
		var shortfall float64
		for i := from; i < to; i++ {
			shortfall += 0.97*(1-e.MaxErrors)*offered[i] - answered[i]
		}
		return shortfall > 0
	}
	for i := range len(offered) - 1 {
		if !isShort(i, i+1) || !isShort(i+1, i+2) || !isShort(i, len(offered)) {
			continue
		}
		symptom := fmt.Sprintf("fell behind from about %.0f requests a second on, and answered at most %.0f", offered[i], slices.Max(answered))
		f.warn(result.RateMissed, symptom, "the server, -c or the generator is at its limit there", "use --slo to find the highest sustainable rate and what limits it")
		return
	}
}
