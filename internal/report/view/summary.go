package view

import (
	"slices"

	"routebench/internal/result"
)

// About tells one who has never run routebench what they are reading.
const About = "routebench checks that HTTP routers and servers answer correctly, and measures how fast they are. Each one under test is called a subject."

const partialNotice = "Partial result: the command did not finish, so some measurements may be missing."

// Summary is the answer, which every format gives first.
type Summary struct {
	Case     string // the one that the headline speaks of
	Headline string
	Tone     result.Outcome // of a headline that is a judgement
	Details  []string
	Caveats  []string // what qualifies the answer; never folded away
	Callouts []Callout
	Unranked []Remark // who failed, in that case

	explained []string // the subjects whose faults it gives the reason for
}

// Callout is a titled list that a report sets apart.
type Callout struct {
	Outcome result.Outcome // its tone
	Title   string
	Lines   []string
}

func filled(callouts ...Callout) []Callout {
	return where(callouts, func(c Callout) bool { return len(c.Lines) > 0 })
}

// explains reports whether the summary says what is wrong with a subject.
func (s Summary) explains(id string) bool { return slices.Contains(s.explained, id) }

// crossesKinds reports whether lookups were timed beside routers that serve whole requests.
func (b *Board) crossesKinds() bool {
	return len(distinct(mapped(b.Entries, func(e Entry) bool { return e.Floor.RequestType == result.PathOnly }))) > 1
}

// Arrange gives a document's answer, and its rankings without what the answer has said.
func Arrange(doc *result.Document) (summary Summary, boards []*Board) {
	switch {
	case doc.Kind() == "history":
		summary = historySummary(doc)
		summary.Callouts = historyCallouts(doc)
	case doc.Settings.RandomTables > 0:
		summary = randomSearchSummary(doc)
	case doc.Settings.From != "":
		summary = migrationSummary(doc)
	case doc.Kind() == "check":
		summary = checkSummary(doc).withAdvice(doc)
	default:
		boards = mapped(doc.Groups(), func(group result.Group) *Board { return newBoard(doc, group) })
		summary = rankingSummary(boards).withGrowth(doc).withAdvice(doc).withChange(doc, boards).withLimits(doc)
		summary.moveFromBoard(mainBoard(boards))
		headlined := where(boards, func(b *Board) bool { return summary.Case == "" || summary.Case == b.Title })
		summary.Headline += When(slices.ContainsFunc(headlined, (*Board).crossesKinds), "; lookups (‡) do less work than the Go routers beside them")
		summary.Headline += When(slices.ContainsFunc(doc.Results, func(row result.Row) bool { return row.Disturbed() }), "; "+result.MachineDisturbed)
	}
	if unbuilt := doc.StoppedByBuilds(); unbuilt != nil && doc.Kind() != "history" {
		summary = unbuiltSummary(unbuilt, doc.Settings.From)
	}
	summary.Caveats = slices.Concat(present(When(doc.Partial, partialNotice)), summary.Caveats, tableVerdict(doc.Table))
	return summary, boards
}

// moveFromBoard moves into the summary what the main board would say again.
func (s *Summary) moveFromBoard(main *Board) {
	if main == nil {
		return
	}
	s.explained = append(s.explained, concerned(s.Unranked)...)
	var left []Remark
	for _, remark := range main.Unranked {
		for _, id := range remark.IDs {
			left = merge(left, Remark{Label: remark.Label, Text: When(!s.explains(id), remark.Text)}, id)
		}
	}
	main.Unranked = left
	// Of a user's own service, the notes say what was and was not checked.
	if isOwn(main.Name, main.Params) {
		for _, remark := range main.Caveats {
			s.Caveats = append(s.Caveats, When(len(remark.IDs) < len(main.Rows), List(remark.IDs)+": ")+capitalised(remark.Text))
		}
		main.Caveats = nil
	}
}

// mainBoard picks the case that best stands for a document: a whole table
// before a single route. It returns nil if there is none.
func mainBoard(boards []*Board) *Board {
	if len(boards) == 0 {
		return nil
	}
	boards = preferring(boards, func(b *Board) bool { return len(b.Entries) > 0 })
	boards = preferring(boards, func(b *Board) bool { return len(b.Ranked()) > 0 })
	return preferring(boards, (*Board).sweepsTable)[0]
}

// sweepsTable reports whether the case requests every route of its table.
func (b *Board) sweepsTable() bool {
	return slices.ContainsFunc(b.Columns, func(c Column) bool { return c.Key == result.NsPerSweep })
}

// Line is the headline as a sentence, with its case.
func (s Summary) Line() string { return s.Headline + When(s.Case != "", " ("+s.Case+")") + "." }
