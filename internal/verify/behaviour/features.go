package behaviour

import (
	"net/http"
	"strings"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/verify"
	"routebench/internal/wire"
)

// feature is something that a table may need. A router has it if it takes the
// routes, and every one of them and every listed request goes where the
// reference matcher says. Its routes need nothing else that a router may lack,
// except what the feature builds on.
type feature struct {
	name     string
	routes   []string
	requests []string // with decoded paths; the first is shown, and the others are near misses
}

const (
	twoNames   = "two names at one position"
	constraint = "constraint"
	anyMethod  = "any method"
)

var features = []feature{
	{"literal beside a parameter",
		[]string{"GET /person/login", "GET /person/{uid}/logout"}, []string{"GET /person/7/logout"}},
	{twoNames,
		[]string{"GET /bids/{bid}", "GET /bids/{tender}/list"}, []string{"GET /bids/7/list"}},
	{"crossing routes",
		[]string{"GET /mail/{e}/parts/{u}", "GET /mail/message/{u}/raw"}, []string{"GET /mail/7/parts/8"}},
	// The routes with {x} keep the dead end in the tree of a router that files literal paths apart.
	{"backtracking",
		[]string{"GET /users/new/a", "GET /users/new/a/{x}", "GET /users/{id}/b"}, []string{"GET /users/new/b"}},
	{"literal that starts another",
		[]string{"GET /user", "GET /users"}, []string{"GET /users"}},
	{"routes that end in a slash",
		[]string{"GET /t/{id}/two/", "GET /one/"}, []string{"GET /t/7/two/"}},
	{"routes apart by a final slash",
		[]string{"GET /docs", "GET /docs/"}, []string{"GET /docs/"}},
	{"routes apart by case",
		[]string{"GET /items", "GET /Items"}, []string{"GET /items"}},
	{"catch-all",
		[]string{"GET /files/{path...}"}, []string{"GET /files/a/b"}},
	{"catch-all beside a literal",
		[]string{"GET /files/index", "GET /files/{path...}"}, []string{"GET /files/a/b"}},
	{"backtracking into a catch-all",
		[]string{"GET /files/index", "GET /files/index/a/{x}", "GET /files/{path...}"}, []string{"GET /files/index/b"}},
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
	{"hyphen in a name",
		[]string{"GET /users/{user-id}"}, []string{"GET /users/7"}},
	{"dot in a name",
		[]string{"GET /users/{user.id}"}, []string{"GET /users/7"}},
	{constraint,
		[]string{"GET /users/{id:[0-9]+}"}, []string{"GET /users/7", "GET /users/7x", "GET /users/x7"}},
	{"routes apart by a constraint",
		[]string{"GET /users/{id:[0-9]+}", "GET /users/{name}"}, []string{"GET /users/ada"}},
	{anyMethod,
		[]string{"ANY /hook"}, []string{"POST /hook", "GET /hook", "DELETE /hook"}},
	{"any method beside one method",
		[]string{"ANY /hook", "GET /hook"}, []string{"GET /hook"}},
	{"any method crossing one method",
		[]string{"ANY /api", "GET /{page}"}, []string{"GET /api"}},
	{"own HEAD route",
		[]string{"GET /ping", "HEAD /ping"}, []string{"HEAD /ping"}},
	{"own OPTIONS route",
		[]string{"GET /ping", "OPTIONS /ping"}, []string{"OPTIONS /ping"}},
	{"unusual method",
		[]string{"QUERY /search"}, []string{"QUERY /search", "GET /search"}},
}

// required gives the table, and the requests that must go right on it.
func (f feature) required() (table route.Table, required []route.Request) {
	table = route.NewTable(f.routes...)
	reference := route.NewGenerator(table, 1)
	for _, line := range f.requests {
		method, path, _ := strings.Cut(line, " ")
		required = append(required, reference.Request(method, path))
	}
	for index, r := range table {
		request := reference.Request(r.Example())
		if request.Route != index {
			request = reference.For(index)
		}
		required = append(required, request)
	}
	return table, required
}

func (f feature) question() question {
	table, required := f.required()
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
