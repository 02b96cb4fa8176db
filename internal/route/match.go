package route

import (
	"regexp"
	"slices"
	"strings"
)

// Miss stands in place of a route's index where a request matches none.
const Miss = -1

// Matcher is the reference that every router is held to. From left to right, a
// literal beats a partly literal segment (the one with more literal text
// first), which beats a parameter, which beats a catch-all, with backtracking.
// Among equals, a constraint beats none and a narrower one beats a broader. A
// route for one method beats a route for Any only where their paths are equal.
type Matcher struct {
	methods map[string]*node
}

type node struct {
	segment  Segment
	checked  *regexp.Regexp // the segment, if it has a constraint
	route    int
	literals map[string]*node
	patterns []*node // most specific first
}

// NewMatcher indexes a table.
func NewMatcher(table Table) *Matcher {
	matcher := &Matcher{methods: map[string]*node{}}
	for index, route := range table {
		if matcher.methods[route.Method] == nil {
			matcher.methods[route.Method] = &node{route: Miss}
		}
		matcher.methods[route.Method].add(index, route)
	}
	for index, route := range table {
		if route.Method == Any {
			for _, root := range matcher.methods {
				root.add(index, route)
			}
		}
	}
	return matcher
}

// add leaves a route that is there already in its place.
func (n *node) add(index int, route Route) {
	for _, segment := range route.Segments {
		n = n.child(segment)
	}
	if n.route == Miss {
		n.route = index
	}
}

func (n *node) child(segment Segment) *node {
	if segment.Kind == Literal {
		text := segment.Parts[0].Text
		if n.literals == nil {
			n.literals = map[string]*node{}
		}
		if n.literals[text] == nil {
			n.literals[text] = &node{segment: segment, route: Miss}
		}
		return n.literals[text]
	}
	at, found := slices.BinarySearchFunc(n.patterns, segment, func(n *node, s Segment) int {
		return compareSegments(n.segment, s)
	})
	if !found {
		n.patterns = slices.Insert(n.patterns, at, &node{segment: segment, checked: segment.compile(), route: Miss})
	}
	return n.patterns[at]
}

// compile gives a segment that has a constraint one group for each parameter.
func (s Segment) compile() *regexp.Regexp {
	if !s.hasConstraint() {
		return nil
	}
	expression := "^"
	for _, part := range s.Parts {
		switch {
		case !part.IsParam:
			expression += regexp.QuoteMeta(part.Text)
		case part.Constraint == "":
			expression += "([^/]+?)"
		default:
			expression += "(" + part.Rule().Portable + ")"
		}
	}
	return regexp.MustCompile(expression + "$")
}

// tree holds the routes that take a method, or is nil.
func (m *Matcher) tree(method string) *node {
	if root := m.methods[method]; root != nil {
		return root
	}
	return m.methods[Any]
}

// Match returns the index of the route that a decoded path must reach, or
// Miss. It appends the parameters' values to buffer, which may be nil.
func (m *Matcher) Match(method, path string, buffer []string) (index int, values []string) {
	root := m.tree(method)
	if root == nil || !strings.HasPrefix(path, "/") {
		return Miss, buffer
	}
	return root.match(path, buffer)
}

// MatchesAnyMethod reports whether some route has this path.
func (m *Matcher) MatchesAnyMethod(path string) bool {
	for method := range m.methods {
		if index, _ := m.Match(method, path, nil); index != Miss {
			return true
		}
	}
	return false
}

// match takes what is left of the path: nothing, or text that starts with a slash.
func (n *node) match(path string, values []string) (int, []string) {
	if path == "" {
		return n.route, values
	}
	text, rest := cutSegment(path)
	if child := n.literals[text]; child != nil {
		if index, all := child.match(rest, values); index != Miss {
			return index, all
		}
	}
	for _, child := range n.patterns {
		if child.segment.Kind == CatchAll {
			return child.route, append(values, path[1:])
		}
		if more, ok := child.take(text, values); ok {
			if index, all := child.match(rest, more); index != Miss {
				return index, all
			}
		}
	}
	return Miss, values
}

// cutSegment divides a path that starts with a slash into its first segment and the rest.
func cutSegment(path string) (text, rest string) {
	text = path[1:]
	if slash := strings.IndexByte(text, '/'); slash >= 0 {
		return text[:slash], text[slash:]
	}
	return text, ""
}

// take appends the values of a segment with parameters, if text fits it.
func (n *node) take(text string, values []string) ([]string, bool) {
	switch {
	case n.checked == nil:
		return matchParts(n.segment.Parts, text, values)
	case n.segment.Kind == Param: // without groups, which allocate
		return append(values, text), text != "" && n.checked.MatchString(text)
	}
	groups := n.checked.FindStringSubmatch(text)
	if groups == nil || slices.Contains(groups, "") {
		return nil, false
	}
	return append(values, groups[1:]...), true
}

// matchParts gives each parameter at least one byte. It ends a parameter at the
// first place that the next literal fits, which never rules out a match, so
// the time is linear.
func matchParts(parts []Part, text string, values []string) ([]string, bool) {
	if last := parts[len(parts)-1]; !last.IsParam {
		trimmed, ok := strings.CutSuffix(text, last.Text)
		if !ok {
			return nil, false
		}
		parts, text = parts[:len(parts)-1], trimmed
	}
	if first := parts[0]; !first.IsParam {
		trimmed, ok := strings.CutPrefix(text, first.Text)
		if !ok {
			return nil, false
		}
		parts, text = parts[1:], trimmed
	}
	for ; len(parts) > 1 && text != ""; parts = parts[2:] {
		end := strings.Index(text[1:], parts[1].Text) + 1
		if end == 0 {
			return nil, false
		}
		values, text = append(values, text[:end]), text[end+len(parts[1].Text):]
	}
	return append(values, text), text != ""
}
