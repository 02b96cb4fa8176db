package view

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"routebench/internal/result"
)

// name is "" where the case has no other subject, so that the column is dropped.
func (b *Board) name(entry Entry) string { return When(len(b.Rows) > 1, entry.ID) }

func (b *Board) byRequest() Table {
	table := Table{Title: "By request", Note: When(b.Params.SLO == "", "The counts include the warm-up.")}
	table.head(HoldsWords, "request", "subject")
	table.head(HoldsFigures, "sent", "errors", "p50", "p95", "p99", "max", "change")
	table.head(HoldsVerdicts, "gate")
	isMix := b.Params.MixHash != ""
	if !isMix {
		table.Title, table.Heads[0].Text, table.Detail = "Slowest routes", "route", len(b.Entries) > 2
		table.Note = "Of many routes, some are slowest by chance. Trust only a clear gap to the p50 of all."
	}
	if b.Params.Rate == 0 && b.Params.SLO == "" {
		table.Note += " In a closed loop a request mostly waits behind others, which hides its own cost; --rate shows that."
	}
	if slices.ContainsFunc(b.Entries, func(e Entry) bool { return e.Change != nil }) && isMix {
		table.Note += " The change is in the mean, or in the figure that decided the gate."
	}
	places := map[string]int{}
	entries := slices.Clone(b.Entries)
	if at := slices.IndexFunc(entries, func(e Entry) bool { return e.Change == nil }); at > 0 { // the baseline goes first
		entries = slices.Insert(slices.Delete(entries, at, at+1), 0, b.Entries[at])
	}
	for _, entry := range entries {
		gated := entry.Change != nil && entry.Change.Outcome != ""
		for i, request := range loadOf(entry.Row).ByRequest {
			places[request.Name] = i
			table.row(append([]string{request.Name, b.name(entry)}, requestCells(request, gated)...)...)
		}
	}
	if isMix {
		slices.SortStableFunc(table.Rows, func(a, b []string) int { return places[a[0]] - places[b[0]] })
	}
	return table
}

func requestCells(request result.RequestFigures, gated bool) []string {
	latency := func(metric string) string {
		figure, measured := request.Metrics[metric]
		return When(measured, over(figure.Over)+Millis(figure.Value))
	}
	var change, outcome string
	if c := request.Change; c != nil {
		value, _ := changeIn(c)
		change, outcome = When(c.Value != 0, value+When(c.Metric != result.LatencyMean, " in "+figureNames[c.Metric])), cmp.Or(string(c.Outcome), When(gated, "too unsteady"))
	}
	return []string{Count(request.Sent), Count(request.Errors), latency(result.LatencyP50), latency(result.LatencyP95), latency(result.LatencyP99), latency(result.LatencyMax), change, outcome}
}

// requestErrors says for each request of a mix how it failed.
func requestErrors(row result.Row) (lines []string) {
	for _, request := range mixOf(row) {
		counted := func(kind string) string { return Count(request.ErrorsBy[kind]) + " × " + kind }
		if kinds := slices.Sorted(maps.Keys(request.ErrorsBy)); kinds != nil {
			lines = append(lines, "in "+request.Name+", "+List(mapped(kinds, counted)))
		}
	}
	return lines
}

func (b *Board) sustainedRates() Table {
	percentile, _, _ := strings.Cut(b.Params.SLO, "=")
	table := Table{Title: "The rates that were confirmed", Note: "Each rate was held without a break. Its range also covers how far the searches disagree."}
	table.head(HoldsSubjects, "subject")
	table.head(HoldsFigures, "req/s", "range", "held for", percentile+" there", "missed at")
	for _, entry := range where(b.Ranked(), func(e Entry) bool { return loadOf(e.Row).Held != nil }) {
		rate, missedAt := entry.Metrics[result.SustainedRate], ""
		var held result.RatePoint
		for _, point := range slices.Backward(entry.Load.Curve) {
			if !point.Held {
				missedAt = Number(point.Offered)
			} else if point.Offered == rate.Value {
				held = point
			}
		}
		table.row(b.name(entry), Number(rate.Value), rangeOf(rate, "", ""), Count(held.Seconds)+" s", Millis(held.LatencyMS), missedAt)
	}
	return table
}

// searchCurve has every subject that was searched, whether or not a rate held.
func (b *Board) searchCurve() Table {
	percentile, _, _ := strings.Cut(b.Params.SLO, "=")
	table := Table{Title: "The rates that were tried"}
	table.head(HoldsSubjects, "subject")
	table.head(HoldsFigures, "offered", "achieved", percentile, "run for", "SLO")
	for _, row := range b.Rows {
		for _, point := range loadOf(row).Curve {
			table.row(b.name(Entry{Row: row}), Number(point.Offered), Number(point.Achieved), over(point.Over)+Millis(point.LatencyMS),
				When(point.Seconds > 0, Round(Millis(1000*point.Seconds))), When(point.Held, "met")+When(!point.Held, "missed"))
		}
	}
	return table
}

func (b *Board) overRamp() Table {
	const stages = 10
	table := Table{Title: "Over the ramp", Note: "Each line is a stretch of the ramp, with the latencies of its worst moment."}
	table.head(HoldsSubjects, "subject")
	table.head(HoldsFigures, "offered", "achieved", "p50", "p99", "errors")
	for _, entry := range where(b.Entries, func(e Entry) bool { return e.Params.RampTo > 0 }) {
		for _, m := range coarser(loadOf(entry.Row).Timeline, stages) {
			table.row(b.name(entry), Number(m.Offered), Number(m.RequestsPerSecond), over(m.Over && m.P50MS == m.P99MS)+Millis(m.P50MS), over(m.Over)+Millis(m.P99MS), Count(m.Errors))
		}
	}
	return table
}

func (b *Board) changes(doc *result.Document) Table {
	column := b.Column(cmp.Or(b.GatedBy, b.RankedBy))
	baseline := cmp.Or(doc.Settings.Baseline, "the baseline")
	table := Table{Stacks: true, Title: "Change in " + column.Title + " against " + baseline + " (" + whichIsWorse(column.Key) + ")"}
	table.Heads = []Head{{"subject", HoldsSubjects}, {"change", HoldsFigures}, {"interval", HoldsFigures}, {"gate", HoldsVerdicts}, {"why", HoldsProse}}
	for _, row := range where(b.Rows, func(row result.Row) bool { return row.Change != nil }) {
		value, interval := rowChange(row)
		why := When(doc.Gate == nil, row.Change.Reason) // a gate's summary has given it
		table.row(row.ID, value, interval, string(row.Change.Outcome)+byPart(row.Change), why)
	}
	return table
}

// coarser joins the moments of all rounds into at most so many, on one clock that runs only while the server is measured.
// Each has the worst latencies of its parts.
func coarser(timeline []result.Moment, most int) (joined []result.Moment) {
	var clock float64
	for parts := range slices.Chunk(timeline, max((len(timeline)+most-1)/most, 1)) {
		whole := result.Moment{Second: clock}
		for _, m := range parts {
			whole.Seconds += cmp.Or(m.Seconds, 1)
			whole.RequestsPerSecond += m.RequestsPerSecond / float64(len(parts))
			whole.Over = whole.Over || m.Over
			whole.Offered += m.Offered / float64(len(parts))
			whole.P50MS, whole.P99MS, whole.Errors = max(whole.P50MS, m.P50MS), max(whole.P99MS, m.P99MS), whole.Errors+m.Errors
		}
		joined, clock = append(joined, whole), clock+whole.Seconds
	}
	return joined
}
