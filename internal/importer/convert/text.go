package convert

import (
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"routebench/internal/traffic"
)

// Text is a user's words with references between them. A reference lies between two control
// characters, which literal keeps out of the words, so no input can forge one.
type Text string

const (
	opens, closes = "\x01", "\x02"
	// The names of references that are not variables start with these. No variable's name has a dot.
	environmentMark = "$env."
	fileMark        = "file."
	// encodedMark goes before a variable that is to be percent-encoded.
	encodedMark = "encoded."
)

var withoutMarks = strings.NewReplacer(opens, "\x00", closes, "\x00")

func literal(words string) Text { return Text(withoutMarks.Replace(words)) }

func reference(name string) Text { return Text(opens + name + closes) }

func fromEnvironment(name string) Text { return reference(environmentMark + name) }

// contentOf stands for a file's bytes. Its path is in hex, so that no pattern matches within it.
func contentOf(path string) Text { return reference(fileMark + hex.EncodeToString([]byte(path))) }

// rewrite changes each run of words and each reference.
func (t Text) rewrite(words, references func(string) string) string {
	var out strings.Builder
	for rest := string(t); rest != ""; {
		before, after, hasReference := strings.Cut(rest, opens)
		out.WriteString(words(before))
		name, after, _ := strings.Cut(after, closes)
		if rest = after; hasReference {
			out.WriteString(references(name))
		}
	}
	return out.String()
}

func (t Text) withWords(change func(string) string) Text {
	return Text(t.rewrite(change, func(name string) string { return string(reference(name)) }))
}

// withReferencesAs puts one stand-in in the place of every reference.
func (t Text) withReferencesAs(standIn string) string {
	return t.rewrite(func(words string) string { return words }, func(string) string { return standIn })
}

func (t Text) references() (names []string) {
	t.rewrite(func(string) string { return "" }, func(name string) string {
		names = append(names, strings.TrimPrefix(name, encodedMark))
		return ""
	})
	return names
}

func (t Text) cut(separator string) (before, after Text, found bool) {
	first, rest, found := strings.Cut(string(t), separator)
	return Text(first), Text(rest), found
}

func (t Text) trimmed() Text { return Text(strings.TrimSpace(string(t))) }

func join(texts []Text, separator string) Text {
	var out strings.Builder
	for i, text := range texts {
		if i > 0 {
			out.WriteString(separator)
		}
		out.WriteString(string(text))
	}
	return Text(out.String())
}

// isUnprintable knows what a terminal would act on.
func isUnprintable(r rune) bool {
	return r != '\n' && r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

func (t Text) isPrintable() bool {
	words := t.withReferencesAs("")
	return utf8.ValidString(words) && !strings.ContainsFunc(words, isUnprintable)
}

func (t Text) fitsOneLine() bool { return t.isPrintable() && !strings.Contains(string(t), "\n") }

// escapeURL also escapes a #, which would start a fragment. It leaves alone a zero, which may stand for a mark.
func escapeURL(words string) string {
	parts := strings.Split(words, "\x00")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(traffic.EscapeWritten(part), "#", "%23")
	}
	return strings.Join(parts, "\x00")
}
