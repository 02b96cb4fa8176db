package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/result"
)

// Board is the ranking of one case.
type Board struct {
	result.Group
	Title    string
	Facts    []string // the conditions, such as "203 routes"
	Lead     Column   // what the subjects are ranked by
	Columns  []Column // the other figures that any entry has
	Entries  []Entry  // the subjects that have figures, best first
	Unranked []Remark // why each of the others has no rank
	Scale    Scale    // of the lead figure

	caveatsSaid bool // by the summary
}

// Entry is one subject's line in a board.
type Entry struct {
	result.Row
	Place       string // "1", "2=" in a tie, "–" without a rank
	Lead        Cell
	Leads       bool    // it is first, or tied for first
	Multiple    float64 // how many times worse than the best; 0 without a rank
	RequestType string  // where it is not net/http
}

// ForeignMark follows the name of a subject that is not net/http.
const ForeignMark = "†"

// Label is the entry's name with its mark.
func (e Entry) Label() string { return e.ID + When(e.RequestType != "", ForeignMark) }

// Flagged reports whether a warning or an error qualifies the entry's figures.
func (e Entry) Flagged() bool { return len(e.Warnings) > 0 || Errors(e.Row) != "" }

// Versus is the ratio to the best, as text.
func (e Entry) Versus() string { return When(e.Multiple > 0, Times(e.Multiple)) }

// Boards arranges a document of run or load for display.
func Boards(doc *result.Document) []*Board {
	var boards []*Board
	for _, group := range doc.Groups() {
		boards = append(boards, newBoard(doc, group))
	}
	return boards
}

func newBoard(doc *result.Document, group result.Group) *Board {
	b := &Board{Group: group, Title: CaseTitle(group.Case)}
	b.Facts = b.facts(doc)
	b.Lead = b.Column(group.RankedBy)
	sharing := map[int]int{}
	for _, row := range group.Rows {
		sharing[row.Rank]++
	}
	for _, row := range group.Rows {
		ranked := row.Rankable() && row.Rank > 0
		if !ranked {
			b.Unranked = merge(b.Unranked, Remark{Label: unrankedLabel(row), Text: unrankedReason(row)}, row.ID)
		}
		if len(row.Metrics) == 0 {
			continue
		}
		entry := Entry{Row: row, Place: "–", Lead: b.Lead.Cell(row)}
		if ranked {
			entry.Place = strconv.Itoa(row.Rank) + When(sharing[row.Rank] > 1, "=")
		} else {
			entry.Rank = 0
		}
		if kind := doc.Subject(row.ID).RequestType; kind != "net/http" && doc.Kind() == "run" {
			entry.RequestType = kind
		}
		b.Entries = append(b.Entries, entry)
	}
	for _, column := range columns {
		if column.Key != b.Lead.Key && slices.ContainsFunc(b.Entries, func(e Entry) bool { return column.Cell(e.Row).Text != "" }) {
			b.Columns = append(b.Columns, b.Column(column.Key))
		}
	}
	b.showPairedIntervals()
	b.markLeaders()
	b.compare()
	return b
}

// compare sets the ratios and the scale.
func (b *Board) compare() {
	var values, ranked []float64
	for _, entry := range b.Ranked() {
		// One wild interval must not squeeze every bar.
		values = append(values, entry.Lead.Value, min(entry.Lead.High, entry.Lead.Value*1.25))
		if entry.Lead.Value > 0 {
			ranked = append(ranked, entry.Lead.Value)
		}
	}
	b.Scale = NewScale(values)
	if len(ranked) == 0 {
		return
	}
	least, most := slices.Min(ranked), slices.Max(ranked)
	for i, entry := range b.Entries {
		switch {
		case entry.Rank == 0 || entry.Lead.Value <= 0:
		case result.HigherIsBetter(b.Lead.Key):
			b.Entries[i].Multiple = most / entry.Lead.Value
		default:
			b.Entries[i].Multiple = entry.Lead.Value / least
		}
	}
}

// Listed names the subjects in the board's table.
func (b *Board) Listed() []string {
	var ids []string
	for _, entry := range b.Entries {
		ids = append(ids, entry.ID)
	}
	return ids
}

// FloorScale is Scale, widened to take in the floors.
func (b *Board) FloorScale() Scale {
	scale := b.Scale
	for _, floor := range b.Floors {
		if value := floor.Metrics[b.Lead.Key].Value; value > 0 {
			scale.Low = min(scale.Low, max(value/1.4, smallest))
		}
	}
	return scale
}

// FloorOf is the harness's own cost for an entry's request type, or 0.
func (b *Board) FloorOf(entry Entry) float64 {
	for _, floor := range b.Floors {
		if floor.RequestType == cmp.Or(entry.RequestType, "net/http") {
			return floor.Metrics[b.Lead.Key].Value
		}
	}
	return 0
}

// CaseTitle is Title, with the table that a scenario serves.
func CaseTitle(c result.Case) string { return Title(Dots(c.Name, c.Table), c.Params) }

// Title names a case with the conditions that tell it from others of its name.
func Title(name string, params result.Params) string {
	delay := ""
	if params.DelayMS != nil {
		delay = Count(*params.DelayMS) + " ms"
	}
	return Dots(name, delay,
		When(params.Connections > 0, Plural(params.Connections, "connection")+When(params.Streams > 1, fmt.Sprintf(" × %d streams", params.Streams))),
		strings.Join(present(When(params.HTTP2, "HTTP/2"), When(params.TLS, "TLS")), " over "),
		When(params.Rate > 0, OfferedRate(params)+" req/s offered"),
		When(params.SLO != "", "SLO "+params.SLO),
		When(params.Pipeline > 1, fmt.Sprintf("pipelined ×%d", params.Pipeline)),
		When(params.NoKeepAlive, "no keep-alive"))
}

// OfferedRate is the fixed rate, or the two ends of a ramp.
func OfferedRate(params result.Params) string {
	return Count(params.Rate) + When(params.RampTo > 0, " to "+Count(params.RampTo))
}

func (b *Board) facts(doc *result.Document) []string {
	unverified := slices.ContainsFunc(b.Rows, func(r result.Row) bool { return r.Load != nil && r.Load.Unverified })
	hasGo := doc.Kind() == "run" || slices.ContainsFunc(b.Rows, func(r result.Row) bool { return doc.Subject(r.ID).RequestType != "" })
	return present(
		SharedSession(b.Rows),
		When(doc.Settings.MaxErrors != nil, "errors allowed: "+Count(100**cmp.Or(doc.Settings.MaxErrors, new(0.0)))+"%"),
		When(b.Routes > 0, Plural(b.Routes, "route")),
		When(b.Unit != "", "operation: "+b.Unit),
		When(b.Params.Procs > 0, fmt.Sprint("GOMAXPROCS ", b.Params.Procs)),
		When(doc.Settings.GOGC != 0 && hasGo, fmt.Sprint("GOGC ", doc.Settings.GOGC)),
		When(b.LiveHeapBytes > 0, "live heap "+Round(Bytes(float64(b.LiveHeapBytes)))),
		When(unverified, "unverified under load"+When(doc.Settings.Generator != "", " ("+doc.Settings.Generator+")")),
	)
}

// Changed lists the rows that were compared with the baseline.
func (b *Board) Changed() []result.Row {
	return slices.DeleteFunc(slices.Clone(b.Rows), func(row result.Row) bool { return row.Change == nil })
}
