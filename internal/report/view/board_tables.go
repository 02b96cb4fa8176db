package view

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"routebench/internal/result"
)

// name is "" where the case has no other subject, so that the column is dropped.
func (b *Board) name(row result.Row) string { return When(len(b.Rows) > 1, row.ID) }

// requestTable has a line for each request of some rows. Those of a mix are grouped by request, to be compared.
func (b *Board) requestTable(table Table, rows []result.Row, cells func(result.RequestFigures, result.Row) []string) Table {
	places := map[string]int{}
	for _, row := range rows {
		for i, request := range loadOf(row).ByRequest {
			places[request.Name] = i
			table.row(append([]string{request.Name}, cells(request, row)...)...)
		}
	}
	if b.Params.MixHash != "" {
		slices.SortStableFunc(table.Rows, func(a, b []string) int { return places[a[0]] - places[b[0]] })
	}
	return table
}

func (b *Board) byRequest() Table {
	table := Table{Title: "By request", Note: When(b.Params.SLO == "", "The counts include the warm-up.")}
	table.head(HoldsWords, "request")
	table.head(HoldsSubjects, b.noun)
	table.head(HoldsFigures, "sent", "errors", "p50", "p95", "p99", "max")
	if b.Params.MixHash == "" {
		table.Title, table.Heads[0].Text, table.Detail = "Slowest routes", "route", len(b.Entries) > 2
		table.Note = "Of many routes, some are slowest by chance. Trust only a clear gap to the p50 of all."
	}
	var hasGap bool
	table = b.requestTable(table, b.measuredRows(), func(request result.RequestFigures, row result.Row) []string {
		latencies := times(request.Metrics, result.LatencyP50, result.LatencyP95, result.LatencyP99, result.LatencyMax)
		hasGap = hasGap || latencies[3] != "" && slices.Contains(latencies, "")
		return append([]string{b.name(row), Count(request.Sent), Count(request.Errors)}, latencies...)
	})
	table.Note = strings.Join(present(table.Note,
		When(hasGap, "A percentile is left out where too few requests were sent for it."),
		When(b.Params.Rate == 0 && b.Params.SLO == "", "In a closed loop a request mostly waits behind others, which hides its own cost; --rate shows that."),
	), " ")
	return table
}

// changesByRequest is a table of its own, since 80 columns have no room for it beside the latencies.
func (b *Board) changesByRequest() Table {
	table := Table{Title: "Change in each request's latency (+ is worse)", Note: "The change is in the mean, or in the figure that decided the gate."}
	table.head(HoldsWords, "request")
	table.head(HoldsSubjects, b.noun)
	table.head(HoldsFigures, "change", "interval")
	table.head(HoldsVerdicts, "gate")
	compared := where(b.measuredRows(), func(row result.Row) bool { return Compared(row) && mixOf(row) != nil })
	return b.requestTable(table, compared, func(request result.RequestFigures, row result.Row) []string {
		var value, interval string
		if c := request.Change; c != nil && c.Value != 0 {
			value, interval = changeIn(c)
			value, interval = value+When(c.Metric != result.LatencyMean, " in "+figureNames[c.Metric]), When(c.Low != c.High, interval)
		}
		outcome := map[Outcome]result.Outcome{Passed: result.Pass, Failed: result.Regression, Inconclusive: result.Inconclusive}[outcomeOfRequest(request, row)]
		return []string{When(len(compared) > 1, row.ID), value, interval, cmp.Or(string(outcome), When(request.Change != nil && row.Change.Outcome != "", "too unsteady"))}
	})
}

// requestErrors says for each request of a mix how it failed.
func requestErrors(row result.Row) (lines []string) {
	for _, request := range mixOf(row) {
		if len(request.ErrorsBy) > 0 {
			lines = append(lines, "in "+request.Name+", "+errorsInWords(request))
		}
	}
	return lines
}

func errorsInWords(request result.RequestFigures) string {
	return List(mapped(slices.Sorted(maps.Keys(request.ErrorsBy)), func(kind string) string { return Count(request.ErrorsBy[kind]) + " × " + kind }))
}

func (b *Board) sustainedRates() Table {
	percentile, _, _ := strings.Cut(b.Params.SLO, "=")
	table := Table{Title: "The rates that were confirmed", Note: "Each rate was held without a break. Its range also covers how far the searches disagree."}
	table.head(HoldsSubjects, b.noun)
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
		table.row(b.name(entry.Row), Number(rate.Value), rangeOf(rate, "", ""), Count(held.Seconds)+" s", Millis(held.LatencyMS), missedAt)
	}
	return table
}

// searchCurve has every subject that was searched, whether or not a rate held.
func (b *Board) searchCurve() Table {
	percentile, _, _ := strings.Cut(b.Params.SLO, "=")
	table := Table{Title: "The rates that were tried"}
	table.head(HoldsSubjects, b.noun)
	table.head(HoldsFigures, "offered", "achieved", percentile, "run for", "SLO")
	for _, row := range b.Rows {
		for _, point := range loadOf(row).Curve {
			table.row(b.name(row), Number(point.Offered), Number(point.Achieved), over(point.Over)+Millis(point.LatencyMS),
				When(point.Seconds > 0, Round(Millis(1000*point.Seconds))), When(point.Held, "met")+When(!point.Held, "missed"))
		}
	}
	return table
}

func (b *Board) overRamp() Table {
	const stages = 10
	table := Table{Title: "Over the ramp", Note: "Each line is a stretch of the ramp, with the latencies of its worst moment."}
	table.head(HoldsSubjects, b.noun)
	table.head(HoldsFigures, "offered", "achieved", "p50", "p99", "errors")
	for _, entry := range where(b.Entries, func(e Entry) bool { return e.Params.RampTo > 0 }) {
		for _, m := range coarser(loadOf(entry.Row).Timeline, stages) {
			table.row(b.name(entry.Row), Number(m.Offered), Number(m.RequestsPerSecond), over(m.Over && m.P50MS == m.P99MS)+Millis(m.P50MS), over(m.Over)+Millis(m.P99MS), Count(m.Errors))
		}
	}
	return table
}

func (b *Board) changes(doc *result.Document) Table {
	column := b.Column(cmp.Or(b.GatedBy, b.RankedBy))
	baseline := cmp.Or(doc.Settings.Baseline, "the baseline")
	table := Table{Stacks: true, Title: "Change in " + column.Title + " against " + baseline + " (" + whichIsWorse(column.Key) + ")"}
	table.Heads = []Head{{b.noun, HoldsSubjects}, {"change", HoldsFigures}, {"interval", HoldsFigures}, {"gate", HoldsVerdicts}, {"why", HoldsProse}}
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
