package page

import (
	"slices"
	"strings"
	"time"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

// caseCharts are the charts that one case can fill.
func caseCharts(board *view.Board) []*chart {
	return drawn(append(overTime(board),
		rateCurve(board),
		percentiles(board),
		scatter(board, "Time against garbage", result.BytesPerRequest, result.NsPerRequest),
		scatter(board, "Time against the table's memory", result.TableBytes, result.NsPerRequest),
		scatter(board, "CPU against memory", result.ServerRSS, result.ServerCPUPerRequest),
	)...)
}

func scatter(board *view.Board, title, xMetric, yMetric string) *chart {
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

func latency(title string) view.Column { return view.Column{Title: title, Format: view.Millis} }

func percentiles(board *view.Board) *chart {
	c := &chart{Title: "Latency by percentile", X: percentileAxis(), Y: latency("latency")}
	for _, entry := range board.Ranked() {
		if entry.Load != nil {
			for _, percentile := range entry.Load.Percentiles {
				c.add(entry.ID, point{X: min(percentile.Percent, 100), Y: percentile.MS})
			}
		}
	}
	return c
}

func rateCurve(board *view.Board) *chart {
	percentile, limit, _ := strings.Cut(board.Params.SLO, "=")
	c := &chart{Title: "Latency against rate", Note: "a faint point missed the SLO", Y: latency(percentile + " latency"),
		X: measuredAxis(view.Column{Title: "requests offered per second", Format: view.Number})}
	var rates []float64
	for _, entry := range board.Ranked() {
		if entry.Load == nil {
			continue
		}
		for _, step := range entry.Load.Curve {
			rates = append(rates, step.Offered)
			c.add(entry.ID, point{X: step.Offered, Y: step.LatencyMS, Faint: !step.Held, Tip: view.Dots(view.Number(step.Offered)+" offered",
				view.Number(step.Achieved)+" achieved", view.Millis(step.LatencyMS), view.When(!step.Held, "missed"))})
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

func trendsOf(board *view.Board) []trend {
	var found []trend
	if series := board.Series; series != nil {
		along := func(title, metric string) {
			found = append(found, trend{title, metric, chosenAxis(series.Name, ""), float64(series.X)})
		}
		if board.Table == "" {
			along("Growth with "+series.Name, board.Lead.Key)
		} else {
			by := " by " + series.Name + ": " + view.Title(board.Name, board.Params)
			along("Routing cost"+by, result.RoutingCPUPerRequest)
			along("Start-up"+by, result.StartupMS)
			along("Idle memory"+by, result.IdleRSS)
		}
	}
	without := func(unset func(*result.Params)) string {
		c := board.Case
		unset(&c.Params)
		return ": " + view.CaseTitle(c)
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
func trends(boards []*view.Board) []*chart {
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

func (t trend) plot(c *chart, board *view.Board) {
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
		p.Tip = strings.TrimSpace(t.axis.Label(t.x) + ": " + cell.Text + view.When(!isDifference, " "+view.Spread(cell.Metric)))
		for _, warning := range entry.Tags() {
			p.Tip = view.Dots(p.Tip, warning.Code)
		}
		if p.Faint {
			c.Note = "a faint point is generator-bound, or has no rank (✗)"
		}
		if isDifference && cell.Text != "" && !cell.AboveZero() {
			p.Y, p.Faint = view.Bound(cell.Metric), true
			c.Note = "a faint point cannot be told from zero, and is drawn at its upper bound"
		}
		c.add(entry.ID, p)
	}
}
