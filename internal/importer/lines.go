package importer

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode"

	"routebench/internal/importer/source"
)

// MaxLine is the limit on a line of a list, a listing or a CSV file.
const MaxLine = 64 << 10

// timestamp is what Go's log package and "docker logs -t" put before a line.
var timestamp = regexp.MustCompile(`^\d{4}[/-]\d\d[/-]\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?Z? `)

// unpaste cleans each line of text, and keeps the lines' numbers.
func unpaste(text string) string {
	var clean strings.Builder
	clean.Grow(len(text))
	for line := range strings.Lines(text) {
		body, ended := strings.CutSuffix(line, "\n")
		body = source.Unpaste(body)
		if strings.HasPrefix(body, "2") {
			body = body[len(timestamp.FindString(body)):]
		}
		clean.WriteString(body)
		if ended {
			clean.WriteByte('\n')
		}
	}
	return clean.String()
}

// unfence blanks the lines of backticks around text that was copied from Markdown.
func unfence(text string) string {
	if !strings.HasPrefix(text, "```") {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text[strings.IndexByte(text+"\n", '\n'):], " \n"), "```")
}

// plainSpaces undoes the spaces that web pages and word processors leave.
func plainSpaces(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r < unicode.MaxASCII:
			return r
		case r == '\u200b' || r == '\ufeff':
			return -1
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, text))
}

// lines gives the lines that are not blank, trimmed, with their numbers.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if line = plainSpaces(line); line != "" && !yield(number, line) {
				return
			}
		}
	}
}

// eachLine hands read each line that is not blank.
func (f *file) eachLine(read func(number int, line string) error) error {
	for number, line := range lines(f.text) {
		if len(line) > MaxLine {
			return fmt.Errorf("line %d is over the limit of %s; put one route on each line", number, source.Size(MaxLine))
		}
		if err := read(number, line); err != nil {
			return err
		}
	}
	return nil
}

// checkLines applies the limit on a line, for a reader that does not use eachLine.
func (f *file) checkLines() error {
	return f.eachLine(func(int, string) error { return nil })
}

// skip notes a line that holds no route. It does not quote the line, which may be a log's.
func (f *file) skip(number int) error {
	f.notes.Add("lines that hold no route, skipped", number, "")
	return nil
}
