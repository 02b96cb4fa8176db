package source

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

const (
	shownLines = 3
	shownRunes = 70
)

// Notes gathers what was merged, simplified or skipped in one file. However
// often a thing happens, it makes one note.
type Notes struct {
	// Renumber, if set, leads from a line of a converted text to its line in the user's file.
	Renumber func(line int) int

	topics []*topic
}

type topic struct {
	what, example string
	count         int
	lines         []string
	lastLine      int
	moreLines     bool
	cases         []changeCase // of a change
	leftOut       bool
}

// Add counts one case of what, a plural phrase, at a line (0 if unknown). The
// first example is quoted in the note.
func (n *Notes) Add(what string, line int, example string) {
	if n.Renumber != nil {
		line = n.Renumber(line)
	}
	t := n.topic(what)
	t.count++
	t.example = cmp.Or(t.example, example)
	switch {
	case line == 0 || line == t.lastLine:
	case len(t.lines) < shownLines:
		t.lines = append(t.lines, strconv.Itoa(line))
	default:
		t.moreLines = true
	}
	t.lastLine = line
}

// Say records a remark about the whole file, once.
func (n *Notes) Say(format string, args ...any) {
	n.topic(fmt.Sprintf(format, args...))
}

func (n *Notes) topic(what string) *topic {
	for _, t := range n.topics {
		if t.what == what {
			return t
		}
	}
	n.topics = append(n.topics, &topic{what: what})
	return n.topics[len(n.topics)-1]
}

// List gives the notes, each under the file's name.
func (n *Notes) List(name string) []string {
	list := make([]string, len(n.topics))
	for i, t := range n.topics {
		list[i] = Printable(name + ": " + t.String())
	}
	return list
}

func (t *topic) String() string {
	if t.count == 0 {
		return t.what
	}
	text := fmt.Sprintf("%s: %d", t.what, t.count)
	switch list := strings.Join(t.lines, ", "); {
	case t.moreLines:
		text += " (lines " + list + ", …)"
	case len(t.lines) > 1:
		text += " (lines " + list + ")"
	case len(t.lines) == 1:
		text += " (line " + list + ")"
	}
	switch {
	case t.example == "":
		return text
	case t.count == 1:
		return text + ", " + Quote(t.example)
	}
	return text + ", such as " + Quote(t.example)
}

// Quote shortens text from a file and makes it safe for a terminal.
func Quote(text string) string {
	if start := fmt.Sprintf("%.*s", shownRunes, text); start != text {
		text = start + "…"
	}
	return `"` + Printable(text) + `"`
}

// Printable spells out whatever a terminal would act on or hide.
func Printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}

// Size gives a round number of bytes in its largest unit.
func Size(bytes int64) string {
	units := []string{"bytes", "KiB", "MiB", "GiB"}
	for len(units) > 1 && bytes%1024 == 0 {
		bytes, units = bytes/1024, units[1:]
	}
	return fmt.Sprint(bytes, " ", units[0])
}
