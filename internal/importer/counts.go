package importer

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/importer/source"
)

// missesLabel stands in a list where a route would, before the count of misses.
const missesLabel = "(no route)"

// maxCount keeps the sum of all counts within an int64.
const maxCount = 1 << 44

var (
	// resaved is a route and its count after a trip through a spreadsheet.
	resaved = regexp.MustCompile(`^[,;]*"?([^"\t]+?)"?(?:[,;]+|\t+")(?:"?(\d[\d.]*(?:[eE]\+\d+)?)"?|"(\d[\d,' ]*)")[,;]*$`)
	// grouped is a whole number with marks between its thousands.
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?:[ '’]\d{3})+|(?:\.\d{3}){2,})(?:\.0{1,2})?$`)
	// thousands is 1.234, which is one number in England and another in Germany.
	thousands = regexp.MustCompile(`^\d{1,3}\.\d{3}$`)
)

// hasCells reports whether a spreadsheet may have saved a list. It divides every
// row, so one route without a comma shows that the comma of /grid/1,5 is the path's.
func hasCells(text string) bool {
	for _, line := range lines(text) {
		if !strings.ContainsAny(line, `,;"`) && !isComment(line) && fitsList(line) {
			return false
		}
	}
	return true
}

// unsheet gives a line of a list the form it had before a spreadsheet saved it.
func unsheet(line string) string {
	if !strings.ContainsAny(line, `,;"`) {
		return line
	}
	if cells := resaved.FindStringSubmatch(line); cells != nil {
		return cells[1] + "\t" + cells[2] + cells[3]
	}
	if quoted, err := strconv.Unquote(strings.TrimRight(line, ",;")); err == nil && line[0] == '"' {
		return quoted
	}
	return line
}

// readsAsCount reports whether text after a tab was meant as a count, well written or not.
func readsAsCount(text string) bool {
	return strings.ContainsAny(text, "0123456789") && strings.Trim(text, "0123456789+-.,'’ eEkKM") == ""
}

// isBlank reports whether a cell says that it has no number.
func isBlank(cell string) bool {
	return slices.Contains([]string{"", "-", "–", "—", "n/a", "na", "null"}, strings.ToLower(cell))
}

func wholeNumber(text string) (int64, bool) {
	if !readsAsCount(text) || thousands.MatchString(text) {
		return 0, false
	}
	if grouped.MatchString(text) {
		if strings.Count(text, ".") > 1 {
			text = strings.ReplaceAll(text, ".", "")
		}
		text = strings.NewReplacer(",", "", " ", "", "'", "", "’", "").Replace(text)
	}
	count, err := strconv.ParseFloat(text, 64)
	return int64(count), err == nil && count >= 0 && count <= maxCount && count == math.Trunc(count)
}

func isWhole(text string) bool {
	_, whole := wholeNumber(text)
	return whole
}

func parseCount(line int, text string) (int64, error) {
	count, whole := wholeNumber(text)
	if !whole {
		return 0, fmt.Errorf("line %d: %s is not a count of requests; write a whole number, without separators", line, source.Quote(text))
	}
	return count, nil
}

func (f *file) addMisses(line int, text string) error {
	misses, err := parseCount(line, text)
	f.all.traffic.Misses = min(f.all.traffic.Misses+misses, maxCount)
	return err
}

func (f *file) countOf(e entry) (int64, error) {
	if isBlank(e.count) {
		f.uncounted = append(f.uncounted, e.line)
		return 0, nil
	}
	count, err := parseCount(e.line, e.count)
	f.counted = f.counted || count > 0
	return count, err
}

// noteCounts says that a file's counts are used, and which routes lack one.
func (f *file) noteCounts() {
	if !f.counted {
		return
	}
	f.notes.Say("the counts beside the routes are read as their traffic")
	for _, line := range f.uncounted {
		f.notes.Add("routes without a count, given no traffic", line, "")
	}
}
