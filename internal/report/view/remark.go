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

// merge adds subjects to an equal remark, or else the remark to the list.
func merge(remarks []Remark, remark Remark, ids ...string) []Remark {
	at := slices.IndexFunc(remarks, func(r Remark) bool { return r.Label == remark.Label && r.Text == remark.Text })
	if at < 0 {
		at, remarks = len(remarks), append(remarks, remark)
	}
	remarks[at].IDs = distinct(append(remarks[at].IDs, ids...))
	return remarks
}

// remarksOn merges what there is to say about each row.
func remarksOn(rows []result.Row, label string, texts func(result.Row) []string) (remarks []Remark) {
	for _, row := range rows {
		for _, text := range texts(row) {
			remarks = merge(remarks, Remark{Label: label, Text: text}, row.ID)
		}
	}
	return remarks
}

// concerned lists the subjects of all the remarks.
func concerned(remarks []Remark) []string {
	return slices.Concat(mapped(remarks, func(r Remark) []string { return r.IDs })...)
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

// capitalised gives a phrase a capital and a full stop.
func capitalised(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(phrase[size:], ".") + "."
}

// unranked gives the status and the reason of each row that fails a test.
func unranked(rows []result.Row, passes func(result.Row) bool) (remarks []Remark) {
	for _, row := range rows {
		if !passes(row) {
			remarks = merge(remarks, whyUnranked(row), row.ID)
		}
	}
	return remarks
}

func whyUnranked(row result.Row) Remark {
	label := cmp.Or(When(row.Status != result.OK, string(row.Status)), row.Disqualification(), When(isOwnRow(row), string(result.Unmeasured)), "unranked")
	return Remark{Label: label, Text: unrankedReason(row)}
}

var disqualifications = map[string]string{
	result.Serialized: "served too few requests at once to be compared",
	result.CachesURLs: "remembers the timed URLs, which flatters the figures",
	result.Starved:    "left connections unserved, which flatters the figures",
}

func unrankedReason(row result.Row) string {
	if row.Reason == "" && len(row.Problems) > 0 {
		first, _, _ := strings.Cut(cmp.Or(row.Problems[0].Cause, row.Problems[0].Got), "\n")
		return first
	}
	unsent := cmp.Or(loadOf(row).Measured, &result.Accounting{}).Unsent
	tail := When(row.Metrics[result.LatencyP99].Over, "has no finite p99, since over 1% of the requests got no correct response"+
		When(unsent > 0, "; "+Count(unsent)+" fell due and could not be sent"))
	return cmp.Or(row.Reason, disqualifications[row.Disqualification()], tail, When(isOwnRow(row), "gave no valid figure"), "has no figure to rank")
}

// Errors says what became of the requests that got no right answer in time.
func Errors(row result.Row) string {
	requests := loadOf(row).Requests
	counted := func(count int64, fate string) string { return When(count > 0, Count(count)+" "+fate) }
	parts := present(
		counted(requests.TimedOut, "timed out"),
		counted(requests.ConnectionError, "met a connection error"),
		counted(requests.WrongStatus, "got a wrong status"+wrongStatuses(loadOf(row))),
		counted(requests.WrongBody, "got a wrong body"),
	)
	return When(parts != nil, "of "+Count(requests.Sent)+" requests, "+List(parts))
}

func wrongStatuses(load *result.Load) string {
	name := func(status int) string { return cmp.Or(When(status == 0, "not HTTP"), fmt.Sprint(status)) }
	statuses := mapped(slices.Sorted(maps.Keys(load.WrongStatuses)), name)
	return When(statuses != nil, " ("+Few(statuses, 4)+")")
}

// Errors lists the subjects whose requests timed out or went wrong.
func (b *Board) Errors() []Remark {
	failing := where(b.Rows, func(row result.Row) bool { return Errors(row) != "" })
	return remarksOn(failing, "errors", func(row result.Row) []string {
		return []string{strings.Join(append([]string{Errors(row)}, requestErrors(row)...), "; ")}
	})
}

// asides are the facts about subjects that fit no column.
func (b *Board) asides() []Remark {
	differ := len(sessions(b.Rows)) > 1
	return slices.Concat(
		remarksOn(b.Rows, "url", func(row result.Row) []string { return present(row.URL) }),
		remarksOn(b.Rows, "protocol", func(row result.Row) []string { return present(When(differ, session(row))) }),
		remarksOn(b.Rows, "generators", generatorLoads),
		remarksOn(b.Rows, "goroutines", goroutines),
		remarksOn(where(b.Rows, func(result.Row) bool { return !b.service }), "extra headers", extraHeaders),
	)
}

func notesOn(rows []result.Row) []Remark {
	return remarksOn(rows, "note", func(row result.Row) []string { return row.Notes })
}

// session says what was really spoken to a row's server, or is "" where that is not known.
func session(row result.Row) string {
	s := cmp.Or(loadOf(row).Session, &result.Session{})
	return strings.Join(present(s.Protocol, s.TLSVersion, s.Cipher, s.KeyExchange, When(s.UnixSocket, "Unix socket")), ", ")
}

func sessions(rows []result.Row) []string { return distinct(present(mapped(rows, session)...)) }

// sharedSession is the one that all rows have. Only running servers can differ in theirs.
func sharedSession(rows []result.Row) string {
	if len(sessions(rows)) > 1 {
		return "protocols differ"
	}
	return strings.Join(sessions(rows), "")
}

func goroutines(row result.Row) []string {
	count := loadOf(row).Goroutines
	if count == nil {
		return nil
	}
	return []string{fmt.Sprintf("%d served %s with keep-alive, %d without",
		count.KeepAlive, Plural(count.Requests, "request"), count.NoKeepAlive)}
}

func extraHeaders(row result.Row) []string {
	var extra []string
	for _, header := range loadOf(row).Headers {
		name, _, _ := strings.Cut(header, ":")
		isDue := row.Case == scenario.Service.Name && strings.EqualFold(name, scenario.RequestIDHeader)
		if !isDue && !slices.Contains([]string{"content-type", "content-length", "date"}, strings.ToLower(name)) {
			extra = append(extra, name)
		}
	}
	slices.Sort(extra)
	return present(strings.Join(extra, ", "))
}

// limiter names what makes a throughput a lower bound.
func (b *Board) limiter() string {
	return When(b.Database != "", "database or the ") + "load generator"
}

// Marks explains the marks beside the board's names and lead figures.
func (b *Board) Marks() []string {
	types := distinct(present(mapped(b.Entries, func(e Entry) string { return When(e.Mark() == "†", e.Floor.RequestType) })...))
	return present(
		When(types != nil, "† does not use Go's net/http, but the requests of "+strings.Join(types, " or ")),
		When(slices.ContainsFunc(b.Entries, func(e Entry) bool { return e.Mark() == "‡" }), "‡ is a lookup: it gets only a method and a path, where a Go router serves a whole request"),
		When(slices.ContainsFunc(b.Entries, func(e Entry) bool { return e.AtLeast() }), "≥ means at least: the "+b.limiter()+" was at its limit"),
		b.rankOrderNotice(),
	)
}

// RareWork states what is too rare for run to see, or is "" where the cases of a result do not say.
func RareWork(cases ...result.Case) string {
	if len(cases) == 0 || cases[0].ProcessMS == 0 {
		return ""
	}
	return "Each process was timed for " + Round(Millis(cases[0].ProcessMS)) +
		", so work that a router does less often can be missed; raise -d to catch it."
}

// Overhead states routebench's own cost for each request type. It is empty where none was measured.
func (b *Board) Overhead() Facts {
	var floors []string
	for _, floor := range b.Floors {
		if metric, measured := floor.Metrics[b.Lead.Key]; measured {
			floors = append(floors, cmp.Or(When(floor.Runtime != "", floor.Runtime+":"), floor.RequestType)+" "+b.Lead.Format(metric.Value))
		}
	}
	return knownFacts(Fact{"These times include routebench's own overhead", strings.Join(floors, ", ")})
}
