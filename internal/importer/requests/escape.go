package requests

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"routebench/internal/importer/source"
	"routebench/internal/loadgen"
	"routebench/internal/workload/mix"
)

// spot is where in a request a cell of the data goes. It stays one value there, whatever it holds.
type spot int

const (
	asItIs spot = iota
	wholeTarget
	inPath
	inQuery // or in a form
	inHeader
	inJSONString
	inXML
)

type escapedColumn struct {
	column uint64
	spot   spot
}

func (s spot) escape(cell string) string {
	switch s {
	case wholeTarget:
		return pathOf(cell)
	case inPath:
		return url.PathEscape(cell)
	case inQuery:
		return url.QueryEscape(cell)
	case inJSONString:
		quoted, _ := json.Marshal(cell) // a string cannot fail
		return string(quoted[1 : len(quoted)-1])
	case inXML:
		return html.EscapeString(cell)
	}
	return cell
}

// refuses says why a cell would make another request than was meant, if it would.
func (s spot) refuses(cell string) string {
	switch {
	case s == inHeader && strings.ContainsFunc(cell, unicode.IsControl):
		return "holds a line break or a control character, which a header cannot; remove it"
	case s == inPath && strings.Trim(cell, ".") == "":
		return "is empty or only dots, which would change the path; fill it in, or remove the row"
	case s == wholeTarget && !strings.HasPrefix(cell, "/") && !strings.Contains(cell, "://"):
		return "is not a path; start it with /"
	}
	return ""
}

// syntax gives the spot after some literal text, from the spot before it.
type syntax func(before spot, literal string) spot

func always(s spot) syntax { return func(spot, string) spot { return s } }

func targetSyntax(before spot, literal string) spot {
	switch {
	case before == inQuery || strings.Contains(literal, "?"):
		return inQuery
	case before == asItIs && literal == "":
		return wholeTarget
	}
	return inPath
}

var jsonEscape = regexp.MustCompile(`\\.`)

func jsonSyntax(before spot, literal string) spot {
	flips := strings.Count(jsonEscape.ReplaceAllString(literal, ""), `"`)%2 == 1
	if flips != (before == inJSONString) {
		return inJSONString
	}
	return asItIs
}

func bodySyntax(contentType, body string) syntax {
	switch {
	case strings.Contains(contentType, "urlencoded"):
		return always(inQuery)
	case strings.Contains(contentType, "xml"):
		return always(inXML)
	case strings.Contains(contentType, "json"), contentType == "" && strings.IndexAny(strings.TrimSpace(body), "{[") == 0:
		return jsonSyntax
	}
	return always(asItIs)
}

// escapeColumns gives each column of a text its values.
func (s *scope) escapeColumns(text loadgen.Text, after syntax) (err error) {
	at := asItIs
	for i, piece := range text {
		switch piece.Kind {
		case loadgen.Literal:
			at = after(at, piece.Literal)
		case loadgen.Column:
			if text[i].Values, err = s.escapedValues(escapedColumn{piece.Key, at}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scope) escapedValues(key escapedColumn) ([]string, error) {
	d := s.data
	if d.escaped[key] != nil {
		return d.escaped[key], nil
	}
	values := make([]string, len(d.lines))
	for row, cell := range d.columns[key.column][:len(values)] {
		if why := key.spot.refuses(cell); why != "" {
			return nil, fmt.Errorf("the cell of %s in line %d of %s %s", source.Quote(d.titles[key.column]), d.lines[row], source.Name(s.Data), why)
		}
		values[row] = key.spot.escape(cell)
	}
	if d.escaped[key] = values; mix.SoundsSecret(d.titles[key.column]) {
		s.Secrets = append(s.Secrets, values[0]) // the one that a preview shows
	}
	return values, nil
}

// origin is all before the path: clients add a missing scheme.
var origin = regexp.MustCompile(`^(?:[^/?]*://)?[^/?]*`)

// pathOf gives the path and query of a URL, fit to be sent.
func pathOf(target string) string {
	target, _, _ = strings.Cut(target[len(origin.FindString(target)):], "#")
	return "/" + strings.TrimPrefix(escapeTarget(target), "/")
}

// escapeTarget leaves alone all that may stand in a target, so what is escaped already stays so.
func escapeTarget(text string) string {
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
