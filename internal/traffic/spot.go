package traffic

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// Spot is where in a request a value goes. It stays one value there, whatever it holds.
type Spot uint8

// The spots.
const (
	AsItIs Spot = iota
	InJSON      // outside any string
	WholeTarget
	InPath
	InQuery // or in a form
	InHeader
	InJSONString
	InXML
	InGraphQLString // which is itself in a string of JSON
)

// Escape gives a value as it is written at the spot.
func (s Spot) Escape(value string) string {
	switch s {
	case WholeTarget:
		return PathOf(value)
	case InPath:
		return url.PathEscape(value)
	case InQuery:
		return url.QueryEscape(value)
	case InJSONString:
		quoted, _ := json.Marshal(value) // a string cannot fail
		return string(quoted[1 : len(quoted)-1])
	case InGraphQLString:
		return InJSONString.Escape(InJSONString.Escape(value))
	case InXML:
		return html.EscapeString(value)
	}
	return value
}

// appendCaptured is Escape for a value that no one could check beforehand. It allocates nothing for the usual id or token.
func (s Spot) appendCaptured(out []byte, value string) []byte {
	switch {
	case s == InJSON && !json.Valid(asBytes(value)):
		return append(InJSONString.appendCaptured(append(out, '"'), value), '"')
	case s == InJSONString && !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }):
		return append(out, value...)
	}
	return append(out, s.Escape(value)...)
}

// Refusal is why a value would make another request than was meant.
type Refusal struct{ Why, Remedy string }

// Refuses is zero for a value that fits.
func (s Spot) Refuses(value string) Refusal {
	switch {
	case s == InHeader && strings.ContainsFunc(value, unicode.IsControl):
		return Refusal{"holds a line break or a control character, which a header cannot", "remove it"}
	case s == InPath && strings.Trim(value, ".") == "":
		return Refusal{"is empty or only dots, which would change the path", "fill it in, or remove the row"}
	case s == WholeTarget && !strings.HasPrefix(value, "/") && !strings.Contains(value, "://"):
		return Refusal{"is not a path", "start it with /"}
	}
	return Refusal{}
}

// Origin is all before the path: clients add a missing scheme.
var Origin = regexp.MustCompile(`^(?:[^/?]*://)?[^/?]*`)

// PathOf gives the path and query of a URL, fit to be sent.
func PathOf(target string) string {
	target, _, _ = strings.Cut(target[len(Origin.FindString(target)):], "#")
	return "/" + strings.TrimPrefix(EscapeTarget(target), "/")
}

// EscapeTarget leaves alone all that may stand in a target, so what is escaped already stays so.
func EscapeTarget(text string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

var percentSign = regexp.MustCompile(`%(?:[0-9a-fA-F]{2})?`)

// EscapeWritten does what the editors do to a target or a form, where a % may be just that.
func EscapeWritten(text string) string {
	return EscapeTarget(percentSign.ReplaceAllStringFunc(text, func(escape string) string {
		if escape == "%" {
			return "%25"
		}
		return escape
	}))
}

// EscapeValue suits a path, a query and a form.
func EscapeValue(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
