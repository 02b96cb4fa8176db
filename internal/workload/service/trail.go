package service

import (
	"fmt"
	"slices"
	"strings"

	"routebench/internal/result"
	"routebench/internal/wire"
)

// JudgeOutcome is Judge for a request in process, whose every step the harness sees.
func (e Exchange) JudgeOutcome(got wire.Outcome) *result.Problem {
	if got.Panic != "" {
		return e.Problem(e.Cause, got.Panic)
	}
	if problem := e.Judge(got.Status, got.Header, got.Body); problem != nil || e.Trail == nil || slices.EqualFunc(got.Trail, e.Trail, sameStep) {
		return problem
	}
	problem := e.Problem(trailFault(marksOf(e.Trail), marksOf(got.Trail), got.Trail), describeTrail(got.Trail))
	problem.Expected = describeTrail(e.Trail)
	return problem
}

func sameStep(a, b wire.Step) bool {
	return a.Kind == b.Kind && a.Number == b.Number && slices.Equal(a.Values, b.Values)
}

func marksOf(trail []wire.Step) (marks []int) {
	for _, step := range trail {
		if step.Kind == wire.StepMark {
			marks = append(marks, step.Number)
		}
	}
	return marks
}

func trailFault(want, got []int, trail []wire.Step) string {
	lacksOneOf := func(these, those []int) bool {
		return slices.ContainsFunc(those, func(mark int) bool { return !slices.Contains(these, mark) })
	}
	switch {
	case lacksOneOf(got, want):
		return "skips a middleware"
	case lacksOneOf(want, got):
		return "runs a middleware outside its group"
	case len(got) > len(want):
		return "runs a middleware twice"
	case !slices.Equal(got, want) || !slices.Equal(marksOf(trail[:len(got)]), got):
		return "runs middleware out of order"
	}
	return "reaches another handler, or reads other values"
}

func describeTrail(trail []wire.Step) string {
	forms := map[wire.StepKind]string{wire.StepMark: "middleware %d", wire.StepRoute: "handler %d", wire.StepOrder: "an order of %d"}
	var steps []string
	for _, step := range trail {
		text := fmt.Sprintf(forms[step.Kind], step.Number)
		if len(step.Values) > 0 {
			text += fmt.Sprintf(" with %q", step.Values)
		}
		steps = append(steps, text)
	}
	if steps == nil {
		return "no handler"
	}
	return strings.Join(steps, ", then ")
}
