package load

import (
	"cmp"
	"slices"

	"routebench/internal/load/diagnose"
	"routebench/internal/result"
)

func (p sloSearch) complete(t *target, row *result.Row) {
	if len(t.searches) == 0 {
		return
	}
	typical := p.typical(t)
	row.Load.Curve = typical.curve(p.Case.SLO)
	if typical.best.Rate > 0 {
		row.Metrics[result.SustainedRate], row.Load.Held = sustained(typical.best.Rate, t.searches), new(result.Accounting(typical.best.Counts))
	} else if lowest := typical.holds[len(typical.holds)-1]; p.MaxErrors != nil && row.Status == result.OK && p.overBudget(lowest.Counts) {
		p.showOverBudget(t, row, lowest.Counts)
		return
	}
	outcome := diagnose.Search{SLO: p.Case.SLO.String(), Percent: p.Case.SLO.Percent, Held: typical.best.Rate}
	for _, s := range t.searches {
		outcome.Capacities = append(outcome.Capacities, s.capacity)
	}
	for _, hold := range typical.holds {
		outcome.Holds = append(outcome.Holds, hold.Round)
	}
	warn(row, diagnose.SLO(p.evidence(t, t.rounds), outcome))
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

// curve has the holds, and those short steps that no hold contradicts.
func (s search) curve(slo *SLO) (points []result.RatePoint) {
	add := func(a attempt) {
		points = append(points, result.RatePoint{
			Offered: a.Rate, Achieved: a.RequestsPerSecond, LatencyMS: result.Milliseconds(a.Latency.At(slo.Percent)),
			Held: a.held, Seconds: a.Window.Seconds(),
		})
	}
	for _, hold := range s.holds {
		add(hold)
	}
	for _, guess := range s.guesses {
		tried := slices.ContainsFunc(s.holds, func(hold attempt) bool { return hold.Rate == guess.Rate })
		if !tried && guess.held == (guess.Rate < s.best.Rate) {
			add(guess)
		}
	}
	slices.SortFunc(points, func(a, b result.RatePoint) int { return cmp.Compare(a.Offered, b.Offered) })
	return points
}
