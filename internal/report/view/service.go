package view

import (
	"slices"
	"strings"

	"routebench/internal/result"
)

const aboutService = "routebench sent this load, checked the responses, and measured latency and throughput."

// isOwn reports whether a case sends the user's own requests. Its name then tells a reader nothing.
func isOwn(name string, params result.Params) bool { return name == "url" || params.MixHash != "" }

func isOwnRow(row result.Row) bool { return isOwn(row.Case, row.Params) }

// testsService reports whether a document is of one service, or of its builds against a baseline. Its reader
// asks how that service did, and not who won, so the report has no subjects, ranks or cases.
func testsService(doc *result.Document) bool {
	return doc.Kind() == "load" && len(doc.Results) > 0 && len(where(doc.Results, isOwnRow)) == len(doc.Results) &&
		(doc.Settings.Baseline != "" || hasOneSubject(doc))
}

func hasOneSubject(doc *result.Document) bool {
	return !slices.ContainsFunc(doc.Results, func(row result.Row) bool { return row.ID != doc.Results[0].ID })
}

// testsLoneService reports whether a report need not say whom each of its lines concerns.
func testsLoneService(doc *result.Document) bool { return testsService(doc) && hasOneSubject(doc) }

// noun heads a column of IDs.
func noun(doc *result.Document) string {
	switch {
	case testsLoneService(doc):
		return "service"
	case testsService(doc):
		return "build"
	}
	return "subject"
}

// baselineFirst otherwise keeps the order.
func baselineFirst(rows []result.Row, baseline string) []result.Row {
	return append(where(rows, func(row result.Row) bool { return row.ID == baseline }), where(rows, func(row result.Row) bool { return row.ID != baseline })...)
}

// firstLatencies go before the others, from the last of them to the first, so that a line rises from left to right.
var firstLatencies = []string{result.LatencyP90, result.LatencyP50, result.LatencyMean}

// serviceFigures takes the place of a ranking.
func (b *builder) serviceFigures(board *Board) []Block {
	shown := where(mapped(columns, func(c Column) Column { return board.Column(c.Key) }), func(c Column) bool {
		return (!c.Detail || b.inFull()) && slices.ContainsFunc(board.Rows, func(row result.Row) bool { return c.Cell(row).Text != "" })
	})
	isLatency := func(c Column) bool { return strings.HasPrefix(c.Key, "latency_") }
	latencies := where(shown, isLatency)
	slices.SortStableFunc(latencies, func(x, y Column) int {
		return slices.Index(firstLatencies, y.Key) - slices.Index(firstLatencies, x.Key)
	})
	hasSpread := slices.ContainsFunc(board.Rows, func(row result.Row) bool { return Spread(board.Lead.Cell(row).Metric) != "" })
	return join(
		b.table(b.figuresTable("Throughput", board, where(shown, func(c Column) bool { return !isLatency(c) }))),
		b.table(b.figuresTable("Latency", board, latencies)),
		SmallPrint(b.unsaid(append(board.Marks(), When(hasSpread, "± is the wider side of the 95% confidence interval"))...)),
	)
}

func (b *builder) figuresTable(title string, board *Board, shown []Column) (table Table) {
	if shown == nil {
		return table
	}
	table.Title = title
	table.Note = Dots(mapped(shown, func(c Column) string { return When(c.Explain || b.Medium == Page, c.Head+": "+c.Title) })...)
	table.head(HoldsSubjects, board.noun)
	table.head(HoldsFigures, mapped(shown, func(c Column) string { return c.Head })...)
	for _, row := range board.measuredRows() {
		table.row(append([]string{board.name(row)}, mapped(shown, func(c Column) string {
			cell := c.Cell(row)
			return strings.Join(present(cell.Text, When(c.Key == board.Lead.Key, Spread(cell.Metric))), " ")
		})...)...)
	}
	return table
}

// whatWentWrong follows the name of a server whose figures do not count.
func whatWentWrong(row result.Row) string {
	switch row.Status {
	case result.Wrong:
		return "did not respond correctly"
	case result.Failed:
		return "failed"
	case result.OK:
		return unrankedReason(row)
	}
	return "is " + string(row.Status)
}

// fault follows the name of a row that is not rankable.
func fault(row result.Row) string {
	if !isOwnRow(row) {
		return "is " + WhyUnranked(row)
	}
	return whatWentWrong(row) + When(row.Status != result.OK && row.Reason != "", ": "+row.Reason)
}
