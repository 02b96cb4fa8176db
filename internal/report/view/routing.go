package view

import (
	"cmp"
	"slices"
	"strings"

	"routebench/internal/analysis/growth"
	"routebench/internal/result"
)

// routingCost gives the figure with its interval, or only a bound where it cannot be told from zero.
func routingCost(cost result.Metric) string {
	if cost.AboveZero() {
		return strings.TrimSpace(Micros(cost.Value) + " " + Spread(cost))
	}
	return "≤" + Micros(Bound(cost))
}

// Bound is the most that a cost near zero may be. An estimate below zero is noise,
// and must not make that look smaller.
func Bound(cost result.Metric) float64 { return cost.High - min(cost.Value, 0) }

// Growth is the cost of routing across a series of tables.
type Growth struct {
	Title    string
	Heads    []string // one for each table
	Lines    []GrowthLine
	Findings []string
}

// GrowthLine is one subject's figure for each table, or else its status.
type GrowthLine struct {
	ID    string
	Cells []string
}

// Growths lists the series that a result of load holds.
func Growths(doc *result.Document) (growths []Growth) {
	column := columnOf(result.RoutingCPUPerRequest)
	for _, curve := range growth.Curves(doc) {
		first := curve.Cases[0]
		g := Growth{Title: "Routing cost by " + curve.Series + ": " + Title(first.Name, first.Params)}
		for _, group := range curve.Cases {
			g.Heads = append(g.Heads, Count(float64(group.Series.X)))
		}
		found := map[growth.Finding][]string{}
		for _, line := range curve.Lines {
			shown := GrowthLine{ID: line.ID}
			for _, row := range line.Rows {
				shown.Cells = append(shown.Cells, cmp.Or(column.Cell(row).Text, When(row.Status != result.OK, string(row.Status)), "–"))
			}
			g.Lines, found[line.Finding] = append(g.Lines, shown), append(found[line.Finding], line.ID)
		}
		grows, flat := found[growth.Grows], found[growth.NoGrowthSeen]
		g.Findings = present(
			When(grows != nil, "Routing cost grows with "+curve.Series+" for "+List(grows)+"."),
			When(flat != nil, "For "+List(flat)+", any growth with "+curve.Series+" is within the intervals."))
		growths = append(growths, g)
	}
	return growths
}

func (s Summary) withGrowth(doc *result.Document) Summary {
	for _, growth := range Growths(doc) {
		for _, finding := range growth.Findings {
			if !slices.Contains(s.Details, finding) {
				s.Details = append(s.Details, finding)
			}
		}
	}
	return s
}
