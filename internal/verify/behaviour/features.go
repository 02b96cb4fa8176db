package behaviour

import (
	"net/http"
	"strconv"
	"strings"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/verify"
	"routebench/internal/wire"
)

// feature is something that a table may need. A router has it if it takes the
// routes, and every one of them and every listed request goes where the
// reference matcher says.
type feature struct {
	name     string
	routes   []string
	requests []string // with decoded paths; the first is shown, and the others are near misses
}

const twoNames = "two names at one position"

var features = []feature{
	{"literal beside a parameter",
		[]string{"GET /person/login/", "GET /person/{uid}/logout/"}, []string{"GET /person/7/logout/"}},
	{twoNames,
		[]string{"GET /bids/{bid}", "GET /bids/{tender}/list"}, []string{"GET /bids/7/list"}},
	{"crossing routes",
		[]string{"GET /mail/{e}/parts/{u}", "GET /mail/message/{u}/raw"}, []string{"GET /mail/7/parts/8"}},
	{"backtracking",
		[]string{"GET /users/new/a", "GET /users/{id}/b"}, []string{"GET /users/new/b"}},
	{"literal that starts another",
		[]string{"GET /user", "GET /users"}, []string{"GET /users"}},
	{"routes that end in a slash",
		[]string{"GET /t/{id}/two/", "GET /t/three/"}, []string{"GET /t/7/two/"}},
	{"routes apart by a final slash",
		[]string{"GET /docs", "GET /docs/"}, []string{"GET /docs/"}},
	{"routes apart by case",
		[]string{"GET /items", "GET /Items"}, []string{"GET /items"}},
	{"catch-all",
		[]string{"GET /files/{path...}"}, []string{"GET /files/a/b.txt"}},
	{"catch-all beside a literal",
		[]string{"GET /files/index", "GET /files/{path...}"}, []string{"GET /files/index/b"}},
	{"text after a parameter",
		[]string{"GET /calls/{id}.json"}, []string{"GET /calls/7.json", "GET /calls/7.yaml"}},
	{"suffix beside a parameter",
		[]string{"GET /pulls/{id}", "GET /pulls/{id}.diff"}, []string{"GET /pulls/7.diff"}},
	{"text before a parameter",
		[]string{"GET /thumbnail.{ext}"}, []string{"GET /thumbnail.png", "GET /original.png"}},
	{"two parameters in a segment",
		[]string{"GET /compare/{base}...{head}"}, []string{"GET /compare/main...fix"}},
	{"verb after a parameter",
		[]string{"GET /jobs/{id}:apply"}, []string{"GET /jobs/7:apply", "GET /jobs/7:other"}},
	{"literal colon",
		[]string{"GET /jobs:batch"}, []string{"GET /jobs:batch", "GET /jobs:other"}},
	{"non-ASCII literal",
		[]string{"GET /café/{id}"}, []string{"GET /café/7"}},
	{"underscore in a name",
		[]string{"GET /users/{user_id}"}, []string{"GET /users/7"}},
	{"hyphen or dot in a name",
		[]string{"GET /users/{user-id}/keys/{key.id}"}, []string{"GET /users/7/keys/8"}},
	{"own HEAD and OPTIONS routes",
		[]string{"GET /ping", "HEAD /ping", "OPTIONS /ping", "PATCH /ping"}, []string{"HEAD /ping"}},
	{"unusual method",
		[]string{"QUERY /search"}, []string{"QUERY /search", "GET /search"}},
}

func (f feature) question() question {
	table := route.NewTable(f.routes...)
	reference := route.NewGenerator(table, 1)
	var required []route.Request
	for _, line := range f.requests {
		method, path, _ := strings.Cut(line, " ")
		required = append(required, reference.Request(method, path))
	}
	for _, r := range table {
		required = append(required, reference.Request(r.Method, plainPath(r)))
	}
	return question{trial{table: table, required: required}, func(findings []finding) []result.Probe {
		shown := required[0]
		probe := result.Probe{
			Name: f.name, Group: result.GroupFeature, Routes: f.routes,
			Request: shown.String(), Expected: "no route",
		}
		if shown.Route != route.Miss {
			probe.Expected = verify.Describe(table, wire.Observation{Handlers: 1, Route: shown.Route, Values: shown.Values, Status: http.StatusOK})
		}
		for _, found := range findings {
			probe.Answers = append(probe.Answers, found.Answer)
		}
		return []result.Probe{probe}
	}}
}

// plainPath gives a route's parameters the values 7, 8 and so on.
func plainPath(r route.Route) string {
	var path strings.Builder
	value := 7
	for _, segment := range r.Segments {
		path.WriteByte('/')
		for _, part := range segment.Parts {
			if part.IsParam {
				part.Text = strconv.Itoa(value)
				value++
			}
			path.WriteString(part.Text)
		}
	}
	return path.String()
}
