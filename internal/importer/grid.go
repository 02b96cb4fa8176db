package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/importer/source"
)

// noCountColumn is the value of Options.CountColumn that reads no counts.
const noCountColumn = "none"

// grid holds the rows of a list, a listing or a sheet until it is plain which
// column, if any, holds their counts.
type grid struct {
	titles []string // nil without a header
	rows   []gridRow
}

type gridRow struct {
	entry
	cells []string
}

// maxColumns is how many are searched for counts.
const maxColumns = 100

func cellAt(cells []string, column int) string {
	if column < 0 || column >= len(cells) {
		return ""
	}
	return cells[column]
}

func (g *grid) add(e entry, cells []string) error {
	if len(g.rows) == MaxRoutes {
		return fmt.Errorf("line %d: there are more routes than the limit of %d; pick a part of the API", e.line, MaxRoutes)
	}
	g.rows = append(g.rows, gridRow{e, cells})
	return nil
}

// addGrid adds the rows with their counts.
func (f *file) addGrid(g *grid) error {
	if len(g.rows) == 0 {
		return nil
	}
	column, err := f.countColumn(g)
	if err != nil {
		return err
	}
	if column < 0 && f.all.options.Format == "" && g.holdsRequests() {
		return errAccessLog
	}
	for _, row := range g.rows {
		if column >= 0 || f.all.options.CountColumn == noCountColumn {
			row.count = cellAt(row.cells, column)
		}
		if row.path == missesLabel {
			err = f.addMisses(row.line, cmp.Or(row.count, "0"))
		} else {
			err = f.addTyped(row.entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// countColumn gives the column of counts, or -1.
func (f *file) countColumn(g *grid) (int, error) {
	named := f.all.options.CountColumn
	hasOwn := slices.ContainsFunc(g.rows, func(row gridRow) bool { return row.count != "" })
	if named == noCountColumn || named == "" && hasOwn {
		return -1, nil
	}
	numeric := g.numericColumns()
	// Among several files, the flag is not meant for one without numbers.
	if named != "" && (len(numeric) > 0 || hasOwn || g.titles != nil && g.columnNamed(named) >= 0) {
		return f.namedColumn(g, named, numeric)
	}
	if plain := exactColumn(g.titles, plainCountTitles); plain >= 0 {
		return plain, nil
	}
	numeric = slices.DeleteFunc(numeric, g.numbersRows)
	likely := slices.DeleteFunc(slices.Clone(numeric), func(column int) bool { return !g.mayCount(column) })
	switch {
	case len(likely) == 1:
		return likely[0], nil
	case len(likely) > 1:
		f.notes.Say("no counts are read, as several columns could hold them; pick one with --count-column: %s", g.describe(likely))
	case slices.ContainsFunc(g.titles, isCountTitle):
		f.noteBrokenCounts(g, slices.IndexFunc(g.titles, isCountTitle))
	case len(numeric) > 0:
		f.notes.Say("no column is clearly a count of requests; if one is, pick it with --count-column: %s", g.describe(numeric))
	}
	return -1, nil
}

// noteBrokenCounts names the first cell that keeps a column from being read.
func (f *file) noteBrokenCounts(g *grid, column int) {
	for _, row := range g.rows {
		if cell := cellAt(row.cells, column); !isWhole(cell) && !isBlank(cell) {
			f.notes.Say("no counts are read, as the column %s does not hold whole numbers: line %d has %s", g.describe([]int{column}), row.line, source.Quote(cell))
			return
		}
	}
}

func (f *file) namedColumn(g *grid, name string, numeric []int) (int, error) {
	column := g.columnNamed(name)
	if column < 0 {
		return 0, fmt.Errorf("--count-column %s names no column; these hold numbers: %s", source.Quote(name), g.describe(numeric))
	}
	f.all.countsPicked = true
	return column, nil
}

// columnNamed finds a title, or a number counted from 1.
func (g *grid) columnNamed(name string) int {
	if column := exactColumn(g.titles, []string{strings.ToLower(name)}); column >= 0 {
		return column
	}
	if number, err := strconv.Atoi(name); err == nil && 0 < number && number <= g.width() {
		return number - 1
	}
	return -1
}

func (g *grid) width() (width int) {
	for _, row := range g.rows {
		width = max(width, len(row.cells))
	}
	return min(width, maxColumns)
}

// describe names columns as --count-column takes them.
func (g *grid) describe(columns []int) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		if names[i] = strconv.Itoa(column + 1); cellAt(g.titles, column) != "" {
			names[i] = source.Quote(g.titles[column])
		}
	}
	return strings.Join(names, ", ")
}
