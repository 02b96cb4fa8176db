package page

import (
	"cmp"
	"slices"
	"strings"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

// board is one case's pane: its ranking, and the charts of that case alone.
type board struct {
	*view.Board
	Doc       *result.Document
	ID        string
	Suite     string
	Short     string // the title within its suite
	Main      bool   // shown first
	Ratios    bool
	Near, Far []view.Column // beside the bars, and in a second table
	Lines     []line
	Ticks     []tick
	Warnings  []view.Warning
	Changes   []change
	Charts    []*chart
}

// line is an entry with its bar. Places run from 0 to 1.
type line struct {
	view.Entry
	Bar, Low, Span, Floor float64
}

// tick is a labelled place on an axis.
type tick struct {
	At      float64
	Label   string
	Crowded bool // it has no room on a phone
}

// change is a row's difference from the baseline, as text.
type change struct {
	result.Row
	Value, Interval string
}

// besideBars is how many columns leave the bars their room.
const besideBars = 6

func newBoard(doc *result.Document, source *view.Board, id string) *board {
	b := &board{Board: source, Doc: doc, ID: id, Ratios: doc.Kind() != "load", Warnings: view.Warnings(source.Rows)}
	b.Suite, _, _ = strings.Cut(b.Name, "/")
	b.Short = cmp.Or(strings.TrimLeft(strings.TrimPrefix(b.Title, b.Suite), "/ ·"), b.Title)
	near := min(len(b.Columns), besideBars)
	b.Near, b.Far = b.Columns[:near], b.Columns[near:]
	scale := b.FloorScale()
	for _, value := range scale.Ticks(5) {
		b.Ticks = append(b.Ticks, tick{At: scale.At(value), Label: b.Lead.Tick(value)})
	}
	for _, entry := range b.Entries {
		l := line{Entry: entry, Bar: scale.At(entry.Lead.Value), Low: scale.At(entry.Lead.Low), Floor: scale.At(b.FloorOf(entry))}
		l.Span = scale.At(entry.Lead.High) - l.Low
		b.Lines = append(b.Lines, l)
	}
	for _, row := range b.Changed() {
		value, interval := view.Change(row)
		b.Changes = append(b.Changes, change{row, value, interval})
	}
	b.Charts = caseCharts(source)
	return b
}

// CellHeads name the cells after the bar, each of which shows its own on a phone.
func (b *board) CellHeads() (heads []string) {
	if b.Ratios {
		heads = append(heads, "ratio")
	}
	for _, column := range b.Near {
		heads = append(heads, column.Head)
	}
	return heads
}

// Limits explain the marks, and what the measurement cannot see.
func (b *board) Limits() []string {
	return slices.DeleteFunc(append(b.Marks(), view.RareWork(b.Case)), func(line string) bool { return line == "" })
}
