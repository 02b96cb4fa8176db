package view

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"routebench/internal/result"
)

// Grid is a plain table below a ranking.
type Grid struct {
	Title, Note string
	Heads       []string
	Rows        [][]string
	Words       int  // leading columns that hold words; the rest hold figures
	Detail      bool // left out or folded where space is short
}

// Grids are the board's figures of an SLO search, by request, and over a ramp.
func (b *Board) Grids() []Grid {
	grids := []Grid{b.sustainedRates(), b.byRequest(), b.overRamp()}
	for i := range grids {
		grids[i].dropEmptyColumns()
	}
	return slices.DeleteFunc(grids, func(g Grid) bool { return g.Rows == nil })
}

func (g *Grid) dropEmptyColumns() {
	for column := len(g.Heads) - 1; column >= 0; column-- {
		if slices.ContainsFunc(g.Rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		g.Heads = slices.Delete(g.Heads, column, column+1)
		for i := range g.Rows {
			g.Rows[i] = slices.Delete(g.Rows[i], column, column+1)
		}
		if column < g.Words {
			g.Words--
		}
	}
}

func (b *Board) byRequest() Grid {
	grid := Grid{Title: "By request", Heads: []string{"request", "subject", "sent", "errors", "p50", "p99", "p50 change", "gate"}, Words: 2,
		Note: When(b.Params.SLO == "", "The counts include the warm-up.")}
	isMix := b.Params.MixHash != ""
	if !isMix {
		grid.Title, grid.Heads[0], grid.Detail = "Slowest routes", "route", len(b.Entries) > 2
		grid.Note = "Of many routes, some are slowest by chance. Trust only a clear gap to the p50 of all."
	}
	if b.Params.Rate == 0 && b.Params.SLO == "" {
		grid.Note = strings.TrimSpace(grid.Note + " In a closed loop a request mostly waits behind others, which hides its own cost; --rate shows that.")
	}
	places := map[string]int{}
	entries := slices.Clone(b.Entries)
	if at := slices.IndexFunc(entries, func(e Entry) bool { return e.Change == nil }); at > 0 { // the baseline goes first
		entries = slices.Insert(slices.Delete(entries, at, at+1), 0, b.Entries[at])
	}
	for _, entry := range entries {
		for i, request := range cmp.Or(entry.Load, &result.Load{}).ByRequest {
			places[request.Name] = i
			grid.Rows = append(grid.Rows, append([]string{request.Name, When(len(b.Rows) > 1, entry.ID)}, requestCells(request, entry.Change != nil && entry.Change.Outcome != "")...))
		}
	}
	if isMix {
		slices.SortStableFunc(grid.Rows, func(a, b []string) int { return places[a[0]] - places[b[0]] })
	}
	return grid
}

func requestCells(request result.RequestFigures, gated bool) []string {
	latency := func(metric string) string {
		figure, measured := request.Metrics[metric]
		return When(measured, Millis(figure.Value))
	}
	var change, outcome string
	if c := request.Change; c != nil {
		value, _ := ChangeIn(c)
		change, outcome = When(c.Value != 0, value), cmp.Or(string(c.Outcome), When(gated, "too unsteady"))
	}
	return []string{Count(float64(request.Sent)), Count(float64(request.Errors)), latency(result.LatencyP50), latency(result.LatencyP99), change, outcome}
}

// requestErrors says for each request of a mix how it failed.
func requestErrors(row result.Row) (lines []string) {
	for _, request := range mixOf(row) {
		var kinds []string
		for _, kind := range slices.Sorted(maps.Keys(request.ErrorsBy)) {
			kinds = append(kinds, Count(float64(request.ErrorsBy[kind]))+" × "+kind)
		}
		if kinds != nil {
			lines = append(lines, "in "+request.Name+", "+List(kinds))
		}
	}
	return lines
}

func (b *Board) sustainedRates() Grid {
	percentile, _, _ := strings.Cut(b.Params.SLO, "=")
	grid := Grid{Title: "The rates that were confirmed", Heads: []string{"subject", "req/s", "range", "held for", percentile + " there", "missed at"}, Words: 1,
		Note: "Each rate was held without a break. Its range also covers how far the searches disagree."}
	for _, entry := range b.Ranked() {
		if entry.Load == nil || entry.Load.Held == nil {
			continue
		}
		rate, missedAt := entry.Metrics[result.SustainedRate], ""
		var held result.RatePoint
		for _, point := range slices.Backward(entry.Load.Curve) {
			if !point.Held {
				missedAt = Number(point.Offered)
			} else if point.Offered == rate.Value {
				held = point
			}
		}
		grid.Rows = append(grid.Rows, []string{When(len(b.Rows) > 1, entry.ID), Number(rate.Value), rangeOf(rate, "", ""), Count(held.Seconds) + " s", Millis(held.LatencyMS), missedAt})
	}
	return grid
}

const rampStages = 10

func (b *Board) overRamp() Grid {
	grid := Grid{Title: "Over the ramp", Heads: []string{"subject", "offered", "achieved", "p50", "p99", "errors"}, Words: 1,
		Note: "Each line is a stretch of the ramp, with the latencies of its worst moment."}
	for _, entry := range b.Entries {
		if b.Params.RampTo == 0 || entry.Load == nil {
			continue
		}
		for _, m := range Coarser(entry.Load.Timeline, rampStages) {
			grid.Rows = append(grid.Rows, []string{When(len(b.Rows) > 1, entry.ID), Number(m.Offered), Number(m.RequestsPerSecond), Millis(m.P50MS), Millis(m.P99MS), Count(float64(m.Errors))})
		}
	}
	return grid
}

// Coarser joins the moments of all rounds into at most so many, on one clock that runs only while the server is measured.
// Each has the worst latencies of its parts.
func Coarser(timeline []result.Moment, most int) (joined []result.Moment) {
	var clock float64
	for parts := range slices.Chunk(timeline, max((len(timeline)+most-1)/most, 1)) {
		whole := result.Moment{Second: clock}
		for _, m := range parts {
			whole.Seconds += cmp.Or(m.Seconds, 1)
			whole.RequestsPerSecond += m.RequestsPerSecond / float64(len(parts))
			whole.Offered += m.Offered / float64(len(parts))
			whole.P50MS, whole.P99MS, whole.Errors = max(whole.P50MS, m.P50MS), max(whole.P99MS, m.P99MS), whole.Errors+m.Errors
		}
		joined, clock = append(joined, whole), clock+whole.Seconds
	}
	return joined
}
