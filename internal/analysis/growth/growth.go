// Package growth follows the cost of routing across the tables of a series, such as
// those of the scale suite.
package growth

import (
	"slices"

	"routebench/internal/result"
)

// Curve is the cases of one series under one set of conditions.
type Curve struct {
	Series string         // what grows
	Cases  []result.Group // the smallest first
	Lines  []Line
}

// Line is one subject along a curve.
type Line struct {
	ID      string
	Rows    []result.Row // one for each case; empty where the subject is not in it
	Finding Finding
}

// Finding compares the largest table on which a subject has a routing cost with the smallest.
type Finding int

// The findings.
const (
	TooFewFigures Finding = iota
	NoGrowthSeen
	Grows
)

// Curves returns those that have at least two cases, and a routing cost in any.
func Curves(document *result.Document) (curves []Curve) {
	for _, group := range document.Groups() {
		if group.Series == nil {
			continue
		}
		at := slices.IndexFunc(curves, func(c Curve) bool {
			return c.Series == group.Series.Name && conditions(c.Cases[0]).Equal(conditions(group))
		})
		if at < 0 {
			at, curves = len(curves), append(curves, Curve{Series: group.Series.Name})
		}
		curves[at].Cases = append(curves[at].Cases, group)
	}
	for i := range curves {
		curves[i].trace()
	}
	return slices.DeleteFunc(curves, func(c Curve) bool { return len(c.Cases) < 2 || c.Lines == nil })
}

func conditions(group result.Group) result.Params {
	group.Params.TableHash = ""
	return group.Params
}

func (c *Curve) trace() {
	slices.SortStableFunc(c.Cases, func(a, b result.Group) int { return a.Series.X - b.Series.X })
	for _, group := range slices.Backward(c.Cases) {
		for _, row := range group.Rows {
			_, measured := row.Metrics[result.RoutingCPUPerRequest]
			if measured && !slices.ContainsFunc(c.Lines, func(l Line) bool { return l.ID == row.ID }) {
				c.Lines = append(c.Lines, c.lineOf(row.ID))
			}
		}
	}
}

func (c *Curve) lineOf(id string) Line {
	line := Line{ID: id, Rows: make([]result.Row, len(c.Cases))}
	var costs []result.Metric
	for i, group := range c.Cases {
		if at := slices.IndexFunc(group.Rows, func(row result.Row) bool { return row.ID == id }); at >= 0 {
			line.Rows[i] = group.Rows[at]
		}
		if cost, measured := line.Rows[i].Metrics[result.RoutingCPUPerRequest]; measured {
			costs = append(costs, cost)
		}
	}
	// The cases did not take turns, so nothing pairs them: their intervals must lie apart.
	switch first, last := costs[0], costs[len(costs)-1]; {
	case len(costs) < 2:
	case last.AboveZero() && last.Low > first.High:
		line.Finding = Grows
	default:
		line.Finding = NoGrowthSeen
	}
	return line
}
