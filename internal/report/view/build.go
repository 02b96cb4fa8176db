// Package view decides what reports say about a result, and in what order. Build
// turns a document into blocks of plain text and numbers. The formats decide only
// how a block looks, so that they cannot disagree with one another.
package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"routebench/internal/result"
)

// Medium is where a report is read, which sets how much it holds.
type Medium int

// A Page has room for everything, and each of its cases is read without the others.
const (
	Terminal Medium = iota
	Markdown
	Page
)

// Options shape a report.
type Options struct {
	Medium  Medium
	Verbose bool   // every problem and every figure
	Number  string // tells its anchors from those of other reports on the page
}

type builder struct {
	Options
	doc     *result.Document
	summary Summary
	service bool // the document tests one
	said    map[string]bool
}

// Build makes the report of a document whose strings are already clean.
func Build(doc *result.Document, options Options) Report {
	summary, boards := Arrange(doc)
	b := &builder{Options: options, doc: doc, summary: summary, service: testsService(doc), said: map[string]bool{}}
	report := Report{Summary: summary, Anchor: b.anchor(), Title: title(doc), Answer: b.answer()}
	if !b.service {
		report.Subjects = len(subjects(doc))
	}
	add := func(name, link, heading string, blocks ...Block) {
		if blocks = join(blocks...); blocks != nil {
			report.Parts = append(report.Parts, Part{b.anchor() + "-" + name, link, heading, blocks})
		}
	}
	from := doc.Settings.From
	add("rankings", b.either("Figures", "Rankings"), "", b.cases(boards))
	add("revisions", "Revisions", "", b.revisions())
	add("heat", "All cases", "", b.onPage(b.heatMap(boards)))
	add("trends", "Trends", "", b.onPage(trends(boards)), growthSections(doc))
	if from != "" {
		add("behaviour", "Changes", "What changes from "+from, b.matrices(), b.userTable())
	}
	add("verdicts", "Verdicts", "", b.verdicts())
	add("problems", "Problems", "", b.problems())
	if from == "" {
		add("behaviour", "Behaviour", "", b.matrices())
		add("table", "Your table", "", b.userTable())
	}
	add("conditions", "How it was measured", When(b.Medium != Terminal, "How it was measured"), b.conditions())
	if b.Medium == Markdown && goesInPullRequest(doc) {
		return b.onOneScreen(report, boards)
	}
	return report
}

// either picks the words for the test of a service, or those for any other result.
func (b *builder) either(ofService, otherwise string) string {
	return When(b.service, ofService) + When(!b.service, otherwise)
}

func (b *builder) anchor() string { return b.doc.Kind() + b.Number }

func (b *builder) caseAnchor(index int) string { return fmt.Sprint(b.anchor(), "-case", index+1) }

func (b *builder) answer() []Block {
	s := b.summary
	origin := Dots(Machine(b.doc), When(!b.doc.Started.IsZero(), b.doc.Started.UTC().Format("2 Jan 2006")))
	about := b.onPage(SmallPrint{b.either(aboutService, About) + " Measured on " + origin})
	if b.service {
		return join(b.failures(s.Unranked), Text(s.Details), Caveats(s.Caveats), about, blocksOf(s.Callouts), b.sizings())
	}
	failed, open := "Failed in this case", len(s.Unranked) <= 6
	if b.doc.Kind() == "check" {
		failed = "Did not pass"
	}
	if !open {
		failed += ": " + strings.Join(concerned(s.Unranked), ", ")
	}
	return join(
		Text(s.Details),
		Caveats(s.Caveats),
		about,
		b.fold(failed, open, b.failures(s.Unranked)),
		blocksOf(s.Callouts),
		b.sizings(),
	)
}

func (b *builder) cases(boards []*Board) Block {
	section := func(board *Board) Section {
		return Section{Title: board.Title, Note: board.Description, Facts: board.Facts, Blocks: b.board(board)}
	}
	if b.Medium != Page {
		return blocksOf(mapped(boards, section))
	}
	var cases Cases
	main := mainBoard(boards)
	for i, board := range boards {
		c := Case{Section: section(board), Anchor: b.caseAnchor(i), Main: board == main, Charts: caseCharts(board)}
		c.Suite, _, _ = strings.Cut(b.either("load", board.Name), "/")
		c.Short = cmp.Or(strings.TrimLeft(strings.TrimPrefix(board.Title, c.Suite), "/ ·"), board.Title)
		cases = append(cases, c)
	}
	return cases
}

