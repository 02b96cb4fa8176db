// Package route holds route tables, says which route a request must reach, and
// makes the requests that subjects are verified and timed on.
//
// A pattern is written /users/{id}, /files/{path...} or /calls/{sid}.json. A
// trailing slash is literal, and literal text is held decoded.
package route

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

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
	Text    string
	IsParam bool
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

// Parse reads a pattern in the product's own form.
func Parse(method, pattern string) (Route, error) {
	if method == "" || strings.Trim(method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-_") != "" {
		return Route{}, fmt.Errorf("%q is no HTTP method", method)
	}
	rest, rooted := strings.CutPrefix(pattern, "/")
	if !rooted {
		return Route{}, errors.New("a path starts with a slash")
	}
	if !utf8.ValidString(rest) || strings.ContainsFunc(rest, unicode.IsControl) {
		return Route{}, errors.New("a path holds printable UTF-8 text only")
	}
	route := Route{Method: method}
	for _, text := range strings.Split(rest, "/") {
		if route.HasCatchAll() {
			return Route{}, errors.New("a catch-all must be the last segment")
		}
		segment, err := parseSegment(text)
		if err != nil {
			return Route{}, fmt.Errorf("segment %q: %w", text, err)
		}
		route.Segments = append(route.Segments, segment)
	}
	names := route.Params()
	slices.Sort(names)
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			return Route{}, fmt.Errorf("two parameters are named %q; rename one", names[i])
		}
	}
	return route, nil
}

// MustParse reads a line such as "GET /users/{id}" that is known to be valid.
func MustParse(line string) Route {
	method, pattern, _ := strings.Cut(line, " ")
	route, err := Parse(method, pattern)
	if err != nil {
		panic(fmt.Sprintf("route %q: %v", line, err))
	}
	return route
}

func parseSegment(text string) (Segment, error) {
	if !strings.ContainsAny(text, "{}") {
		return Segment{Literal, []Part{{Text: text}}}, nil
	}
	var parts []Part
	for text != "" {
		literal, rest, opened := strings.Cut(text, "{")
		name, rest, closed := strings.Cut(rest, "}")
		switch {
		case strings.Contains(literal, "}"), opened && !closed, strings.Contains(name, "{"):
			return Segment{}, errors.New("its braces do not pair up")
		case opened && strings.TrimSuffix(name, "...") == "":
			return Segment{}, errors.New("a parameter needs a name")
		case literal == "" && len(parts) > 0:
			return Segment{}, errors.New("two parameters need literal text between them")
		}
		if literal != "" {
			parts = append(parts, Part{Text: literal})
		}
		if name, catchAll := strings.CutSuffix(name, "..."); catchAll {
			if len(parts) > 0 || rest != "" {
				return Segment{}, errors.New("a catch-all must be a whole segment")
			}
			return Segment{CatchAll, []Part{{name, true}}}, nil
		}
		if opened {
			parts = append(parts, Part{name, true})
		}
		text = rest
	}
	if len(parts) == 1 {
		return Segment{Param, parts}, nil
	}
	return Segment{Partial, parts}, nil
}

// String gives the route as one line of a plain list.
func (r Route) String() string { return r.Method + " " + r.Pattern() }

// Pattern gives the path in the form that Parse reads.
func (r Route) Pattern() string { return r.join(true) }

// Shape is equal for routes that differ only in their parameters' names.
func (r Route) Shape() string { return r.Method + " " + r.join(false) }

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
	renamed := Route{Method: r.Method, Segments: slices.Clone(r.Segments)}
	for position := range renamed.Segments {
		segment := &renamed.Segments[position]
		segment.Parts = slices.Clone(segment.Parts)
		name := fmt.Sprintf("p%d", position+1)
		for i := range segment.Parts {
			if segment.Parts[i].IsParam {
				segment.Parts[i].Text = name
				name += "x"
			}
		}
	}
	return renamed
}
