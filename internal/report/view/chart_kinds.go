package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"routebench/internal/result"
)

// caseCharts are the charts that one case can fill.
func caseCharts(board *Board) Charts {
	return drawn(append(overTime(board),
		rateCurve(board),
		percentiles(board),
		scatter(board, "Time against garbage", result.BytesPerRequest, result.NsPerRequest),
		scatter(board, "Time against the table's memory", result.TableBytes, result.NsPerRequest),
		scatter(board, "CPU against memory", result.ServerRSS, result.ServerCPUPerRequest),
	)...)
}

func scatter(board *Board, title, xMetric, yMetric string) *chart {
	x := board.Column(xMetric)
	c := &chart{Title: title, Note: "the lower left is best", X: measuredAxis(x), Y: board.Column(yMetric)}
	for _, entry := range board.Ranked() {
		if across, up := x.Cell(entry.Row), c.Y.Cell(entry.Row); across.Text != "" {
			if across.Value < 0.5 { // the runtime's stray bytes would stretch the axis over decades
				across.Value = 0
			}
			c.add(entry.ID, point{X: across.Value, Y: up.Value, Tip: up.Text + " · " + x.Head + " " + across.Text})
		}
	}
	return c
}

func latency(title string) Column { return Column{Title: title, Format: Millis} }

func percentiles(board *Board) *chart {
	c := &chart{Title: "Latency by percentile", X: percentileAxis(), Y: latency("latency")}
	for _, entry := range board.Ranked() {
		for _, percentile := range loadOf(entry.Row).Percentiles {
			c.add(entry.ID, point{X: min(percentile.Percent, 100), Y: percentile.MS, Text: over(percentile.Over) + Millis(percentile.MS), Faint: percentile.Over})
		}
	}
	return c
}

func rateCurve(board *Board) *chart {
	percentile, limit, _ := strings.Cut(board.Params.SLO, "=")
	c := &chart{Title: "Latency against rate", Note: "a faint point missed the SLO", Y: latency(percentile + " latency"),
		X: measuredAxis(Column{Title: "requests offered per second", Format: Number})}
	var rates []float64
	for _, entry := range board.Ranked() {
		for _, step := range loadOf(entry.Row).Curve {
			rates = append(rates, step.Offered)
			c.add(entry.ID, point{X: step.Offered, Y: step.LatencyMS, Faint: !step.Held, Tip: Dots(Number(step.Offered)+" offered",
				Number(step.Achieved)+" achieved", over(step.Over)+Millis(step.LatencyMS), When(!step.Held, "missed"))})
		}
	}
	if bound, err := time.ParseDuration(limit); err == nil && len(rates) > 0 {
		c.addReference("SLO", slices.Min(rates), bound.Seconds()*1000)
		c.addReference("SLO", slices.Max(rates), bound.Seconds()*1000)
	}
	return c
}

// trend says how a case takes part in a chart over several cases. Cases that
// give the same title share a chart.
type trend struct {
	title, metric string
	axis          axis
	x             float64
}

func trendsOf(board *Board) []trend {
	var found []trend
	if series := board.Series; series != nil {
		along := func(title, metric string) {
			found = append(found, trend{title, metric, chosenAxis(series.Name, ""), float64(series.X)})
		}
		if board.Table == "" {
			along("Growth with "+series.Name, board.Lead.Key)
		} else {
			by := " by " + series.Name + ": " + Title(board.Name, board.Params)
			along("Routing cost"+by, result.RoutingCPUPerRequest)
			along("Start-up"+by, result.StartupMS)
			along("Idle memory"+by, result.IdleRSS)
		}
	}
	without := func(unset func(*result.Params)) string {
		c := board.Case
		unset(&c.Params)
		return When(CaseTitle(c) != "", ": "+CaseTitle(c))
	}
	switch params := board.Params; {
	case params.RampTo > 0:
	case params.Rate > 0:
		found = append(found, trend{"Latency against rate" + without(func(p *result.Params) { p.Rate = 0 }),
			result.LatencyP99, chosenAxis("requests offered per second", ""), params.Rate})
	case params.Connections > 0 && params.SLO == "":
		found = append(found, trend{"Throughput against connections" + without(func(p *result.Params) { p.Connections = 0 }),
			result.RequestsPerSecond, chosenAxis("connections", ""), float64(params.Connections)})
		if params.DelayMS != nil {
			found = append(found, trend{"Throughput against delay" + without(func(p *result.Params) { p.DelayMS = nil }),
				result.RequestsPerSecond, chosenAxis("delay", " ms"), *params.DelayMS})
		}
	}
	return found
}