func (b *builder) board(board *Board) []Block {
	listed := board.Listed()
	return join(
		b.ranking(board),
		b.notes(board.Caveats, listed),
		b.fold(b.either("More details", "More about each subject"), false, b.notes(board.asides(), listed)),
		Text(board.Notes),
		b.code("Left out: "+Plural(len(board.LeftOut), "route")+" that not every subject serves", board.LeftOut),
		slices.Concat(b.failures(board.Unranked), b.notices(Warning, board.Errors(), listed), b.warnings(board.Rows, listed)),
		b.table(board.sustainedRates()),
		b.table(board.searchCurve()),
		b.table(board.timeSpent()),
		b.table(board.streams()),
		b.table(board.byRequest()),
		b.table(board.flows()),
		Text(board.aboutSessions()),
		b.table(board.overRamp()),
		b.table(board.changes(b.doc)),
		b.table(board.changesByRequest()),
	)
}

func (b *builder) ranking(board *Board) []Block {
	if len(board.Entries) == 0 {
		return nil
	} else if b.service {
		return b.serviceFigures(board)
	}
	ranking := *board
	ranking.Columns = where(board.Columns, func(c Column) bool { return !c.Detail || b.inFull() })
	legend := board.Marks()
	for _, column := range ranking.Columns {
		if column.Explain && b.Medium != Page { // which explains every column
			legend = append(legend, column.Head+": "+column.Title)
		}
	}
	legend = append(legend, RareWork(board.Case), When(b.Medium == Page, RankRule(b.doc)))
	return join(ranking, SmallPrint(b.unsaid(legend...)))
}

func (b *builder) revisions() (blocks []Block) {
	if b.doc.Kind() != "history" {
		return nil
	}
	for _, h := range Histories(b.doc) {
		unmeasured := unranked(h.Rows, func(row result.Row) bool { return row.Rankable() })
		listed := mapped(h.Rows, func(row result.Row) string { return row.ID })
		blocks = append(blocks, Section{Title: h.Title, Note: h.Description, Blocks: join(
			b.onPage(blocksOf(h.Plots())),
			b.table(h.table()),
			Text(b.unsaid(h.Notes...)),
			slices.Concat(b.failures(unmeasured), b.notes(notesOn(h.Rows), listed), b.warnings(h.Rows, nil)),
		)})
	}
	return join(blocks, Caveats(Skipped(b.doc)))
}

func (b *builder) inFull() bool { return b.Verbose || b.Medium == Page }

// some is how many items of a list to show.
func (b *builder) some(count, limit int) int {
	if b.inFull() {
		return count
	}
	return min(count, limit)
}

// once returns a text the first time that it is asked for, and "" after that. A page repeats itself.
func (b *builder) once(text string) string {
	repeats := b.said[text] && b.Medium != Page
	b.said[text] = true
	return When(!repeats, text)
}

func (b *builder) unsaid(lines ...string) []string { return present(mapped(lines, b.once)...) }

func (b *builder) onPage(blocks ...Block) []Block {
	if b.Medium != Page {
		return nil
	}
	return join(blocks...)
}

// fold leaves the blocks as they are where nothing can be folded.
func (b *builder) fold(title string, open bool, blocks ...Block) []Block {
	if blocks = join(blocks...); blocks == nil || b.Medium != Page {
		return blocks
	}
	return []Block{Fold{title, open, blocks}}
}

func (b *builder) code(title string, lines []string) []Block {
	if len(lines) == 0 {
		return nil
	}
	shown := b.some(len(lines), 5)
	more := When(shown < len(lines), fmt.Sprintf("and %d more, in result.json and report.html", len(lines)-shown))
	return []Block{Code{title, lines[:shown], more}}
}

func (b *builder) table(table Table) []Block {
	if table = table.withoutEmptyColumns(); len(table.Heads) == 0 {
		return nil
	}
	if table.Detail && !b.inFull() {
		return join(SmallPrint(b.unsaid(table.Title + ": see the page, or add -v.")))
	}
	table.Note = b.once(table.Note)
	return []Block{table}
}
