package convert

import (
	"encoding/hex"
	"regexp"
	"strings"

	"routebench/internal/printable"
	"routebench/internal/private"
)

const longestProse = 160

// prose makes one harmless line of a title or a remark. Titles go into results, and Postman names a request by its URL.
func (w *writer) prose(text string) string {
	text = strings.Join(strings.Fields(printable.Line(printable.Shorten(text, 8*longestProse))), " ")
	text = newFile(nil).concealWithin(Text("# " + w.repeats.Replace(text))).withReferencesAs(private.Hidden)
	return printable.Shorten(strings.TrimLeft(braces.ReplaceAllString(text, "{"), "@#/ "), longestProse)
}

// A .http file has no escapes. So an empty variable is put wherever words would be read as syntax.
const (
	guardName = "literal"
	guard     = "{{" + guardName + "}}"
)

var (
	braces = regexp.MustCompile(`\{\{+`)
	// inlineSyntax starts a variable, or a command to a CI system that reads the output.
	inlineSyntax = regexp.MustCompile(`\{\{+|##+\w*\[`)
	// lineSyntax starts what is more than a line of a body to some client: a comment, a file, a script, a variable, a request and the like.
	lineSyntax = regexp.MustCompile(`^(?:[#@>?]|/[/*]|<(?:[\s\pZ>@{]|$)|::|\.\.\.|\[[A-Z]|(?:HTTP|query|mutation|fragment)\b|[A-Z_-]{2,}\s|(?i:get|head|post|put|patch|delete|options)\s)`)
)

func (w *writer) inline(text Text) string {
	return text.rewrite(func(words string) string {
		return inlineSyntax.ReplaceAllStringFunc(words, func(syntax string) string {
			w.usesGuard = true
			return strings.Join(strings.Split(syntax, ""), guard)
		})
	}, writeReference)
}

// value keeps the space at the ends of a variable's value.
func (w *writer) value(text Text) string {
	if text.trimmed() != text {
		w.usesGuard = true
		return guard + w.inline(text) + guard
	}
	return w.inline(text)
}

// bodyLine also keeps the empty lines that the reader would drop at the edges of a body.
func (w *writer) bodyLine(line Text, atEdge bool) string {
	if start := string(line.trimmed()); lineSyntax.MatchString(start) || start == "" && (atEdge || line != "") {
		w.usesGuard = true
		return guard + w.inline(line)
	}
	return w.inline(line)
}

func writeReference(name string) string {
	if variable, ok := strings.CutPrefix(name, environmentMark); ok {
		return "{{$processEnv " + variable + "}}"
	}
	if encoded, ok := strings.CutPrefix(name, fileMark); ok {
		path, _ := hex.DecodeString(encoded) // which contentOf wrote
		return "< " + string(path)
	}
	return "{{" + strings.Replace(name, encodedMark, "%", 1) + "}}"
}