// trends are the charts that run across cases.
func trends(boards []*Board) Charts {
	var charts []*chart
	for _, board := range boards {
		for _, t := range trendsOf(board) {
			at := slices.IndexFunc(charts, func(c *chart) bool { return c.Title == t.title })
			if at < 0 {
				at, charts = len(charts), append(charts, &chart{Title: t.title, X: t.axis, Y: board.Column(t.metric)})
			}
			t.plot(charts[at], board)
		}
	}
	slices.SortStableFunc(charts, func(a, b *chart) int { return strings.Compare(a.X.Title, b.X.Title) })
	return drawn(charts...)
}

func (t trend) plot(c *chart, board *Board) {
	entries := board.Ranked()
	if t.metric == result.RequestsPerSecond {
		entries = board.Entries // a collapse is what these charts are for
		if delay := board.Params.DelayMS; delay != nil && *delay > 0 {
			c.addReference("ideal", t.x, float64(board.Params.AtOnce())*1000 / *delay)
		}
	}
	for _, entry := range entries {
		cell := c.Y.Cell(entry.Row)
		p := point{X: t.x, Y: cell.Value, Text: cell.Text, Unranked: entry.Rank == 0, Faint: cell.AtLeast || entry.Rank == 0}
		isDifference := t.metric == result.RoutingCPUPerRequest // whose text has its interval
		p.Tip = strings.TrimSpace(t.axis.Label(t.x) + ": " + cell.Text + When(!isDifference, " "+Spread(cell.Metric)))
		p.Tip = Dots(p.Tip, Dots(codesOf(entry.Warnings)...))
		if p.Faint {
			c.Note = "a faint point is generator-bound, or " + cmp.Or(When(board.service, "does not count"), "has no rank") + " (✗)"
		}
		if isDifference && cell.Text != "" && !cell.AboveZero() {
			p.Y, p.Faint = upperBound(cell.Metric), true
			c.Note = "a faint point cannot be told from zero, and is drawn at its upper bound"
		}
		c.add(entry.ID, p)
	}
}

// pointsOverTime are shared among a chart's subjects, which keeps the page of a long run small.
const pointsOverTime, leastPointsOverTime = 120, 12

// overTime draws throughput, p99 and, if there were any, errors.
func overTime(board *Board) []*chart {
	var longest float64
	timelines := make([][]result.Moment, len(board.Entries))
	for i, entry := range board.Entries {
		if entry.Load != nil && board.Params.SLO == "" && len(entry.Load.Timeline) > 1 {
			timelines[i] = coarser(entry.Load.Timeline, max(pointsOverTime/len(board.Entries), leastPointsOverTime))
			longest = max(longest, timelines[i][len(timelines[i])-1].Second)
		}
	}
	x, unit := timeAxis("seconds"), 1.0
	if longest > 300 {
		x, unit = timeAxis("minutes"), 60
	}
	throughput := &chart{Title: "Throughput over time", X: x, Y: Column{Title: "right answers per second", Format: Number}, Dense: true}
	tail := &chart{Title: "p99 over time", X: x, Y: latency("latency at p99"), Dense: true}
	errors := &chart{Title: "Errors over time", X: x, Y: Column{Title: "errors per second", Format: Count[float64]}, Dense: true}
	for i, entry := range board.Entries {
		for _, m := range timelines[i] {
			at := (m.Second + m.Seconds/2) / unit
			throughput.add(entry.ID, point{X: at, Y: m.RequestsPerSecond})
			errors.add(entry.ID, point{X: at, Y: float64(m.Errors) / m.Seconds})
			if m.P99MS > 0 {
				tail.add(entry.ID, point{X: at, Y: m.P99MS, Text: over(m.Over) + Millis(m.P99MS), Faint: m.Over})
			}
			if i == 0 && m.Offered > 0 {
				throughput.addReference("offered", at, m.Offered)
			}
		}
	}
	if !slices.ContainsFunc(slices.Concat(timelines...), func(m result.Moment) bool { return m.Errors > 0 }) {
		return []*chart{throughput, tail}
	}
	return []*chart{throughput, tail, errors}
}

func timeAxis(unit string) axis {
	return axis{Title: unit + " of measured load", Label: Count[float64], Fit: func(xs []float64) (func(float64) float64, []float64) {
		scale := Scale{High: xs[len(xs)-1]}
		return scale.At, scale.Ticks(5)
	}}
}
