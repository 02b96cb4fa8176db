package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"routebench/internal/result"
	"routebench/internal/workload/scenario"
)

// Remark is something said once about all the subjects that it concerns.
type Remark struct {
	IDs   []string
	Label string // a status or a warning's code
	Text  string
}

// merge adds a subject to an equal remark, or else the remark to the list.
func merge(remarks []Remark, remark Remark, id string) []Remark {
	at := slices.IndexFunc(remarks, func(r Remark) bool { return r.Label == remark.Label && r.Text == remark.Text })
	if at < 0 {
		at, remarks = len(remarks), append(remarks, remark)
	}
	if !slices.Contains(remarks[at].IDs, id) {
		remarks[at].IDs = append(remarks[at].IDs, id)
	}
	return remarks
}

// Who names the subjects of a remark, or says "all" if they are those of the table above it.
func (r Remark) Who(listed []string) string {
	if len(listed) > 2 && slices.Equal(slices.Sorted(slices.Values(r.IDs)), slices.Sorted(slices.Values(listed))) {
		return "all"
	}
	return strings.Join(r.IDs, ", ")
}

// Sentence is the whole remark on one line.
func (r Remark) Sentence(listed []string) string {
	return r.Label + " (" + r.Who(listed) + "): " + r.Text
}

// Reason names the subjects and their status, and says why where there is a Text.
func (r Remark) Reason() string {
	return strings.Join(r.IDs, ", ") + " (" + r.Label + ")" + When(r.Text != "", ": "+r.Text)
}

// Sentence gives a phrase a capital and a full stop.
func Sentence(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(phrase[size:], ".") + "."
}

func unrankedLabel(row result.Row) string {
	if row.Status != result.OK {
		return string(row.Status)
	}
	return cmp.Or(row.Disqualification(), "unranked")
}

func unrankedReason(row result.Row) string {
	switch {
	case row.Reason != "":
		return row.Reason
	case len(row.Problems) > 0:
		first, _, _ := strings.Cut(cmp.Or(row.Problems[0].Cause, row.Problems[0].Got), "\n")
		return first
	case row.Warned(result.Serialized):
		return "served too few requests at once to be compared"
	case row.Warned(result.CachesURLs):
		return "remembers the timed URLs, which flatters the figures"
	case row.Warned(result.Starved):
		return "left connections unserved, which flatters the figures"
	}
	return "has no figure to rank"
}

// Errors says what became of the requests that got no right answer in time.
func Errors(row result.Row) string {
	if row.Load == nil {
		return ""
	}
	requests := row.Load.Requests
	var parts []string
	for _, kind := range []struct {
		count int64
		text  string
	}{
		{requests.TimedOut, "timed out"},
		{requests.ConnectionError, "met a connection error"},
		{requests.WrongStatus, "got a wrong status" + wrongStatuses(row.Load)},
		{requests.WrongBody, "got a wrong body"},
	} {
		if kind.count > 0 {
			parts = append(parts, Count(float64(kind.count))+" "+kind.text)
		}
	}
	return When(len(parts) > 0, "of "+Count(float64(requests.Sent))+" requests, "+List(parts))
}

func wrongStatuses(load *result.Load) string {
	var statuses []string
	for _, status := range slices.Sorted(maps.Keys(load.WrongStatuses)) {
		statuses = append(statuses, cmp.Or(When(status == 0, "not HTTP"), fmt.Sprint(status)))
	}
	return When(statuses != nil, " ("+Few(statuses, 4)+")")
}

// Errors lists the subjects whose requests timed out or went wrong.
func (b *Board) Errors() []Remark {
	var remarks []Remark
	for _, row := range b.Rows {
		if text := Errors(row); text != "" {
			remarks = merge(remarks, Remark{Label: "errors", Text: strings.Join(append([]string{text}, requestErrors(row)...), "; ")}, row.ID)
		}
	}
	return remarks
}

