package figures

import (
	"cmp"
	"math"
	"slices"

	"routebench/internal/experiment"
	"routebench/internal/load/diagnose"
	"routebench/internal/result"
)

// search is one round of the search for the highest rate within an SLO.
type search struct {
	saturations, trials, confirmations []diagnose.Round
	best                               diagnose.Round // the confirmation at the highest rate that held; its Rate is 0 where none did
	missedAt                           float64
}

func searchesIn(c *experiment.Case, log *Log) (searches []search) {
	for _, end := range Events[SearchEnd](log) {
		of := func(stage Stage) []diagnose.Round {
			return slices.DeleteFunc(log.Rounds(stage), func(r diagnose.Round) bool { return r.Number != end.Round })
		}
		s := search{saturations: of(Saturation), trials: of(Trial), confirmations: of(Confirmation), missedAt: end.MissedAt}
		if len(s.trials) == 0 && searches != nil { // it went on from the first search, whose climb is its curve
			s.trials = searches[0].trials
		}
		for _, run := range s.confirmations {
			if Confirms(c, run) {
				s.best = run
			}
		}
		s.best.Number = end.Round
		searches = append(searches, s)
	}
	return searches
}

// judged is the confirming run that is reported, or else the one at the lowest rate.
func (s search) judged() diagnose.Round {
	if s.best.Rate > 0 {
		return s.best
	}
	return s.confirmations[len(s.confirmations)-1]
}

// Holds reports whether a run at a fixed rate kept the case's SLO, as far as its requests show.
func Holds(c *experiment.Case, r diagnose.Round) bool {
	if r.Result.TooLate || r.Result.Unsent > 0 || c.Policy.OverBudget(c.Policy.Budgeted(r.Result.Counts, r.Result.ByName)) {
		return false
	}
	// A search takes the highest rate that held, and so would favour lucky runs. One standard error makes up for that.
	percent := c.SLO.Percent + math.Sqrt(c.SLO.Percent*(100-c.SLO.Percent)/float64(max(r.Result.Latency.Count(), 1)))
	return r.Result.Latency.Count() > 0 && r.Result.Latency.At(min(percent, 100)) <= c.SLO.Latency() && !diagnose.FellShort(r) && !diagnose.QueueGrew(r)
}

// Confirms is Holds on enough requests.
func Confirms(c *experiment.Case, r diagnose.Round) bool {
	return Holds(c, r) && float64(r.Result.Latency.Count()) >= experiment.LeastRequests(c.SLO.Percent)
}

// typical is the search with the middle rate, or the lower of two. Its confirming run is the one reported.
func typical(searches []search) search {
	sorted := slices.SortedFunc(slices.Values(searches), func(a, b search) int { return cmp.Compare(a.best.Rate, b.best.Rate) })
	return sorted[(len(sorted)-1)/2]
}

func addSustainedRate(r *reading, row *result.Row) {
	if r.searches == nil {
		return
	}
	shown := typical(r.searches)
	row.Load.Curve = shown.curve(r)
	if shown.best.Rate > 0 {
		row.Metrics[result.SustainedRate], row.Load.Held = sustained(shown.best.Rate, r.searches), new(result.Accounting(shown.best.Result.Counts))
	} else if row.Status != result.OK {
		return
	}
	outcome := diagnose.Search{SLO: r.c.Params.SLO, Percent: r.c.SLO.Percent, Held: shown.best.Rate, Holds: shown.confirmations}
	for _, s := range r.searches {
		outcome.Capacities = append(outcome.Capacities, s.saturations...)
	}
	warn(row, diagnose.SLO(r.evidence(r.rounds), outcome))
}

// sustained reaches from the lowest rate that a search ended on to the highest
// that one found too much, and further where the searches disagree.
func sustained(rate float64, searches []search) result.Metric {
	metric := result.Metric{Value: rate}
	low, high := rate, rate
	for _, s := range searches {
		metric.Samples = append(metric.Samples, result.Sample{Round: s.best.Number, Value: s.best.Rate})
		low, high = min(low, s.best.Rate), max(high, s.missedAt)
	}
	return bounded(metric, func(alpha float64) (float64, float64) {
		factor := betweenRounds(metric.Values(), alpha)
		return min(low, rate/factor), max(high, rate*factor)
	})
}

// curve has the confirming runs, and the last trial at each other rate unless those contradict it.
func (s search) curve(r *reading) (points []result.RatePoint) {
	c := r.c
	agreeing := slices.DeleteFunc(slices.Clone(s.trials), func(trial diagnose.Round) bool { return Holds(c, trial) != (trial.Rate < s.best.Rate) })
	for _, run := range slices.Backward(slices.Concat(agreeing, s.confirmations)) {
		if !slices.ContainsFunc(points, func(p result.RatePoint) bool { return p.Offered == run.Rate }) {
			point := result.RatePoint{Offered: run.Rate, Achieved: run.Result.RequestsPerSecond, Held: Holds(c, run), Seconds: run.Result.Window.Seconds()}
			point.LatencyMS, point.Over = r.milliseconds(run.Result.Latency, c.SLO.Percent)
			points = append(points, point)
		}
	}
	slices.SortFunc(points, func(a, b result.RatePoint) int { return cmp.Compare(a.Offered, b.Offered) })
	return points
}
