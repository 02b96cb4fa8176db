package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/charmbracelet/x/ansi"

	"routebench/internal/analysis/compare"
	"routebench/internal/printable"
	terminal "routebench/internal/report/text"
	"routebench/internal/report/view"
	"routebench/internal/result"
)

const notInterleaved = "Warning: these runs were not interleaved, so a change may be the machine's and not the code's; " +
	"the intervals cover only the noise within each run. For a sound answer, measure both in one run with --baseline."

// Comparison draws two compared results as tables for a terminal of the given width, with the gate's outcome if there is one.
func Comparison(c *compare.Comparison, gated *result.Document, width int) string {
	var text strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			text.WriteString("\n" + title + "\n" + terminal.Indented(lines, width))
		}
	}
	if gated != nil {
		outcome, reasons := view.Gate(gated)
		if gated.Partial && gated.Gate.Outcome == result.Inconclusive {
			reasons = append(reasons, "Not all of the old result could be compared. Give a URL the same NAME= in both runs, and keep the settings the same.")
		}
		text.WriteString(ansi.Wordwrap(printable.Line(outcome), width, "") + ".\n" + terminal.Indented(reasons, width) + "\n")
	}
	text.WriteString(ansi.Wordwrap(notInterleaved, width, "") + "\n")
	if c.Before.Partial || c.After.Partial {
		text.WriteString("Warning: a run did not finish, and may lack cases.\n")
	}
	section("The runs differ in:", view.Differences(c.Differences))
	for _, compared := range c.Cases {
		text.WriteString("\n" + comparedCase(compared, width))
	}
	section("Not compared:", skippedInWords(c.Skipped))
	return text.String()
}

func comparedCase(c compare.Case, width int) string {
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
	text.WriteString(printable.Line(view.CaseTitle(c.Case)+": "+column.Title) + " (" + view.WhichIsWorse(column.Key) + ")\n")
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "subject\told\tnew\tchange\tinterval\tverdict")
	for _, p := range c.Pairs {
		var change, interval string
		if s := p.Slowdown; p.Compared {
			change, interval = view.ChangeIn(&result.Change{Metric: c.RankedBy, Value: s.Value - 1, Low: s.Low - 1, High: s.High - 1})
		}
		id := cmp.Or(p.After, p.Before).ID
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", printable.Line(id), printable.Line(figure(p.Before)), printable.Line(figure(p.After)), change, interval, findings[p.Finding()])
		changes := view.Differences(p.Differences())
		if p.Compared && c.GatedBy != "" {
			gated := (&view.Board{}).Column(c.GatedBy)
			changes = append(changes, gated.Title+": "+gated.Cell(*p.Before).Text+" → "+gated.Cell(*p.After).Text)
		}
		if len(changes) > 0 {
			notes = append(notes, id+": "+strings.Join(changes, "; "))
		}
	}
	_ = table.Flush() // it writes to memory
	if c.FloorChange != 0 {
		notes = append(notes, fmt.Sprintf("routebench's own overhead moved by %+.0f%%, which no router caused.", 100*c.FloorChange))
	}
	return text.String() + terminal.Indented(notes, width)
}

var findings = map[compare.Finding]string{
	compare.NotCompared: "-", compare.LostRank: "lost its rank", compare.GainedRank: "gained a rank",
	compare.GeneratorBound: "generator-bound", compare.Slower: "slower", compare.Faster: "faster", compare.NoClearChange: "no clear change",
}

func skippedInWords(cases []compare.Skipped) (lines []string) {
	for _, c := range cases {
		why := "differs in " + strings.Join(view.Differences(c.Differences), "; ")
		if c.OnlyBefore {
			why = "only in the old result"
		} else if c.OnlyAfter {
			why = "only in the new result"
		}
		lines = append(lines, view.CaseTitle(c.Case)+": "+why)
	}
	return lines
}
