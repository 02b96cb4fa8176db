// Package route holds route tables, says which route a request must reach, and
// makes the requests that subjects are verified and timed on.
//
// A pattern is written /users/{id}, /users/{id:[0-9]+}, /files/{path...} or
// /calls/{sid}.json. A trailing slash is literal, and literal text is held decoded.
package route

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Any is the method of a route that takes every method.
const Any = "ANY"

// Kind classifies a segment. Lower kinds win when several match.
type Kind int

// The kinds of segment, most specific first.
const (
	Literal Kind = iota
	Partial
	Param
	CatchAll
)

// Part is literal text, or a parameter whose name is Text.
type Part struct {
	Text       string
	IsParam    bool
	Constraint string // a parameter's regular expression, as written; may be empty
}

// Segment is what stands between two slashes. It has at least one part.
type Segment struct {
	Kind  Kind
	Parts []Part
}

// Route is a method and a path pattern.
type Route struct {
	Method   string
	Segments []Segment
}

// String gives the route as one line of a plain list.
func (r Route) String() string { return r.Method + " " + r.Pattern() }

// Pattern gives the path in the form that Parse reads.
func (r Route) Pattern() string { return r.join(true) }

// Shape is equal for routes that differ only in their parameters' names.
func (r Route) Shape() string { return r.Method + " " + r.PathShape() }

// PathShape is Shape without the method.
func (r Route) PathShape() string { return r.join(false) }

func (r Route) join(named bool) string {
	var path strings.Builder
	for _, segment := range r.Segments {
		path.WriteByte('/')
		path.WriteString(segment.format(named))
	}
	return path.String()
}

func (s Segment) format(named bool) string {
	if s.Kind == Literal {
		return s.Parts[0].Text
	}
	var text strings.Builder
	for _, part := range s.Parts {
		if !part.IsParam {
			text.WriteString(part.Text)
			continue
		}
		text.WriteByte('{')
		if named {
			text.WriteString(part.Text)
		}
		if s.Kind == CatchAll {
			text.WriteString("...")
		}
		if part.Constraint != "" && named {
			text.WriteString(":" + part.Constraint)
		} else if part.Constraint != "" {
			text.WriteString(":" + part.Rule().Portable)
		}
		text.WriteByte('}')
	}
	return text.String()
}

// Params lists the parameters' names from left to right.
func (r Route) Params() []string {
	var names []string
	for _, segment := range r.Segments {
		for _, part := range segment.Parts {
			if part.IsParam {
				names = append(names, part.Text)
			}
		}
	}
	return names
}

// HasCatchAll reports whether the last segment takes the rest of the path.
func (r Route) HasCatchAll() bool {
	return len(r.Segments) > 0 && r.Segments[len(r.Segments)-1].Kind == CatchAll
}

// Renamed names each parameter by its position, so that the names are plain
// and all routes agree on them.
func (r Route) Renamed() Route {
	name, last := "", -1
	return r.mapParams(func(position, _ int, param *Part) {
		if name += "x"; position != last {
			name, last = fmt.Sprintf("p%d", position+1), position
		}
		param.Text = name
	})
}

// mapParams copies the route, and lets change alter each parameter of the copy.
// It gets the position of the parameter's segment, and its place in Params.
func (r Route) mapParams(change func(position, place int, param *Part)) Route {
	r.Segments = slices.Clone(r.Segments)
	place := 0
	for position := range r.Segments {
		parts := slices.Clone(r.Segments[position].Parts)
		for i := range parts {
			if parts[i].IsParam {
				change(position, place, &parts[i])
				place++
			}
		}
		r.Segments[position].Parts = parts
	}
	return r
}

// Path puts values in place of the parameters, and gives the decoded path.
func (r Route) Path(values []string) string {
	var path strings.Builder
	for _, segment := range r.Segments {
		path.WriteByte('/')
		for _, part := range segment.Parts {
			if part.IsParam {
				part.Text, values = values[0], values[1:]
			}
			path.WriteString(part.Text)
		}
	}
	return path.String()
}

// Example is a request to the route that is easy to read: its values are 7, 8
// and so on, where the constraints allow. Another route of a table may take it.
func (r Route) Example() (method, path string) {
	var values []string
	r.mapParams(func(_, place int, param *Part) {
		value := strconv.Itoa(7 + place)
		if rule := param.Rule(); rule != nil && !rule.Allows(value) {
			value = rule.example
		}
		values = append(values, value)
	})
	if r.Method == Any {
		return anyMethods[0], r.Path(values)
	}
	return r.Method, r.Path(values)
}
