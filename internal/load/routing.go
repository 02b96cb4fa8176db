package load

import (
	"cmp"
	"slices"
	"strings"

	"routebench/internal/load/diagnose"
	"routebench/internal/load/host"
	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/stats"
	"routebench/internal/workload"
)

// Over TCP the HTTP stack hides the router. So on a table each subject has a twin: the
// same server with one route, in the same rounds. What the subject spends on a request
// beyond its twin is the cost of routing.

// giveTwins gives one to each target whose host can serve another table.
func (b *caseRun) giveTwins(targets []*target) {
	if b.Case.Table == nil {
		return
	}
	table := oneRoute(b.Case.Table.Timed)
	c := b.Case.OnTable(table)
	for _, t := range targets {
		switch h := t.host.WithTable(table.Table); {
		case h == nil || !t.alive():
		case slices.Contains(b.Case.Costed, t.row.ID):
			t.noteOnce("its routing cost is given above, for the whole table")
		default:
			t.twin = newTargets(c, []host.Host{h})[0]
			t.twin.twinOf = t
		}
	}
}

// oneRoute leaves a router nothing to choose and no value to capture. Its path is as
// long as the mean of the timed ones, so that the HTTP stack has as much to read.
func oneRoute(timed []route.Request) workload.Case {
	length := 0
	for _, request := range timed {
		length += len(request.Target)
	}
	path := "/" + strings.Repeat("a", max(length/len(timed)-1, 1))
	c := workload.Whole("", "", route.NewTable("GET "+path), 0)
	c.Timed = c.Timed[:1]
	return c
}

// withTwins puts each living twin after its subject.
func withTwins(subjects []*target) (targets []*target) {
	for _, t := range subjects {
		targets = append(targets, t)
		if t.twin != nil && t.twin.alive() {
			targets = append(targets, t.twin)
		}
	}
	return targets
}

// subject is the target that has the row: itself, unless it is a twin.
func (t *target) subject() *target { return cmp.Or(t.twinOf, t) }

// pairUp moves the later of a subject and its twin next to the earlier, so that
// both meet the machine in one mood however many others take turns.
func pairUp(takers []*taker) {
	place := map[*target]int{}
	for i, t := range slices.Backward(takers) {
		place[t.subject()] = i
	}
	slices.SortStableFunc(takers, func(a, b *taker) int { return place[a.subject()] - place[b.subject()] })
}

// addRoutingCost adds the figure, or says why there is none.
func (b *caseRun) addRoutingCost(t *target, row *result.Row) {
	if _, metered := row.Metrics[result.ServerCPUPerRequest]; t.twin == nil || !metered {
		return
	}
	if !t.twin.alive() {
		row.Notes = append(row.Notes, "has no routing cost, because it failed with a table of one route: "+t.twin.row.Reason)
		return
	}
	cost, paired := routingCost(t.rounds, t.twin.rounds)
	if !paired {
		row.Notes = append(row.Notes, "has no routing cost, because too few rounds had an answer to every request; raise --timeout, or lower -c")
		return
	}
	row.Metrics[result.RoutingCPUPerRequest] = cost
	row.Metrics[result.OneRouteCPUPerRequest] = summarize(t.twin.rounds, cpuMicros)
	if !cost.AboveZero() {
		row.Notes = append(row.Notes, "its routing cost is too small to tell from zero")
	}
	if row.AtLeast() || diagnose.ClosedLoop(b.evidence(t.twin, t.twin.rounds)).AtLeast {
		row.Notes = append(row.Notes, "its routing cost is rough: the generator was at its limit, and a server with time to spare spends more CPU on a request")
	}
	for _, note := range t.twin.row.Notes {
		if !slices.Contains(row.Notes, note) {
			row.Notes = append(row.Notes, "with one route: "+note)
		}
	}
}

// routingCost estimates the mean difference over the rounds that both played. A round with
// lost requests is left out, since the work on those would be charged to the rest. The
// figure is not cut off at zero, which would turn noise into a cost.
func routingCost(table, twin []diagnose.Round) (cost result.Metric, paired bool) {
	whole := func(r diagnose.Round) bool { return r.TimedOut+r.Unanswered == 0 }
	for _, round := range table {
		at := slices.IndexFunc(twin, func(r diagnose.Round) bool { return r.Number == round.Number })
		if at >= 0 && whole(round) && whole(twin[at]) {
			cost.Samples = append(cost.Samples, result.Sample{Round: round.Number, Value: cpuMicros(round) - cpuMicros(twin[at])})
		}
	}
	if len(cost.Samples) < LeastRounds {
		return result.Metric{}, false
	}
	mean := stats.Mean(cost.Values(), stats.Alpha)
	cost.Value, cost.Low, cost.High = mean.Value, mean.Low, mean.High
	return cost, true
}
