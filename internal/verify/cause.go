package verify

import (
	"slices"
	"strings"

	"routebench/internal/route"
)

// Circumstance says what is special about the smallest set of routes that shows
// a fault. The faulty route comes first.
func Circumstance(set route.Table) string {
	switch len(set) {
	case 1:
		return peculiarity(set[0])
	case 2:
		return clash(set[0], set[1])
	}
	return " among several overlapping routes"
}

func peculiarity(r route.Route) string {
	hasKind := func(kind route.Kind) bool {
		return slices.ContainsFunc(r.Segments, func(s route.Segment) bool { return s.Kind == kind })
	}
	const ordinary = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_/{}. "
	switch {
	case hasKind(route.Partial):
		return " with text and a parameter in one segment"
	case r.HasConstraint():
		return " with a constraint"
	case hasKind(route.CatchAll):
		return " with a catch-all"
	case strings.Trim(r.Loose().Shape(), ordinary) != "":
		return " with punctuation or non-ASCII text in its path"
	case len(r.Segments) > 1 && strings.HasSuffix(r.Pattern(), "/"):
		return " with a trailing slash"
	case !slices.Contains([]string{"GET", "POST", "PUT", "DELETE"}, r.Method):
		return " with the method " + r.Method
	}
	return " even on its own"
}

var kindNames = map[route.Kind]string{
	route.Literal: "a fixed segment", route.Partial: "a partly fixed segment",
	route.Param: "a parameter", route.CatchAll: "a catch-all",
}

// clash looks at where two routes part.
func clash(a, b route.Route) string {
	if a.Pattern() == b.Pattern() {
		return " where two methods share a path"
	}
	if a.PathShape() != b.PathShape() && a.Loose().PathShape() == b.Loose().PathShape() {
		return " where two routes differ only by a constraint"
	}
	if (a.Method == route.Any) != (b.Method == route.Any) {
		return " where a route for any method overlaps a route for one"
	}
	if strings.TrimSuffix(a.Shape(), "/") == strings.TrimSuffix(b.Shape(), "/") {
		return " where paths differ only in a trailing slash"
	}
	if strings.EqualFold(a.Shape(), b.Shape()) {
		return " where paths differ only in letter case"
	}
	for i := range min(len(a.Segments), len(b.Segments)) {
		x, y := a.Segments[i], b.Segments[i]
		switch {
		case slices.Equal(x.Parts, y.Parts) && x.Kind == y.Kind:
		case x.Kind != y.Kind && crosses(a.Segments[i+1:], b.Segments[i+1:], x.Kind < y.Kind):
			return " where two routes overlap, and each is more specific in one place"
		case x.Kind != y.Kind:
			return " where " + kindNames[min(x.Kind, y.Kind)] + " and " + kindNames[max(x.Kind, y.Kind)] + " share a position"
		case x.Kind == route.Literal:
			return " where two fixed segments are alike"
		case x.Kind == route.Partial:
			return " where two partly fixed segments share a position"
		case x.Parts[0].Constraint != y.Parts[0].Constraint:
			return " where one position has two constraints"
		default:
			return " where one position has two parameter names"
		}
	}
	return " where one path continues another"
}

// crosses reports whether the rest of two routes can match one path, with the
// route that was less specific before now the more specific.
func crosses(a, b []route.Segment, aLed bool) bool {
	crossed := false
	for i := range min(len(a), len(b)) {
		if a[i].Kind == route.Literal && b[i].Kind == route.Literal && a[i].Parts[0] != b[i].Parts[0] {
			return false
		}
		crossed = crossed || a[i].Kind != b[i].Kind && (a[i].Kind < b[i].Kind) != aLed
	}
	return crossed && len(a) == len(b)
}
