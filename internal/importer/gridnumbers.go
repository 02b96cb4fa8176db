package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file tells a column of counts from other numbers.

var (
	plainCountTitles = []string{"count", "requests", "request count", "hits"}
	// A title of counts has a countWord, and no word that says that it counts something else.
	countWord    = regexp.MustCompile(`count|req|hit|call|total|value|sum|volume|traffic|invocation|view|occurrence|frequency|^n$`)
	countTitle   = regexp.MustCompile(`^(?:count|requests?|reqs?|hits?|calls?|total|value(?: #\w)?|sum|volume|traffic|invocations|(?:page)?views|occurrences|frequency|^n$|number|num|no|of|http|api|all|increase|last|per|daily|monthly|days?|hours?|week|month|\d[dhw]|[^a-z%])+$`)
	otherFigure  = regexp.MustCompile(`(?i)latency|duration|time|\bms\b|bytes|size|status|error|\bp\d\d`)
	httpStatuses = regexp.MustCompile(`^(?:101|20[0-46]|30[1-478]|40[0-9]|41[0-5]|42[29]|499|50[0-4])$`)
	unitWord     = regexp.MustCompile(`^[a-zµ%]+$`)
)

func isCountTitle(title string) bool {
	title = strings.ToLower(title)
	return countWord.MatchString(title) && countTitle.MatchString(title)
}

func (g *grid) all(column int, fits func(cell string) bool) bool {
	return !slices.ContainsFunc(g.rows, func(row gridRow) bool { return !fits(cellAt(row.cells, column)) })
}

// numericColumns gives those of whole numbers. Under a title, some cells may be blank.
func (g *grid) numericColumns() (columns []int) {
	for column := range g.width() {
		isNumber := func(cell string) bool { return isWhole(cell) || g.titles != nil && isBlank(cell) }
		if g.all(column, isNumber) && !g.all(column, isBlank) {
			columns = append(columns, column)
		}
	}
	return columns
}

// numbersRows reports whether a column is the first, and rises like 1, 2, 4, 5.
func (g *grid) numbersRows(column int) bool {
	if column > 0 || len(g.rows) < 3 || isCountTitle(cellAt(g.titles, column)) {
		return false
	}
	var numbers []int
	for _, row := range g.rows {
		number, _ := strconv.Atoi(cellAt(row.cells, column))
		if len(numbers) > 0 && number <= numbers[len(numbers)-1] {
			return false
		}
		numbers = append(numbers, number)
	}
	return numbers[len(numbers)-1]-numbers[0] <= len(numbers)
}

// mayCount judges a column of whole numbers by its title, or else by its cells.
func (g *grid) mayCount(column int) bool {
	if g.titles != nil {
		return isCountTitle(cellAt(g.titles, column))
	}
	first := g.rows[0].cells
	isConstant := len(g.rows) > 1 && g.all(column, func(cell string) bool { return cell == first[column] })
	isOneTwo := column == 0 && len(g.rows) == 2 && first[0] == "1" && g.rows[1].cells[0] == "2"
	unit := cellAt(first, column+1) // as in "12 ms"
	hasUnit := unitWord.MatchString(unit) && !isCountTitle(unit) && !isMethod(unit) && g.all(column+1, func(cell string) bool { return cell == unit })
	return !isConstant && !isOneTwo && !hasUnit && !g.all(column, httpStatuses.MatchString)
}

// holdsRequests reports whether the rows have statuses, and values where routes would have parameters.
func (g *grid) holdsRequests() bool {
	values := 0
	for _, row := range g.rows {
		path, _, hasQuery := strings.Cut(row.path, "?")
		if strings.ContainsAny(path, "{<*") || strings.Contains(path, "/:") {
			return false
		}
		if hasQuery || valueSegment.MatchString(path) {
			values++
		}
	}
	return values > 1 && slices.ContainsFunc(g.numericColumns(), func(column int) bool { return g.all(column, httpStatuses.MatchString) })
}
