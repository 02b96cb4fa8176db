package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/result"
)

// times gives a cell for each metric, which is empty where that was not measured.
func times(metrics result.Metrics, names ...string) []string {
	return mapped(names, func(name string) string {
		figure, measured := metrics[name]
		return When(measured, over(figure.Over)+Millis(figure.Value))
	})
}

func (b *Board) flows() Table {
	table := Table{Title: "By flow"}
	table.head(HoldsWords, "flow")
	table.head(HoldsSubjects, b.noun)
	table.head(HoldsFigures, "completed", "failed", "p50", "p95", "p99", "max")
	var thinks bool
	for _, row := range b.measuredRows() {
		for _, flow := range loadOf(row).Flows {
			var failed int64
			for _, step := range flow.Steps {
				failed += step.Failed
			}
			counts := []string{flow.Name, b.name(row), Count(flow.Completed), Count(failed)}
			table.row(append(counts, times(flow.Metrics, result.LatencyP50, result.LatencyP95, result.LatencyP99, result.LatencyMax)...)...)
			thinks = thinks || flow.ThinkMS > 0
		}
	}
	table.Note = "A flow's duration is the sum of its steps' latencies" + When(thinks, ", without the think time") + "."
	return table
}

// aboutSessions says where flows ended early, and what the setups came to.
func (b *Board) aboutSessions() (lines []string) {
	for _, row := range b.Rows {
		who := When(b.name(row) != "", " on "+row.ID)
		for _, flow := range loadOf(row).Flows {
			failures := mapped(where(flow.Steps, func(step result.FlowStep) bool { return step.Failed > 0 }), func(step result.FlowStep) string {
				return Plural(int(step.Failed), "time") + " at " + strconv.Quote(step.Name)
			})
			lines = append(lines, When(failures != nil, fmt.Sprintf("The flow %q failed%s %s.", flow.Name, who, List(failures))),
				When(flow.Unfinished > 0, fmt.Sprintf("The run ended with %s of the flow %q unfinished%s, so their last steps were not sent.", Plural(int(flow.Unfinished), "run"), flow.Name, who)))
		}
		for _, setup := range loadOf(row).Setups {
			lines = append(lines, fmt.Sprintf("The setup %q was sent %s%s for %s%s.", setup.Name, Plural(int(setup.Sent), "time"), who,
				Plural(max(row.Params.Users, 1), "user"), When(setup.Errors > 0, ", and failed with "+errorsInWords(setup))))
		}
	}
	return present(lines...)
}

func (b *Board) timeSpent() Table {
	table := Table{Title: "Where the time goes (medians)"}
	table.head(HoldsSubjects, b.noun)
	table.head(HoldsFigures, "connect", "TLS handshake", "first byte", "whole response")
	for _, row := range where(b.measuredRows(), func(row result.Row) bool { return row.Metrics[result.FirstByteP50].Value > 0 }) {
		table.row(append([]string{b.name(row)}, times(row.Metrics, result.ConnectP50, result.HandshakeP50, result.FirstByteP50, result.LatencyP50)...)...)
	}
	table.Note = "The times to the first byte and the whole response include connecting only for a request that needed a new connection."
	return table
}

func (b *Board) streams() Table {
	table := Table{Title: "Streams"}
	table.head(HoldsWords, "request")
	table.head(HoldsSubjects, b.noun)
	table.head(HoldsFigures, "first p50", "first p99", "gap p50", "gap p99", "events/s")
	cells := func(metrics result.Metrics) []string {
		perSecond, has := metrics[result.EventsPerSecond]
		return append(times(metrics, result.FirstEventP50, result.FirstEventP99, result.EventGapP50, result.EventGapP99), When(has, Number(perSecond.Value)))
	}
	isStream := func(metrics result.Metrics) bool { return strings.Join(cells(metrics), "") != "" }
	for _, row := range where(b.measuredRows(), func(row result.Row) bool { return isStream(row.Metrics) }) {
		streaming, all := where(mixOf(row), func(request result.RequestFigures) bool { return isStream(request.Metrics) }), ""
		if len(streaming) == 1 {
			all, streaming = streaming[0].Name, nil
		}
		for _, request := range streaming {
			table.row(slices.Concat([]string{request.Name, b.name(row)}, cells(request.Metrics))...)
			all = "all streams"
		}
		table.row(slices.Concat([]string{all, b.name(row)}, cells(row.Metrics))...)
	}
	table.Note = "first: the time to a stream's first event · gap: the time between two of its events"
	return table
}
