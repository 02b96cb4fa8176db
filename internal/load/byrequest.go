package load

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/rounds"
	"routebench/internal/workload/mix"
)

const (
	slowestRoutes = 5
	// A route is named as slow only on this many latencies, and a round gives a median on leastInARound.
	leastForARoute, leastInARound = 30, 3
)

// byRequest gives the figures of each request of a mix, or of a table's slowest routes.
func (b *caseRun) byRequest(t *target) (all []result.RequestFigures) {
	var pooled loadgen.Tallies
	for _, round := range t.allRounds() {
		pooled.Add(round.ByName)
	}
	parts, counted := mix.Parts(t.requests), t.tallies
	if b.Case.SLO != nil && t.rounds != nil { // whose other steps provoke errors
		counted = pooled
	}
	if b.Case.Table != nil {
		parts = slowest(parts, pooled)
	}
	for _, part := range parts {
		counts := cmp.Or(counted[part.Name], &loadgen.Tally{})
		figures := result.RequestFigures{Name: part.Name, Share: part.Share, Sent: counts.Right + counts.Errors(), Errors: counts.Errors(), ErrorsBy: errorsBy(counts)}
		if measured := pooled[part.Name]; measured != nil && measured.Latency != nil {
			t.addLatencies(&figures, measured.Latency)
		}
		all = append(all, figures)
	}
	return all
}

func slowest(routes []mix.Part, measured loadgen.Tallies) []mix.Part {
	routes = slices.DeleteFunc(routes, func(route mix.Part) bool {
		return measured[route.Name] == nil || measured[route.Name].Latency.Count() < leastForARoute
	})
	medians := map[string]float64{}
	for _, route := range routes {
		medians[route.Name] = result.Milliseconds(measured[route.Name].Latency.At(50))
	}
	slices.SortStableFunc(routes, func(a, b mix.Part) int { return cmp.Compare(medians[b.Name], medians[a.Name]) })
	return routes[:min(len(routes), slowestRoutes)]
}

// addLatencies gives the median as the mean of the rounds' own, so that it can be compared round by round.
func (t *target) addLatencies(figures *result.RequestFigures, pooled loadgen.Sketch) {
	figures.Metrics = result.Metrics{result.LatencyP50: result.Exact(result.Milliseconds(pooled.At(50)))}
	if pooled.Count() >= 100*tailSamples {
		figures.Metrics[result.LatencyP99] = result.Exact(result.Milliseconds(pooled.At(99)))
	}
	played := t.rounds
	if t.turnRounds != nil {
		played = t.turnRounds
	}
	var samples []result.Sample
	for _, round := range played {
		if tally := round.ByName[figures.Name]; tally != nil && tally.Latency.Count() >= leastInARound {
			samples = append(samples, result.Sample{Round: round.Number, Value: result.Milliseconds(tally.Latency.At(50))})
			figures.PerRound += float64(tally.Latency.Count()) / float64(len(played))
		}
	}
	if samples != nil && t.ownRequests {
		figures.Metrics[result.LatencyP50] = rounds.Summarize(samples)
	}
}

func errorsBy(tally *loadgen.Tally) map[string]int64 {
	counts := map[string]int64{"wrong body": tally.WrongBody, "timed out": tally.TimedOut, "connection error": tally.ConnectionError}
	for status, count := range tally.WrongStatuses {
		counts[strconv.Itoa(status)] = count
	}
	counts["not HTTP"] = counts["0"]
	maps.DeleteFunc(counts, func(kind string, count int64) bool { return count == 0 || kind == "0" })
	return counts
}
