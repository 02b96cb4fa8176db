package page

import (
	"slices"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

// pointsOverTime are shared among a chart's subjects, which keeps the page of a long run small.
const pointsOverTime, leastPointsOverTime = 120, 12

// overTime draws throughput, p99 and, if there were any, errors.
func overTime(board *view.Board) []*chart {
	var longest float64
	timelines := make([][]result.Moment, len(board.Entries))
	for i, entry := range board.Entries {
		if entry.Load != nil && board.Params.SLO == "" && len(entry.Load.Timeline) > 1 {
			timelines[i] = view.Coarser(entry.Load.Timeline, max(pointsOverTime/len(board.Entries), leastPointsOverTime))
			longest = max(longest, timelines[i][len(timelines[i])-1].Second)
		}
	}
	x, unit := timeAxis("seconds"), 1.0
	if longest > 300 {
		x, unit = timeAxis("minutes"), 60
	}
	throughput := &chart{Title: "Throughput over time", X: x, Y: view.Column{Title: "right answers per second", Format: view.Number}, Dense: true}
	tail := &chart{Title: "p99 over time", X: x, Y: latency("latency at p99"), Dense: true}
	errors := &chart{Title: "Errors over time", X: x, Y: view.Column{Title: "errors per second", Format: view.Count}, Dense: true}
	anyErrors := false
	for i, entry := range board.Entries {
		for _, m := range timelines[i] {
			at := (m.Second + m.Seconds/2) / unit
			throughput.add(entry.ID, point{X: at, Y: m.RequestsPerSecond})
			errors.add(entry.ID, point{X: at, Y: float64(m.Errors) / m.Seconds})
			if m.P99MS > 0 {
				tail.add(entry.ID, point{X: at, Y: m.P99MS})
			}
			if i == 0 && m.Offered > 0 {
				throughput.addReference("offered", at, m.Offered)
			}
		}
		anyErrors = anyErrors || slices.ContainsFunc(timelines[i], func(m result.Moment) bool { return m.Errors > 0 })
	}
	if !anyErrors {
		return []*chart{throughput, tail}
	}
	return []*chart{throughput, tail, errors}
}

func timeAxis(unit string) axis {
	return axis{Title: unit + " of measured load", Label: view.Count, Fit: func(xs []float64) (func(float64) float64, []float64) {
		scale := view.Scale{High: xs[len(xs)-1]}
		return scale.At, scale.Ticks(5)
	}}
}
