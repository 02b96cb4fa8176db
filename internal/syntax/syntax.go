// Package syntax writes a table as a router takes it. It is the one translation:
// a Go adapter's Syntax and a manifest's [syntax] both come here.
//
// It is compiled into every Go subject, so it uses only the standard library of Go 1.22.
package syntax

import (
	"errors"
	"fmt"
	"strings"

	"routebench/internal/route"
)

// Syntax says how a router writes paths. adapter.Syntax describes each field.
type Syntax struct {
	Param, CatchAll, AfterText, BeforeText string
	Key, CatchAllKey                       string

	Reserved string
	Escapes  map[rune]string
	Encoded  bool
	Text     func(text string, afterParam, beforeParam bool) (string, bool)

	Constraint string
	Constrain  func(Constrained) (string, bool)

	Any          string
	AnyExclusive bool
}

// Constrained is adapter.Constrained.
type Constrained struct{ Name, Regexp, Before, After string }

// Fill writes the parameter in a form such as {name:regexp}.
func (c Constrained) Fill(form string) string {
	return strings.NewReplacer("name", c.Name, "regexp", c.Regexp).Replace(form)
}

// Translation is a route's path in a router's syntax.
type Translation struct {
	Path    string
	Keys    []string // by which the parameters are read
	Dropped []int    // the places in Keys of those whose constraint the router cannot check
}

// Translate writes a route in the router's syntax.
func (s Syntax) Translate(r route.Route) (translation Translation, err error) {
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
				return Translation{}, err
			}
			text.WriteString(written)
		}
	}
	translation.Path = text.String()
	return translation, nil
}

// param writes a parameter, and adds its key to the translation.
func (s Syntax) param(segment route.Segment, at int, translation *Translation) (string, error) {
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
		text = route.Escape("/" + text)[1:]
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

// constrained writes a parameter with its constraint, if the router can check it there.
func (s Syntax) constrained(segment route.Segment, at int) (string, bool) {
	param := Constrained{Name: segment.Parts[at].Text, Regexp: segment.Parts[at].Rule().Portable}
	if s.Constrain == nil {
		return param.Fill(s.Constraint), s.Constraint != ""
	}
	if at > 0 {
		param.Before = segment.Parts[at-1].Text
	}
	if at < len(segment.Parts)-1 {
		param.After = segment.Parts[at+1].Text
	}
	return s.Constrain(param)
}
