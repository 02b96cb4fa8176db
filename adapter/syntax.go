package adapter

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"routebench/internal/route"
	"routebench/internal/worker"
)

// Syntax says how a router writes paths. In each form, the word "name" stands
// for the parameter's name. An empty form means that the router has no way to
// say that, and a route that needs it is reported as unsupported.
type Syntax struct {
	// Param is a parameter that fills a segment: "{name}" or ":name".
	Param string
	// CatchAll takes the rest of the path: "{name...}", "*name" or "*". One
	// slash at the start of its value is ignored.
	CatchAll string
	// AfterText is a parameter that follows literal text and ends its segment,
	// as in /thumbnail.{ext}.
	AfterText string
	// BeforeText is a parameter that literal text follows within its segment,
	// as in /{id}.json.
	BeforeText string

	// Key is what a parameter is read by, where that is not its plain name: ":name".
	Key string
	// CatchAllKey is what a catch-all is read by, where that is not Key: "*".
	CatchAllKey string

	// Reserved lists the characters that the router reads as syntax. A route
	// with one in its literal text is unsupported, unless Escapes has it.
	Reserved string
	// Escapes says how a character is written in literal text: {':': `\:`}.
	Escapes map[rune]string
	// Encoded is for a router that matches the path as it was sent. Literal text
	// is then percent-encoded, before anything else is done to it.
	Encoded bool
	// Text is for rules that depend on the place. It gets each piece of literal
	// text last, and whether that follows or precedes a parameter in its segment.
	// It returns what to write, or false if the router cannot say that there.
	Text func(text string, afterParam, beforeParam bool) (string, bool)

	// Constraint is a parameter whose value must match a regular expression, for
	// which the word "regexp" stands: "{name:regexp}". [Constrained] says what
	// that holds. Without a form, the router gets the plain parameter and a warning.
	Constraint string
	// Constrain takes the place of Constraint where one form is not enough. It
	// returns what to write, or false if the router cannot check that there.
	Constrain func(Constrained) (string, bool)

	// Any is the Method of a route that takes every method: the router's own word
	// for that, such as "*", or else [Any]. Without it, such a route comes once for
	// each of HEAD, DELETE, GET, OPTIONS, PATCH, POST and PUT that its path lacks.
	Any string
	// AnyExclusive is for a router in which such a route replaces or clashes with
	// one of a single method on the same path. It then comes once for each method too.
	AnyExclusive bool
}

// translate writes a route in the router's syntax.
func (s Syntax) translate(r route.Route) (translation worker.Translation, err error) {
	var text strings.Builder
	for _, segment := range r.Segments {
		text.WriteByte('/')
		for i, part := range segment.Parts {
			var written string
			if part.IsParam {
				written, err = s.param(segment, i, &translation)
			} else {
				written, err = s.literal(segment, i)
			}
			if err != nil {
				return worker.Translation{}, err
			}
			text.WriteString(written)
		}
	}
	translation.Path = text.String()
	return translation, nil
}

// param writes a parameter, and adds its key to the translation.
func (s Syntax) param(segment route.Segment, at int, translation *worker.Translation) (string, error) {
	written, err := s.plainParam(segment, at)
	if segment.Parts[at].Constraint != "" {
		if checked, ok := s.constrained(segment, at); ok {
			written = checked
		} else {
			translation.Dropped = append(translation.Dropped, len(translation.Keys))
		}
	}
	translation.Keys = append(translation.Keys, s.key(segment.Kind, segment.Parts[at].Text))
	return written, err
}

func (s Syntax) plainParam(segment route.Segment, at int) (string, error) {
	form, what := s.Param, "a parameter"
	switch {
	case segment.Kind == route.CatchAll:
		form, what = s.CatchAll, "a catch-all"
	case at < len(segment.Parts)-1:
		form, what = s.BeforeText, "text after a parameter in one segment"
	case at > 0:
		form, what = s.AfterText, "text before a parameter in one segment"
	}
	if form == "" {
		return "", errors.New("no syntax for " + what)
	}
	return fill(form, segment.Parts[at].Text), nil
}

func (s Syntax) key(kind route.Kind, name string) string {
	switch {
	case kind == route.CatchAll && s.CatchAllKey != "":
		return fill(s.CatchAllKey, name)
	case s.Key != "":
		return fill(s.Key, name)
	}
	return name
}

func (s Syntax) literal(segment route.Segment, at int) (string, error) {
	text := segment.Parts[at].Text
	escaped, err := s.escape(text)
	if err != nil || s.Text == nil {
		return escaped, err
	}
	afterParam, beforeParam := at > 0, at < len(segment.Parts)-1
	written, ok := s.Text(escaped, afterParam, beforeParam)
	switch {
	case ok:
		return written, nil
	case afterParam:
		return "", errors.New("no syntax for such text after a parameter in one segment")
	case beforeParam:
		return "", errors.New("no syntax for such text before a parameter in one segment")
	}
	return "", fmt.Errorf("no syntax for the literal segment %q", text)
}

func (s Syntax) escape(text string) (string, error) {
	if s.Encoded {
		text = (&url.URL{Path: "/" + text}).EscapedPath()[1:]
	}
	var escaped strings.Builder
	for _, character := range text {
		if escape, ok := s.Escapes[character]; ok {
			escaped.WriteString(escape)
		} else if strings.ContainsRune(s.Reserved, character) {
			return "", fmt.Errorf("no syntax for a literal %q", character)
		} else {
			escaped.WriteRune(character)
		}
	}
	return escaped.String(), nil
}

func fill(form, name string) string { return strings.Replace(form, "name", name, 1) }