// Asides are the facts about subjects that fit no column.
func (b *Board) Asides() []Remark {
	var remarks []Remark
	for _, aside := range []struct {
		label string
		texts func(result.Row) []string
	}{
		{"url", func(row result.Row) []string { return present(row.URL) }},
		{"protocol", func(row result.Row) []string { return present(When(len(sessions(b.Rows)) > 1, Session(row))) }},
		{"generators", generatorLoads},
		{"goroutines", goroutines},
		{"extra headers", extraHeaders},
	} {
		for _, row := range b.Rows {
			for _, text := range aside.texts(row) {
				remarks = merge(remarks, Remark{Label: aside.label, Text: text}, row.ID)
			}
		}
	}
	return remarks
}

// Caveats are the rows' notes, which qualify their figures and so are never folded away.
func (b *Board) Caveats() (remarks []Remark) {
	for _, row := range b.Rows {
		for _, text := range row.Notes {
			remarks = merge(remarks, Remark{Label: "note", Text: text}, row.ID)
		}
	}
	if b.caveatsSaid {
		return nil
	}
	return remarks
}

func goroutines(row result.Row) []string {
	if row.Load == nil || row.Load.Goroutines == nil {
		return nil
	}
	count := row.Load.Goroutines
	return []string{fmt.Sprintf("%d served %s with keep-alive, %d without",
		count.KeepAlive, Plural(count.Requests, "request"), count.NoKeepAlive)}
}

func extraHeaders(row result.Row) []string {
	if row.Load == nil {
		return nil
	}
	var extra []string
	for _, header := range row.Load.Headers {
		name, _, _ := strings.Cut(header, ":")
		isDue := row.Case == scenario.Service.Name && strings.EqualFold(name, scenario.RequestIDHeader)
		if !isDue && !slices.Contains([]string{"content-type", "content-length", "date"}, strings.ToLower(name)) {
			extra = append(extra, name)
		}
	}
	if extra == nil {
		return nil
	}
	slices.Sort(extra)
	return []string{strings.Join(extra, ", ")}
}

// Marks explains the marks beside the board's names and lead figures.
func (b *Board) Marks() []string {
	var legend, types []string
	for _, entry := range b.Entries {
		if entry.RequestType != "" && !slices.Contains(types, entry.RequestType) {
			types = append(types, entry.RequestType)
		}
	}
	if types != nil {
		legend = append(legend, ForeignMark+" does not use Go's net/http, but the requests of "+strings.Join(types, " or "))
	}
	if slices.ContainsFunc(b.Entries, func(e Entry) bool { return e.AtLeast() }) {
		legend = append(legend, "≥ means at least: the load generator was at its limit")
	}
	if notice := b.RankOrderNotice(); notice != "" {
		legend = append(legend, notice)
	}
	return legend
}

// Legend explains the marks, and the columns whose heads do not speak for themselves.
func (b *Board) Legend() []string {
	legend := b.Marks()
	for _, column := range b.Columns {
		if column.Explain {
			legend = append(legend, column.Head+": "+column.Title)
		}
	}
	if limit := RareWork(b.Case); limit != "" {
		legend = append(legend, limit)
	}
	return legend
}

// RareWork states what is too rare for run to see, or is "" where the cases of a result do not say.
func RareWork(cases ...result.Case) string {
	if len(cases) == 0 || cases[0].ProcessMS == 0 {
		return ""
	}
	return "Each process was timed for " + Round(Millis(cases[0].ProcessMS)) +
		", so work that a router does less often can be missed; raise -d to catch it."
}

// FloorLabel introduces the floors.
const FloorLabel = "These times include routebench's own overhead: "

// Floor states the harness's own cost, or is "" where none was measured.
func (b *Board) Floor() string {
	floors := b.FloorFigures()
	return When(floors != nil, FloorLabel+strings.Join(floors, ", "))
}

// FloorFigures gives the harness's own cost for each request type.
func (b *Board) FloorFigures() []string {
	var floors []string
	for _, floor := range b.Floors {
		if metric, measured := floor.Metrics[b.Lead.Key]; measured {
			floors = append(floors, floor.RequestType+" "+b.Lead.Format(metric.Value))
		}
	}
	return floors
}
