package route

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ErrAdjacent refuses a pattern that some routers take, and that a table cannot hold.
var ErrAdjacent = errors.New("two parameters need literal text between them")

var errBraces = errors.New("its braces do not pair up")

// Parse reads a pattern in the product's own form.
func Parse(method, pattern string) (Route, error) {
	if method == "" || strings.Trim(method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-_") != "" {
		return Route{}, fmt.Errorf("%q is not an HTTP method", method)
	}
	if !strings.HasPrefix(pattern, "/") {
		return Route{}, errors.New("a path starts with a slash")
	}
	if !utf8.ValidString(pattern) || strings.ContainsFunc(pattern, unicode.IsControl) {
		return Route{}, errors.New("a path holds printable UTF-8 text only")
	}
	route := Route{Method: method}
	for rest := pattern; rest != ""; {
		if route.HasCatchAll() {
			return Route{}, errors.New("a catch-all must be the last segment")
		}
		text := rest[1 : 1+indexOutsideBraces(rest[1:], '/')]
		segment, err := parseSegment(text)
		if err != nil {
			return Route{}, fmt.Errorf("segment %q: %w", text, err)
		}
		route.Segments, rest = append(route.Segments, segment), rest[1+len(text):]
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

// indexOutsideBraces finds a mark that no pair of braces encloses, or else the end of text.
func indexOutsideBraces(text string, mark byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == mark && depth == 0:
			return i
		case c == '\\' && (depth > 0 || mark == '}'): // an escape in a constraint
			i++
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		}
	}
	return len(text)
}

func parseSegment(text string) (Segment, error) {
	if !strings.ContainsAny(text, "{}") {
		return Segment{Literal, []Part{{Text: text}}}, nil
	}
	var parts []Part
	for text != "" {
		literal, rest, opened := strings.Cut(text, "{")
		end := indexOutsideBraces(rest, '}')
		switch {
		case strings.Contains(literal, "}"), opened && end == len(rest):
			return Segment{}, errBraces
		case literal != "":
			parts = append(parts, Part{Text: literal})
		case len(parts) > 0:
			return Segment{}, ErrAdjacent
		}
		if !opened {
			break
		}
		param, catchAll, err := parseParam(rest[:end])
		switch text = rest[end+1:]; {
		case err != nil:
			return Segment{}, err
		case catchAll && (len(parts) > 0 || text != ""):
			return Segment{}, errors.New("a catch-all must be a whole segment")
		case catchAll:
			return Segment{CatchAll, []Part{param}}, nil
		}
		parts = append(parts, param)
	}
	if len(parts) == 1 {
		return Segment{Param, parts}, nil
	}
	return Segment{Partial, parts}, nil
}

// parseParam reads what stands between a parameter's braces.
func parseParam(text string) (param Part, catchAll bool, err error) {
	name, constraint, constrained := strings.Cut(text, ":")
	name, catchAll = strings.CutSuffix(name, "...")
	switch {
	case strings.Contains(name, "{"):
		err = errBraces
	case name == "":
		err = errors.New("a parameter needs a name")
	case constrained && constraint == "":
		err = errors.New("a constraint must follow its colon")
	case constraint != "" && catchAll:
		err = errors.New("a catch-all takes no constraint")
	case constraint != "":
		_, err = ParseConstraint(constraint)
	}
	return Part{name, true, constraint}, catchAll, err
}
