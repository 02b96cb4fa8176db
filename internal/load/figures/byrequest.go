package figures

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"routebench/internal/experiment"
	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/traffic"
)

const (
	slowestRoutes = 5
	// A route is named as slow only on this many latencies.
	leastForARoute = 30
	// A rare request is sent more often until each round has so many, as long as that adds no more than a share to the load.
	wantedInARound, mostExtra = 8, 0.1
)

// Extras gives the shares by which rare requests are sent more often in turns at a fixed rate, so that a gate can
// judge them. What each costs a server is known from the continuous run.
func Extras(c *experiment.Case, logs []*Log, phase experiment.Phase) (extra map[string]float64) {
	if c.Mix == nil || phase.Kind != experiment.Turns || phase.Rate == 0 {
		return nil
	}
	var rounds []diagnose.Round
	for _, log := range logs {
		rounds = append(rounds, log.Rounds(Continuous)...)
	}
	all := diagnose.Pooled(rounds, latency).Correct()
	usual, _ := all.Moments()
	var load float64 // that the extras would add, as a share
	extra = map[string]float64{}
	for _, part := range traffic.Parts(c.Requests) {
		if lack := wantedInARound/(phase.Rate*phase.Window.Seconds()) - part.Share; lack > 0 {
			cost, _ := diagnose.Pooled(rounds, latencyOf(part.Name)).Correct().Moments()
			extra[part.Name], load = lack, load+lack*max(float64(cmp.Or(cost, all.At(100)))/float64(max(usual, 1)), 1)
		}
	}
	for name := range extra {
		extra[name] *= min(mostExtra/load, 1)
	}
	return extra
}

func latencyOf(name string) func(diagnose.Round) loadgen.Histogram {
	return func(r diagnose.Round) loadgen.Histogram {
		return cmp.Or(r.Result.ByName[name], &loadgen.Tally{}).Latency
	}
}

// bodiesOf describes those of a name. A mix as a whole has none, since each of its requests has its own.
func bodiesOf(r *reading, name string) result.Bodies {
	at, tally := slices.IndexFunc(r.log.Requests, func(request traffic.Request) bool { return request.Name == name }), loadgen.Tally{}
	for _, round := range r.measured() {
		tally.AddCounts(cmp.Or(round.Result.ByName[name], &loadgen.Tally{}))
	}
	if !r.c.Own || at < 0 || r.log.Requests[at].Want.ChecksBody() || tally.Right == 0 {
		return result.Bodies{}
	}
	return result.Bodies{Unchecked: true, MeanBytes: float64(tally.BodyBytes) / float64(tally.Right)}
}

// counted is the account that is shown for each request and flow. The other steps of a search provoke errors.
func (r *reading) counted() *loadgen.Result {
	if r.c.SLO != nil && r.rounds != nil {
		return r.rounds[0].Result
	}
	return r.account
}

// byRequest gives the figures of each request of a mix, or of a table's slowest routes.
func byRequest(r *reading) (all []result.RequestFigures) {
	var pooled loadgen.Tallies
	for _, round := range r.measured() {
		for name, tally := range round.Result.ByName {
			pooled.Add(name, tally)
		}
	}
	parts, counted := traffic.Parts(r.log.Requests), r.counted().ByName
	if r.c.Table != nil {
		parts = slowest(parts, pooled)
	}
	for _, part := range parts {
		counts := cmp.Or(counted[part.Name], &loadgen.Tally{})
		figures := result.RequestFigures{Name: part.Name, Share: part.Share, Sent: counts.Sent, Bodies: bodiesOf(r, part.Name), Errors: counts.Errors(), ErrorsBy: errorsBy(counts)}
		measured := pooled[part.Name]
		if measured != nil && r.c.Own {
			figures.Measured = new(result.Accounting(measured.Counts))
		}
		if measured != nil && measured.Latency != nil {
			addLatencies(r, &figures, measured.Latency)
		}
		all = append(all, figures)
	}
	return all
}

func slowest(routes []traffic.Part, measured loadgen.Tallies) []traffic.Part {
	routes = slices.DeleteFunc(routes, func(route traffic.Part) bool {
		return route.Name == "" || measured[route.Name] == nil || measured[route.Name].Latency.Count() < leastForARoute
	})
	medians := map[string]float64{}
	for _, route := range routes {
		medians[route.Name] = result.Milliseconds(measured[route.Name].Latency.At(50))
	}
	slices.SortStableFunc(routes, func(a, b traffic.Part) int { return cmp.Compare(medians[b.Name], medians[a.Name]) })
	return routes[:min(len(routes), slowestRoutes)]
}

func addLatencies(r *reading, figures *result.RequestFigures, pooled loadgen.Histogram) {
	d := newDistribution(r, latencyOf(figures.Name), false)
	if figures.Metrics = d.compared(); !r.c.Own || !d.supports(50) {
		median, over := r.milliseconds(pooled, 50)
		figures.Metrics[result.LatencyP50] = result.Metric{Value: median, Low: median, High: median, Over: over}
	}
	if !r.c.Own { // nothing compares a table's routes
		delete(figures.Metrics, result.LatencyMean)
		delete(figures.Metrics, result.LatencyP90)
	} else {
		d.addUncompared(figures.Metrics, result.LatencyP95, 95)
		d.addUncompared(figures.Metrics, result.LatencyMax, 100)
		addTimingsOf(r, figures.Name, figures.Metrics)
	}
	for _, round := range r.pairedRounds() {
		figures.PerRound += float64(d.of(round).Count()) / float64(len(r.pairedRounds()))
	}
}

func errorsBy(tally *loadgen.Tally) map[string]int64 {
	counts := map[string]int64{"wrong body": tally.WrongBody, "timed out": tally.TimedOut, "unanswered": tally.Unanswered, "never sent": tally.Unsent, "connection error": tally.ConnectionError}
	for status, count := range tally.WrongStatuses {
		counts[strconv.Itoa(status)] = count
	}
	counts["not HTTP"] = counts["0"]
	maps.DeleteFunc(counts, func(kind string, count int64) bool { return count == 0 || kind == "0" })
	return counts
}
