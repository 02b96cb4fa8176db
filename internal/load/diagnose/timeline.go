package diagnose

import (
	"fmt"
	"slices"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/result"
)

const (
	// A silence is a pause where it lasts this many times as long as an answer
	// usually takes, or as lies between two requests.
	unusual = 5
	// longestWait is the most for which other programs keep a server from its CPU.
	longestWait = 150 * time.Millisecond
	// A queue grows where latency rises by this share of the time that passes. The
	// rate is then over the server's ceiling by the same share.
	growth = 0.001
	// A server degrades where its median latency rises by this factor, and by leastRise.
	degradation = 1.5
	leastRise   = 500 * time.Microsecond
)

// pausesIn lists the silences that the server alone can account for.
func pausesIn(e Evidence, r Round) (pauses []loadgen.Span) {
	usual := r.Latency.At(50)
	if r.Rate > 0 {
		usual = max(r.FromSend.At(50)-e.Delay, time.Duration(float64(time.Second)/r.Rate))
	}
	least := unusual * usual
	if r.Machine.Others > crowded {
		least = max(least, longestWait)
	}
	var total time.Duration
	for _, silence := range r.Silences {
		shared := slices.ContainsFunc(r.Lapses, func(lapse loadgen.Span) bool {
			return lapse.Overlaps(silence) && lapse.Length() > silence.Length()/2
		})
		if silence.Length() >= least && !shared {
			pauses, total = append(pauses, silence), total+silence.Length()
		}
	}
	if r.Machine.Stolen+r.Machine.ServerThrottled > total/2 {
		return nil
	}
	return pauses
}

func (f *Findings) pauses(e Evidence) {
	var lengths, gaps []time.Duration
	var watched time.Duration
	for _, r := range e.Rounds {
		pauses := pausesIn(e, r)
		for i, pause := range pauses {
			lengths = append(lengths, pause.Length())
			if i > 0 && r.Rate > 0 { // slices have no time line
				gaps = append(gaps, pause.From-pauses[i-1].From)
			}
		}
		watched += r.Window
	}
	if len(lengths) == 0 || f.Has(result.Serialized) || f.Has(result.Starved) {
		return
	}
	typical, longest, every := median(lengths), slices.Max(lengths), watched/time.Duration(len(lengths))
	// Pauses on a timer have equal gaps, which say more than a count in a few windows.
	if len(gaps) > 0 && slices.Max(gaps) < 5*slices.Min(gaps)/4 && median(gaps) > every/2 {
		every = median(gaps)
	}
	f.Pauses = &result.PauseSummary{Count: len(lengths), TypicalMS: result.Milliseconds(typical), LongestMS: result.Milliseconds(longest), EverySeconds: every.Seconds()}
	symptom := fmt.Sprintf("stopped answering for %s about every %s (%s in %s, for up to %s)", Span(typical), Span(every), times(len(lengths)), Span(watched), Span(longest))
	if len(lengths) == 1 {
		symptom = fmt.Sprintf("stopped answering for %s, once in %s", Span(longest), Span(watched))
	}
	f.warn(result.Pauses, symptom, "routebench kept running meanwhile, so the cause is likely in the server", "look for garbage collection, a timer or a lock")
}

func median(durations []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(durations))[len(durations)/2]
}

// thirds gives the median latency in the first, middle and last third of the steps.
// It takes the median over each third's steps, so that one pause is no trend.
func thirds(steps []loadgen.Step) (medians [3]time.Duration, ok bool) {
	var each []time.Duration
	for _, step := range steps {
		if step.Latency.Count() > 0 {
			each = append(each, step.Latency.At(50))
		}
	}
	third := len(each) / 3
	if third == 0 {
		return medians, false
	}
	return [3]time.Duration{median(each[:third]), median(each[third : len(each)-third]), median(each[len(each)-third:])}, true
}

// QueueGrew reports whether latency rose steadily through a round at a fixed rate.
// Steps of under half a second are too short to tell.
func QueueGrew(r Round) bool {
	m, ok := thirds(r.Steps)
	rise := time.Duration(growth * float64(r.Window) / 3)
	return ok && r.Steps[0].Length >= time.Second/2 && m[1]-m[0] > rise && m[2]-m[1] > rise
}

// degrades asks that every process shows the rise, since the machine does not repeat itself.
func (f *Findings) degrades(e Evidence) {
	var lives [][]loadgen.Step
	for i, r := range e.Rounds {
		if i == 0 || !e.Borrowed {
			lives = append(lives, nil)
		}
		lives[len(lives)-1] = append(lives[len(lives)-1], r.Steps...)
	}
	var early, late []time.Duration
	for _, steps := range lives {
		m, ok := thirds(steps)
		rose := ok && m[1] >= m[0] && float64(m[2]-e.Delay) > degradation*float64(m[0]-e.Delay) && m[2]-m[0] > leastRise
		if !rose || overloadedAtOnce(e, steps) {
			return
		}
		early, late = append(early, m[0]), append(late, m[2])
	}
	if disturbance(e) != "" && len(lives) == 1 {
		return
	}
	f.warn(result.Degrades, fmt.Sprintf("its median latency rose from %s in the first third of a round to %s in the last", Span(median(early)), Span(median(late))),
		"it gets slower as it runs, as with a leak or a growing queue, so its figures depend on -d", "watch it for longer, and look at its memory")
}

// overloadedAtOnce tells a rate that was too high from the start, which has a warning of its own.
func overloadedAtOnce(e Evidence, steps []loadgen.Step) bool {
	first := steps[0]
	return FellShort(Round{Rate: e.Params.Rate, Result: &loadgen.Result{RequestsPerSecond: (first.Answers + float64(first.Errors)) / first.Length.Seconds(), Window: first.Length}})
}
