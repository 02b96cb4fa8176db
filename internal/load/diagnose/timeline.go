package diagnose

import (
	"fmt"
	"math"
	"slices"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/stats"
)

const (
	// A silence is a pause where it lasts this many times as long as an answer
	// usually takes. At a fixed rate, leastDue requests must fall due in it, since arrivals have gaps of their own.
	unusual, leastDue = 5, 12
	// longestWait is the most for which other programs keep a server from its CPU.
	longestWait = 150 * time.Millisecond
	// leastGaps between pauses must be equal before a period is named.
	leastGaps = 3
	// A queue grows where latency rises by this share of the time that passes. The
	// rate is then over the server's ceiling by the same share.
	growth = 0.001
	// A server degrades where its median latency rises by this factor, and by leastRise.
	degradation = 1.5
	leastRise   = 500 * time.Microsecond
)

// pausesIn lists the silences that the server alone can account for.
func pausesIn(e Evidence, r Round) (pauses []loadgen.Span) {
	usual := r.Result.Latency.Correct().At(50)
	if r.Rate > 0 {
		usual = r.Result.FromSend.Correct().At(50) - e.Delay
	}
	least := unusual * usual
	if r.Result.TimedOut >= int64(e.Params.AtOnce()) { // requests that hung may have tied up every connection
		least = max(least, e.Timeout*9/10)
	}
	if r.Machine.Others > crowded {
		least = max(least, longestWait)
	}
	var total time.Duration
	for _, silence := range r.Result.Silences {
		shared := slices.ContainsFunc(r.Result.Lapses, func(lapse loadgen.Span) bool {
			return lapse.Overlaps(silence) && lapse.Length() > silence.Length()/2
		})
		if silence.Length() >= least && (r.Rate == 0 || silence.Length().Seconds()*r.rateAt(silence.From) >= leastDue) && !shared {
			pauses, total = append(pauses, silence), total+silence.Length()
		}
	}
	if r.Machine.Stolen+r.Machine.ServerThrottled > total/2 || e.SLO != nil && !endangerSLO(e, r, pauses) {
		return nil
	}
	return pauses
}

// endangerSLO reports whether the pauses alone made half as many requests late as the SLO allows.
func endangerSLO(e Evidence, r Round, pauses []loadgen.Span) bool {
	var late time.Duration
	for _, pause := range pauses {
		late += max(pause.Length()-e.SLO.Latency(), 0)
	}
	return late.Seconds() > r.Result.Window.Seconds()*(1-e.SLO.Percent/100)/2
}

func (f *Findings) pauses(e Evidence) {
	var lengths, gaps []time.Duration
	var watched time.Duration
	var first string
	for _, r := range e.Rounds {
		pauses := pausesIn(e, r)
		for i, pause := range pauses {
			lengths = append(lengths, pause.Length())
			if r.Result.Steps == nil { // slices have no time line
				continue
			} else if i > 0 {
				gaps = append(gaps, pause.From-pauses[i-1].From)
			} else if first == "" && e.SLO == nil {
				first = momentIn(e, r, watched, max(pause.From, 0))
			}
		}
		watched += r.Result.Window
	}
	if len(lengths) == 0 || f.Has(result.Serialized) || f.Has(result.Starved) {
		return
	}
	longest, every := slices.Max(lengths), watched/time.Duration(len(lengths))
	symptom := fmt.Sprintf("gave no response for up to %s, %s in %s", Span(longest), times(len(lengths)), Span(watched))
	if len(lengths) == 1 {
		symptom = fmt.Sprintf("gave no response for %s, once in %s", Span(longest), Span(watched))
	}
	// Only several equal gaps show a period.
	if len(gaps) >= leastGaps && slices.Max(gaps) < 5*slices.Min(gaps)/4 {
		every = stats.Median(gaps)
		symptom += ", about every " + Span(every)
	}
	if first != "" {
		symptom += ", from " + first
	}
	f.Pauses = &result.PauseSummary{Count: len(lengths), TypicalMS: result.Milliseconds(stats.Median(lengths)), LongestMS: result.Milliseconds(longest), EverySeconds: every.Seconds()}
	f.warn(result.Pauses, symptom, "routebench kept running meanwhile", "")
}

// momentIn counts from the start of a process's measured time, of which a borrowed one has had some earlier.
func momentIn(e Evidence, r Round, earlier, at time.Duration) string {
	if e.Borrowed || len(e.Rounds) == 1 {
		return "second " + second(earlier+at)
	}
	return fmt.Sprintf("second %s of round %d", second(at), r.Number+1)
}

// thirds gives the median latency in the first, middle and last third of the steps.
// It takes the median over each third's steps, so that one pause is no trend.
func thirds(steps []loadgen.Step) (medians [3]time.Duration, ok bool) {
	var each []time.Duration
	for _, step := range steps {
		if correct := step.Latency.Correct(); correct.Count() > 0 {
			each = append(each, correct.At(50))
		}
	}
	third := len(each) / 3
	if third == 0 {
		return medians, false
	}
	return [3]time.Duration{stats.Median(each[:third]), stats.Median(each[third : len(each)-third]), stats.Median(each[len(each)-third:])}, true
}

// QueueGrew reports whether latency rose steadily through a round at a fixed rate.
// Steps of under half a second are too short to tell.
func QueueGrew(r Round) bool {
	m, ok := thirds(r.Result.Steps)
	rise := time.Duration(growth * float64(r.Result.Window) / 3)
	return ok && r.Result.Steps[0].Length >= time.Second/2 && m[1]-m[0] > rise && m[2]-m[1] > rise
}

// degrades asks that every process shows the rise, since the machine does not repeat itself.
func (f *Findings) degrades(e Evidence) {
	var early, late []time.Duration
	for _, l := range lives(e) {
		m, ok := thirds(l.steps)
		rose := ok && float64(m[2]-e.Delay) > degradation*float64(m[0]-e.Delay) && m[2]-m[0] > leastRise
		third := len(l.steps) / 3
		first, last := joined(l.steps[:third]), joined(l.steps[len(l.steps)-third:])
		if !rose || !clearlySlower(last.Latency.Correct(), first.Latency.Correct()) || overloaded(e, first) {
			return
		}
		early, late = append(early, m[0]), append(late, m[2])
	}
	if f.Has(result.ErrorOnset) || disturbance(e) != "" && len(early) == 1 {
		return
	}
	f.warn(result.Degrades, fmt.Sprintf("its median latency rose from %s in the first third of its run to %s in the last", Span(stats.Median(early)), Span(stats.Median(late))),
		"its latencies depend on -d", "watch it for longer, to see whether the rise ends")
}

// clearlySlower reports whether two medians differ by more than the luck of the draw, as among quick and slow routes.
func clearlySlower(late, early loadgen.Histogram) bool {
	const standardErrors = 4 // many, since requests that queue together are not independent
	margin := standardErrors * 50 / math.Sqrt(float64(min(late.Count(), early.Count())))
	return margin < 40 && late.At(50-margin) > early.At(50+margin)
}

// overloaded tells a rate that was too high from the start, which has a warning of its own.
func overloaded(e Evidence, first loadgen.Step) bool {
	offered := max(e.Params.Rate*first.Length.Seconds()+first.OverRate, 0)
	return requestsIn(first) < 0.97*offered-2*math.Sqrt(offered)
}
