package figures

import (
	"cmp"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/traffic"
)

func setupsOf(r *reading) (setups []result.RequestFigures) {
	for _, request := range r.log.Requests[traffic.FirstSetup(r.log.Requests):] {
		tally := cmp.Or(r.account.Setups[request.Name], &loadgen.Tally{})
		setups = append(setups, result.RequestFigures{Name: request.Name, Sent: tally.Sent, Errors: tally.Errors(), ErrorsBy: errorsBy(tally)})
	}
	return setups
}

func flowsOf(r *reading) (flows []result.FlowFigures) {
	counted := r.counted()
	for _, flow := range traffic.Flows(r.log.Requests) {
		if flow.Name == "" {
			continue
		}
		tally := cmp.Or(counted.Flows[flow.Name], &loadgen.Tally{})
		figures := result.FlowFigures{
			Name: flow.Name, ThinkMS: result.Milliseconds(flow.Think), Started: tally.Sent, Completed: tally.Right,
			Unfinished: cmp.Or(r.account.Flows[flow.Name], tally).Unanswered, Metrics: result.Metrics{},
		}
		for _, step := range r.log.Requests[flow.First:][:flow.Steps] {
			counts := cmp.Or(counted.ByName[step.Name], &loadgen.Tally{})
			figures.Steps = append(figures.Steps, result.FlowStep{Name: step.Name, Failed: counts.Errors() - counts.Unanswered})
		}
		d := newDistribution(r, func(round diagnose.Round) loadgen.Histogram {
			return cmp.Or(round.Result.Flows[flow.Name], &loadgen.Tally{}).Latency
		}, false)
		for name, percent := range map[string]float64{result.LatencyP50: 50, result.LatencyP95: 95, result.LatencyP99: 99, result.LatencyMax: 100} {
			d.addUncompared(figures.Metrics, name, percent)
		}
		flows = append(flows, figures)
	}
	return flows
}

// meanThink is that for each request.
func meanThink(requests []traffic.Request) (think time.Duration) {
	if traffic.LongestThink(requests) == 0 {
		return 0
	}
	for _, part := range traffic.Parts(requests) {
		think += time.Duration(part.Share * float64(requests[part.First].Think))
	}
	return think
}
