package view

import (
	"math"
	"slices"

	"routebench/internal/result"
)

// Plot is a figure over the revisions of a history. Places run from 0 to 1, from the top left.
type Plot struct {
	Title, Note    string
	Marks          []Mark
	XTicks, YTicks []Tick
	Bands          []Band
}

// Mark is a revision's figure, with its interval.
type Mark struct {
	Left, Top, Upper, Lower float64
	Tip                     string
}

// Tick is a labelled place on an axis.
type Tick struct {
	At    float64
	Label string
}

// Band spans a step.
type Band struct {
	Left, Width float64
	Label       string
	Worse       bool
}

// Plots draws the followed figure, and the allocations where they are known.
func (c *Course) Plots() (plots []Plot) {
	if len(c.Points) < 2 {
		return nil
	}
	const leastSpan = 0.05 // so that noise does not fill the picture
	signed := func(share float64) string { return When(share > 1e-9, "+") + Count(math.Round(share*1e4)/100) + "%" }
	plots = append(plots, c.plot(c.Figure.Key, c.Table.Title, []float64{-leastSpan, leastSpan}, signed, func(p Point) (result.Metric, string) {
		if p.IsAnchor {
			return result.Metric{}, "the anchor"
		}
		value, interval := Change(p.Row)
		shown := result.Metric{Value: p.Change.Value, Low: p.Change.Low, High: p.Change.High}
		if result.HigherIsBetter(c.Figure.Key) {
			shown = result.Metric{Value: 1/(1+shown.Value) - 1, Low: 1/(1+shown.High) - 1, High: 1/(1+shown.Low) - 1}
		}
		return shown, value + " (" + interval + ")"
	}))
	plots[0].Note = "A whisker is the 95% interval" + When(plots[0].Bands != nil, ", and a band is a confirmed step") + "."
	if _, known := c.Points[0].Metrics[result.AllocsPerRequest]; known {
		plots = append(plots, c.plot(result.AllocsPerRequest, "Allocations per "+map[bool]string{true: "request", false: "operation"}[c.Unit == ""], []float64{0, 1}, Count, func(p Point) (result.Metric, string) {
			return p.Metrics[result.AllocsPerRequest], Mean(p.Metrics[result.AllocsPerRequest].Value)
		}))
	}
	return plots
}

func (c *Course) plot(metric, title string, covered []float64, label func(float64) string, read func(Point) (result.Metric, string)) Plot {
	plot := Plot{Title: title}
	for _, p := range c.Points {
		figure, _ := read(p)
		covered = append(covered, figure.Low, min(figure.High, figure.Value+1)) // one wild interval must not flatten the rest
	}
	low, high := slices.Min(covered), slices.Max(covered)
	y := Scale{Low: low, High: high + (high-low)/8}
	x := Scale{Low: float64(c.Points[0].Place), High: float64(c.Points[len(c.Points)-1].Place)}
	left := func(place int) float64 { return 0.03 + 0.94*x.At(float64(place)) }
	top := func(value float64) float64 { return 0.97 - 0.97*y.At(value) }
	for _, value := range y.Ticks(6) {
		plot.YTicks = append(plot.YTicks, Tick{top(value), label(value)})
	}
	for _, p := range c.Points {
		figure, text := read(p)
		plot.Marks = append(plot.Marks, Mark{left(p.Place), top(figure.Value), top(figure.High), top(figure.Low), Dots(p.ID+": "+text, p.Revision.Title)})
	}
	// The ends are named first, then the steps, then whatever still has room on a phone.
	name := func(place int) {
		const room = 0.2
		at := left(place)
		if !slices.ContainsFunc(plot.XTicks, func(t Tick) bool { return max(t.At-at, at-t.At) < room }) {
			plot.XTicks = append(plot.XTicks, Tick{at, c.doc.Revisions[place].Short()})
		}
	}
	name(c.Points[0].Place)
	name(c.Points[len(c.Points)-1].Place)
	for _, step := range c.steps() {
		_, from := c.doc.Revision(step.From)
		_, to := c.doc.Revision(step.To)
		if step.Metric != metric || min(from, to) < 0 {
			continue
		}
		size, _ := stepChange(step)
		if metric == result.AllocsPerRequest {
			size = When(step.Value > 0, "+") + Mean(step.Value)
		}
		plot.Bands = append(plot.Bands, Band{left(from), left(to) - left(from), size, step.Value > 0})
		name(to)
	}
	for _, p := range c.Points {
		name(p.Place)
	}
	return plot
}
