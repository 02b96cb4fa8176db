package report

import (
	"fmt"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

// history draws each case's plots, and returns its title if there were any.
func (p *picture) history(doc *result.Document) (titles []string) {
	summary, _ := view.Arrange(doc)
	for _, course := range view.Courses(doc) {
		for i, plot := range course.Plots() {
			if titles == nil {
				titles = []string{summary.Headline}
				p.headline(summary)
			}
			p.y += 30
			p.text("best", svgMargin, p.y, view.Dots(course.Title, plot.Title))
			p.note(plot.Note)
			p.plot(plot, 200/float64(i+1))
		}
	}
	if titles == nil {
		return nil
	}
	for _, callout := range summary.Callouts {
		p.note(callout.Title + ":")
		for _, line := range callout.Lines {
			p.note("• " + line)
		}
	}
	for _, course := range view.Courses(doc) {
		for _, warning := range view.Codes(course.Rows) {
			p.note("! " + warning.Label + ": " + view.Few(warning.IDs, 8))
		}
	}
	for _, line := range append(view.Skipped(doc), view.TableCaveats(doc)...) {
		p.note(line)
	}
	p.note(view.Dots("routebench", view.Machine(doc)))
	return titles
}

func (p *picture) plot(plot view.Plot, height float64) {
	const left, width = svgMargin + 48, svgWidth - 2*svgMargin - 64
	top := p.y + 22
	x := func(at float64) float64 { return left + at*width }
	y := func(at float64) float64 { return top + at*height }
	for _, band := range plot.Bands {
		colour := map[bool]string{true: "#d55e00", false: "#009e73"}[band.Worse]
		fmt.Fprintf(p, `<rect x="%.1f" y="%g" width="%.1f" height="%g" fill="%s" opacity=".25"/>`+"\n", x(band.Left), top, max(band.Width*width, 3), height, colour)
		p.centred("best", x(band.Left+band.Width/2), top-5, band.Label)
	}
	for _, tick := range plot.YTicks {
		fmt.Fprintf(p, `<path class="grid" d="M%g %.1fh%g"/>`+"\n", left, y(tick.At), width)
		p.text("end soft", left-6, float64(int(y(tick.At)))+4, tick.Label)
	}
	for _, tick := range plot.XTicks {
		fmt.Fprintf(p, `<path class="ink" d="M%.1f %gv4"/>`+"\n", x(tick.At), top+height)
		p.centred("soft", x(tick.At), top+height+17, tick.Label)
	}
	var line string
	for _, mark := range plot.Marks {
		line += fmt.Sprintf("%.1f,%.1f ", x(mark.Left), y(mark.Top))
		fmt.Fprintf(p, `<path class="ink" d="M%.1f %.1fV%.1f"/><circle cx="%.1[1]f" cy="%.1[4]f" r="3.5" fill="%s"><title>%s</title></circle>`+"\n",
			x(mark.Left), y(mark.Upper), y(mark.Lower), y(mark.Top), view.Palette[0], xmlText(mark.Tip))
	}
	fmt.Fprintf(p, `<polyline points="%s" fill="none" stroke="%s" stroke-width="1.75"/>`+"\n", line, view.Palette[0])
	p.y = top + height + 26
}

func (p *picture) centred(class string, x, y float64, text string) {
	fmt.Fprintf(p, `<text class="%s" x="%.1f" y="%g" text-anchor="middle">%s</text>`+"\n", class, x, y, xmlText(text))
}
