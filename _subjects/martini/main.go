// Subject martini.
package main

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/go-martini/martini"

	"routebench/adapter"
)

func main() {
	martini.Env = martini.Prod
	adapter.Main(adapter.Syntax{
		Param: ":name", AfterText: ":name", BeforeText: "(?P<name>[^/]+)",
		CatchAll: "**", CatchAllKey: "_1", Text: literal, Constrain: constrain, Any: "*",
	}, build)
}

// literal quotes text, since the whole pattern is a regular expression.
func literal(text string, _, _ bool) (string, bool) {
	return strings.ReplaceAll(regexp.QuoteMeta(text), ":", `\x3a`), true
}

// constrain makes groups capture, since a colon would start a parameter.
func constrain(p adapter.Constrained) (string, bool) {
	expression := strings.ReplaceAll(p.Regexp, "(?:", "(")
	return "(?P<" + p.Name + ">" + expression + ")", !strings.Contains(expression, ":")
}

func build(routes []adapter.Route) (http.Handler, error) {
	router := martini.NewRouter()
	for _, route := range routes {
		router.AddRoute(route.Method, route.Path, func(w http.ResponseWriter, params martini.Params) {
			route.Serve(w, func(name string) string { return params[name] })
		})
	}
	m := martini.New()
	m.Action(router.Handle)
	return m, nil
}
