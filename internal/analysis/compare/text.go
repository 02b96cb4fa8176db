package compare

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/charmbracelet/x/ansi"

	"routebench/internal/printable"
	"routebench/internal/report/view"
	"routebench/internal/result"
)

const notInterleaved = "Warning: these runs were not interleaved, so a change may be the machine's and not the code's; " +
	"the intervals cover only the noise within each run. For a sound answer, measure both in one run with --baseline."

// Text gives the comparison as tables for a terminal of the given width.
func (c *Comparison) Text(width int) string {
	var text strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			text.WriteString("\n" + title + "\n" + indented(lines, width))
		}
	}
	text.WriteString(ansi.Wordwrap(notInterleaved, width, "") + "\n")
	if c.Before.Partial || c.After.Partial {
		text.WriteString("Warning: a run did not finish, and may lack cases.\n")
	}
	section("The runs differ in:", c.Differences)
	for _, compared := range c.Cases {
		text.WriteString("\n" + compared.table(width))
	}
	section("Not compared:", c.Skipped)
	return text.String()
}

func indented(lines []string, width int) (text string) {
	for _, line := range lines {
		text += "  " + strings.ReplaceAll(ansi.Wordwrap(printable.Line(line), width-4, ""), "\n", "\n    ") + "\n"
	}
	return text
}

func (c Case) table(width int) string {
	column := (&view.Board{}).Column(c.RankedBy)
	if c.Unit != "" {
		column.Title = "time per " + c.Unit
	}
	figure := func(row *result.Row) string {
		switch {
		case row == nil:
			return "absent"
		case row.Status != result.OK:
			return string(row.Status)
		}
		return column.Cell(*row).Text
	}
	var text strings.Builder
	var notes []string
	text.WriteString(printable.Line(view.Title(c.Name, c.Params)+": "+column.Title) + " (+ is worse)\n")
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "subject\told\tnew\tchange\tinterval\tverdict")
	for _, p := range c.Pairs {
		var change, interval string
		if s := p.Slowdown; p.Compared {
			change, interval = view.Change(result.Row{Status: result.OK, Change: &result.Change{Value: s.Value - 1, Low: s.Low - 1, High: s.High - 1}})
		}
		id := cmp.Or(p.After, p.Before).ID
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", printable.Line(id), printable.Line(figure(p.Before)), printable.Line(figure(p.After)), change, interval, p.verdict())
		if changes := p.otherChanges(); len(changes) > 0 {
			notes = append(notes, id+": "+strings.Join(changes, "; "))
		}
	}
	_ = table.Flush() // it writes to memory
	if c.Drift > 0 && math.Abs(c.Drift-1) > result.TieMargin {
		notes = append(notes, fmt.Sprintf("The harness's own floor moved by %+.0f%%, which no router caused.", 100*(c.Drift-1)))
	}
	return text.String() + indented(notes, width)
}

func (p Pair) verdict() string {
	switch s := p.Slowdown; {
	case p.Before == nil || p.After == nil:
		return "-"
	case p.Before.Rankable() && !p.After.Rankable():
		return "lost its rank"
	case !p.Before.Rankable() && p.After.Rankable():
		return "gained a rank"
	case !p.Compared:
		return "-"
	case view.GeneratorBound(*p.Before) || view.GeneratorBound(*p.After):
		return "generator-bound"
	case s.Exceeds(result.TieMargin):
		return "slower"
	case s.High < 1 && 1/s.Value > 1+result.TieMargin:
		return "faster"
	}
	return "no clear change"
}

func (p Pair) otherChanges() (d differences) {
	if p.Before == nil || p.After == nil {
		return nil
	}
	d.add("subject", p.Before.ID, p.After.ID)
	d.add("version", p.Before.Version, p.After.Version)
	before, had := p.Before.Metrics[result.AllocsPerRequest]
	if after, has := p.After.Metrics[result.AllocsPerRequest]; had && has && math.Abs(after.Value-before.Value) >= 0.1 {
		d.add("allocations", view.Mean(before.Value), view.Mean(after.Value))
	}
	return d
}
