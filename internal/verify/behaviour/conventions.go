package behaviour

import (
	"net/http"
	"slices"
	"strings"

	"routebench/internal/route"
)

// convention is one way to change a good request.
type convention struct {
	name  string
	route string // what Survey tries it on
	// change reports false, or changes nothing, if it does not apply to the route.
	change func(*draft) bool
}

// draft is a request to a route, with one percent-encoded segment for each of the route's.
type draft struct {
	route    route.Route
	method   string
	segments []string
}

var conventions = []convention{
	{"%2F in a parameter", "GET /users/{id}/posts", withValue("a%2Fb")},
	{"%20 in a parameter", "GET /users/{id}/posts", withValue("a%20b")},
	{"+ in a parameter", "GET /users/{id}/posts", withValue("a+b")},
	{"dots in a parameter", "GET /users/{id}", withFinal(route.Param, "a.b.json")},
	{"dots before a suffix", "GET /calls/{id}.json", func(d *draft) bool {
		last := d.route.Segments[len(d.segments)-1].Parts
		*d.last() = "a." + *d.last()
		return len(last) == 2 && last[0].IsParam && last[0].Constraint == "" && strings.HasPrefix(last[1].Text, ".")
	}},
	{"empty parameter", "GET /users/{id}/posts", func(d *draft) bool {
		return withValue("")(d) && *d.last() != ""
	}},
	{"slash in a final parameter", "GET /users/{id}", withFinal(route.Param, "a/b")},
	{"empty catch-all", "GET /files/{path...}", withFinal(route.CatchAll, "")},
	{"extra trailing slash", "GET /docs", func(d *draft) bool {
		applies := *d.last() != "" && !d.route.HasCatchAll()
		d.segments = append(d.segments, "")
		return applies
	}},
	{"missing trailing slash", "GET /docs/", func(d *draft) bool {
		applies := *d.last() == "" && len(d.segments) > 1
		d.segments = d.segments[:len(d.segments)-1]
		return applies
	}},
	{"doubled slash", "GET /docs/api", withInserted("")},
	{".. in the path", "GET /docs/api", withInserted("x", "..")},
	{"letter case", "GET /docs", func(d *draft) bool {
		d.segments[0] = strings.ToUpper(d.segments[0])
		return d.route.Segments[0].Kind == route.Literal
	}},
	{"HEAD on a GET route", "GET /docs", withMethod(http.MethodHead)},
	{"OPTIONS on a GET route", "GET /docs", withMethod(http.MethodOptions)},
	{"wrong method", "GET /docs", withMethod(http.MethodPut)},
}

func (d *draft) last() *string { return &d.segments[len(d.segments)-1] }

// withValue changes the first parameter that fills a segment and takes any value.
func withValue(value string) func(*draft) bool {
	return func(d *draft) bool {
		at := slices.IndexFunc(d.route.Segments, func(s route.Segment) bool { return s.Kind == route.Param && s.Parts[0].Constraint == "" })
		if at >= 0 {
			d.segments[at] = value
		}
		return at >= 0
	}
}

func withFinal(kind route.Kind, value string) func(*draft) bool {
	return func(d *draft) bool {
		*d.last() = value
		last := d.route.Segments[len(d.segments)-1]
		return last.Kind == kind && last.Parts[0].Constraint == ""
	}
}

// withInserted adds segments before a second one that is literal, so that no
// parameter can be left empty or take them.
func withInserted(segments ...string) func(*draft) bool {
	return func(d *draft) bool {
		applies := len(d.segments) > 1 && d.route.Segments[1].Kind == route.Literal && d.segments[1] != ""
		d.segments = slices.Insert(d.segments, 1, segments...)
		return applies
	}
}

func withMethod(method string) func(*draft) bool {
	return func(d *draft) bool {
		d.method = method
		return d.route.Method == http.MethodGet
	}
}
