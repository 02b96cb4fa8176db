// Subject gorouter.
package main

import (
	"net/http"
	"strings"

	"github.com/vardius/gorouter/v4"
	"github.com/vardius/gorouter/v4/context"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{Param: "{name}", Constrain: constrain}, build)
}

// constrain makes groups capture, since a second colon would hide the expression.
func constrain(p adapter.Constrained) (string, bool) {
	expression := strings.ReplaceAll(p.Regexp, "(?:", "(")
	return "{" + p.Name + ":^(" + expression + ")$}", !strings.Contains(expression, ":")
}

func build(routes []adapter.Route) (http.Handler, error) {
	router := gorouter.New()
	for _, route := range routes {
		router.Handle(route.Method, route.Path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			params, _ := context.Parameters(r.Context())
			route.Serve(w, params.Value)
		}))
	}
	return router, nil
}
