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
	Caveats  []Remark // the rows' notes, which qualify their figures and so are never folded away
	Scale    Scale    // of the lead figure
	Ratios   bool     // they are shown

	noun, baseline string
	service        bool // its document tests one
}

// IntervalHead names the column of the lead figure's interval.
const IntervalHead = "95%"

// Figures gives the ranking in plain text, from the column after the names.
func (b *Board) Figures() (table Table) {
	table.head(HoldsFigures, b.Lead.Head, IntervalHead, "ratio")
	table.head(HoldsFigures, mapped(b.Columns, func(c Column) string { return c.Head })...)
	for _, entry := range b.Entries {
		lead := []string{entry.Lead.Text, Spread(entry.Lead.Metric), When(b.Ratios, entry.Versus())}
		table.row(append(lead, mapped(b.Columns, func(c Column) string { return c.Cell(entry.Row).Text })...)...)
	}
	return table.withoutEmptyColumns()
}

// Entry is one subject's line in a board.
type Entry struct {
	result.Row
	Place    string // "1", "2=" in a tie, "–" without a rank
	Lead     Cell
	Leads    bool         // it is first, or tied for first
	Multiple float64      // how many times worse than the best; 0 without a rank
	Floor    result.Floor // names its harness, in process
}

// Mark follows the name of a router that does not serve net/http's requests.
func (e Entry) Mark() string {
	switch e.Floor.RequestType {
	case "", "net/http":
		return ""
	case result.PathOnly:
		return "‡"
	}
	return "†"
}

// Flagged reports whether a warning or an error qualifies the entry's figures.
func (e Entry) Flagged() bool { return len(e.Warnings) > 0 || Errors(e.Row) != "" }

// Versus is the ratio to the best, as text.
func (e Entry) Versus() string { return When(e.Multiple > 0, Times(e.Multiple)) }

func isRanked(row result.Row) bool { return row.Rankable() && row.Rank > 0 }

// loadOf is empty for a row that was not put under load.
func loadOf(row result.Row) *result.Load { return cmp.Or(row.Load, &result.Load{}) }

func newBoard(doc *result.Document, group result.Group) *Board {
	b := &Board{Group: group, Title: CaseTitle(group.Case), Caveats: notesOn(group.Rows), noun: noun(doc), baseline: doc.Settings.Baseline, service: testsService(doc)}
	b.Facts, b.Unranked = b.facts(doc), unranked(group.Rows, func(row result.Row) bool { return isRanked(row) || b.service && lacksOnlyRequests(row) })
	b.Lead = b.Column(group.RankedBy)
	leading := true
	for _, row := range where(group.Rows, func(row result.Row) bool { return len(row.Metrics) > 0 }) {
		entry := Entry{Row: row, Place: "–", Lead: b.Lead.Cell(row)}
		if isRanked(row) {
			sharing := where(group.Rows, func(other result.Row) bool { return other.Rank == row.Rank })
			entry.Place = strconv.Itoa(row.Rank) + When(len(sharing) > 1, "=")
		} else {
			entry.Rank = 0
		}
		// In a result of the first release, a noisy row far down may have rank 1 too, and the best figure may lack it.
		leading = leading && entry.Rank == 1
		entry.Leads = leading
		if doc.Kind() == "run" {
			entry.Floor = doc.Subject(row.ID).Floor()
		}
		b.Entries = append(b.Entries, entry)
	}
	for _, column := range columns {
		if column.Key != b.Lead.Key && slices.ContainsFunc(b.Entries, func(e Entry) bool { return column.Cell(e.Row).Text != "" }) {
			b.Columns = append(b.Columns, b.Column(column.Key))
		}
	}
	b.showPairedIntervals()
	b.compare()
	b.Ratios = doc.Kind() != "load" && len(b.Entries) > 1
	return b
}

// compare sets the ratios and the scale.
func (b *Board) compare() {
	var values []float64
	var best float64
	for i, entry := range b.Entries {
		if value := entry.Lead.Value; entry.Rank > 0 && value > 0 {
			best = cmp.Or(best, value)
			b.Entries[i].Multiple = max(value/best, best/value)
			// One wild interval must not squeeze every bar.
			values = append(values, value, min(entry.Lead.High, value*1.25))
		}
	}
	b.Scale = NewScale(values)
}

// measuredRows are the entries' rows, with the baseline first.
func (b *Board) measuredRows() []result.Row {
	return baselineFirst(mapped(b.Entries, func(e Entry) result.Row { return e.Row }), b.baseline)
}

// Listed names the subjects in the board's table.
func (b *Board) Listed() []string { return idsOf(b.Entries) }

func idsOf(entries []Entry) []string { return mapped(entries, func(e Entry) string { return e.ID }) }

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
		if floor.Same(entry.Floor) {
			return floor.Metrics[b.Lead.Key].Value
		}
	}
	return 0
}

// CaseTitle is Title, with the table that a scenario serves.
func CaseTitle(c result.Case) string { return Title(Dots(c.Name, c.Table), c.Params) }

func caseOf(doc *result.Document, row result.Row) string { return CaseTitle(doc.CaseOf(row)) }

// Title names a case with the conditions that tell it from others of its name.
func Title(name string, params result.Params) string {
	name, delay := When(!isOwn(name, params), name), ""
	if params.DelayMS != nil {
		delay = Count(*params.DelayMS) + " ms"
	}
	return Dots(name, delay,
		When(params.Connections > 0, Plural(params.Connections, "connection")+When(params.Streams > 1, fmt.Sprintf(" × %d streams", params.Streams))),
		When(params.Users > 1, Plural(params.Users, "user")),
		strings.Join(present(When(params.HTTP2, "HTTP/2"), When(params.TLS, "TLS")), " over "),
		When(params.Rate > 0, offeredRate(params)+" req/s offered"),
		When(params.SLO != "", "SLO "+params.SLO),
		When(params.Pipeline > 1, fmt.Sprintf("pipelined ×%d", params.Pipeline)),
		When(params.NoKeepAlive, "no keep-alive"))
}

// offeredRate is the fixed rate, or the two ends of a ramp.
func offeredRate(params result.Params) string {
	return Count(params.Rate) + When(params.RampTo > 0, " to "+Count(params.RampTo))
}

func (b *Board) facts(doc *result.Document) []string {
	unverified := slices.ContainsFunc(b.Rows, func(r result.Row) bool { return loadOf(r).Unverified })
	hasGo := slices.ContainsFunc(b.Rows, func(r result.Row) bool {
		s := doc.Subject(r.ID)
		return !s.IsLookup() && (doc.Kind() == "run" || s.RequestType != "")
	})
	return present(
		sharedSession(b.Rows),
		b.Database,
		When(doc.Settings.MaxErrors != nil, "errors allowed: "+Count(100**cmp.Or(doc.Settings.MaxErrors, new(0.0)))+"%"),
		When(b.Routes > 0, Plural(b.Routes, "route")),
		When(b.Unit != "", "operation: "+b.Unit),
		When(b.Params.Procs > 0 && hasGo, fmt.Sprint("GOMAXPROCS ", b.Params.Procs)),
		When(doc.Settings.GOGC != 0 && hasGo, fmt.Sprint("GOGC ", doc.Settings.GOGC)),
		When(b.LiveHeapBytes > 0, "live heap "+Round(Bytes(float64(b.LiveHeapBytes)))),
		When(unverified, "unverified under load"+When(doc.Settings.Generator != "", " ("+doc.Settings.Generator+")")),
	)
}
