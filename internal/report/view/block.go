package view

import (
	"reflect"
	"slices"
	"strings"
)

// Report is all that is said about one document, in the order of saying it.
type Report struct {
	Summary
	Anchor, Title string
	Subjects      int     // that it compares; 0 in the test of a service
	Answer        []Block // what follows the headline
	Parts         []Part
}

// Part is a chapter of a report.
type Part struct {
	Anchor  string
	Link    string // its name on a page
	Heading string // for every format, where the sections' own titles are not enough
	Blocks  []Block
}

// Block is one of the types in this file, or a Callout, Notices, Board, Matrix or Cause.
// Only a page is given Cases, Subjects, Charts, a HeatMap or a Plot, and a terminal is given no Fold.
type Block any

// Section is a run of blocks under a title.
type Section struct {
	Title, Note string
	Facts       []string
	Subject     string // if it is about one
	Blocks      []Block
}

// Subtitle is the note and the facts on one line.
func (s Section) Subtitle() string {
	if len(s.Facts) == 0 {
		return s.Note
	}
	return Dots(strings.TrimSuffix(s.Note, "."), Dots(s.Facts...))
}

// Cases are sections of which a page shows one at a time.
type Cases []Case

// Case is the section of one ranking.
type Case struct {
	Section
	Anchor       string
	Suite, Short string // its title in two parts
	Main         bool   // shown first
	Charts       Charts
}

// Suites groups the cases for a picker.
func (c Cases) Suites() [][]Case { return groupBy(c, func(c Case) string { return c.Suite }) }

// Text is a paragraph, sentence by sentence.
type Text []string

// SmallPrint is lines that explain what is above them.
type SmallPrint []string

// Caveats are lines that qualify what is above them.
type Caveats []string

// Facts is a list of names with their values.
type Facts []Fact

// Fact is a name and its value.
type Fact struct{ Name, Value string }

func knownFacts(facts ...Fact) Facts { return where(facts, func(f Fact) bool { return f.Value != "" }) }

// Code is lines to be shown as they are, such as routes.
type Code struct {
	Title string
	Lines []string
	More  string // what was left out
}

// Fold holds blocks that a reader can open and close.
type Fold struct {
	Title  string
	Open   bool
	Blocks []Block
}

// Table is rows of plain text.
type Table struct {
	Title, Note string
	Heads       []Head
	Rows        [][]string
	Detail      bool // folded, or left out where space is short
	Sortable    bool // its cells can be sorted as text
	Stacks      bool // its cells speak for themselves, so on a phone a row may wrap
}

// Head names a table's column.
type Head struct{ Text, Holds string }

// What a column holds.
const (
	HoldsFigures  = "figures"
	HoldsWords    = "words"
	HoldsSubjects = "subjects"
	HoldsVerdicts = "verdicts" // each starts with a status, or with a gate's outcome
	HoldsProse    = "prose"    // only in the last column
)

// head adds columns.
func (t *Table) head(holds string, texts ...string) {
	for _, text := range texts {
		t.Heads = append(t.Heads, Head{text, holds})
	}
}

func (t *Table) row(cells ...string) { t.Rows = append(t.Rows, cells) }

// BySubject reports whether each row starts with a subject's name.
func (t Table) BySubject() bool { return t.Heads[0].Holds == HoldsSubjects }

// HasProse reports whether each row ends in sentences.
func (t Table) HasProse() bool { return t.Heads[len(t.Heads)-1].Holds == HoldsProse }

// Column gives the cells under one head.
func (t Table) Column(at int) []string {
	return mapped(t.Rows, func(row []string) string { return row[at] })
}

func (t Table) withoutEmptyColumns() Table {
	for at := range slices.Backward(t.Heads) {
		if present(t.Column(at)...) == nil {
			t.Heads = slices.Delete(t.Heads, at, at+1)
			t.Rows = mapped(t.Rows, func(row []string) []string { return slices.Delete(row, at, at+1) })
		}
	}
	return t
}

// join makes one list of blocks and lists of blocks, and drops those without lines.
func join(items ...Block) (blocks []Block) {
	for _, item := range items {
		if list, isList := item.([]Block); isList {
			blocks = append(blocks, list...)
		} else if value := reflect.ValueOf(item); value.Kind() != reflect.Slice || value.Len() > 0 {
			blocks = append(blocks, item)
		}
	}
	return blocks
}

func blocksOf[T any](items []T) []Block { return mapped(items, func(item T) Block { return item }) }
