package verify

import (
	"strings"
	"testing"

	"routebench/internal/route"
	"routebench/internal/wire"
)

func TestCircumstance(t *testing.T) {
	for routes, want := range map[string]string{
		"GET /users/{id},GET /users/new":                    "a fixed segment and a parameter share a position",
		"GET /b/{bid},GET /b/{tender}/list":                 "two parameter names",
		"GET /mail/{e}/parts/{u},GET /mail/message/{u}/raw": "two routes overlap",
		"GET /p/{n}.diff,GET /p/{n}":                        "a partly fixed segment and a parameter share a position",
		"GET /Users,GET /users":                             "letter case",
		"GET /users/,GET /users":                            "trailing slash",
		"GET /users,GET /user":                              "two fixed segments are alike",
		"GET /{id}.json":                                    "text and a parameter",
		"GET /jobs:run":                                     "punctuation",
		"PURGE /jobs":                                       "the method PURGE",
	} {
		if got := Circumstance(route.NewTable(strings.Split(routes, ",")...)); !strings.Contains(got, want) {
			t.Errorf("%s: %q, want %q", routes, got, want)
		}
	}
}

func TestJudge(t *testing.T) {
	table := route.NewTable("GET /a/{x}", "GET /b")
	hit := route.Request{Method: "GET", Target: "/a/7", Values: []string{"7"}}
	miss := route.Request{Method: "GET", Target: "/c", Route: route.Miss}
	for _, c := range []struct {
		request route.Request
		seen    wire.Observation
		want    string
	}{
		{hit, wire.Observation{Handlers: 1, Values: []string{"7"}, Status: 200}, ""},
		{hit, wire.Observation{Handlers: 1, Values: []string{"7"}, Status: 404}, `GET /a/{x} with x="7", status 404`},
		{hit, wire.Observation{Handlers: 2, Values: []string{"7"}, Status: 200}, `GET /a/{x} with x="7", then 1 more handlers`},
		{hit, wire.Observation{Route: route.Miss, Status: 301, Location: "/a/7/"}, "no handler, status 301 to /a/7/"},
		{miss, wire.Observation{Route: route.Miss, Status: 405}, ""},
		{miss, wire.Observation{Route: route.Miss, Status: 200}, "no handler, status 200"},
		{miss, wire.Observation{Handlers: 1, Route: 1, Status: 200}, "GET /b"},
	} {
		got := ""
		if problem := Judge(table, c.request, c.seen); problem != nil {
			got = problem.Got
		}
		if got != c.want {
			t.Errorf("%+v: %q, want %q", c.seen, got, c.want)
		}
	}
}
