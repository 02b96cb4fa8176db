// Subject iris.
package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/kataras/iris/v12"
	"github.com/kataras/iris/v12/core/router"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: "{name}", CatchAll: "{name:path}", Text: literal, Constrain: constrain,
		Any: adapter.Any, AnyExclusive: true,
	}, build)
}

// literal refuses a segment that would be read as a parameter or a catch-all.
func literal(text string, _, _ bool) (string, bool) {
	return text, strings.IndexAny(text, ":*") != 0
}

// constrain anchors each alternative. It takes no group, since the first closing
// parenthesis ends the expression.
func constrain(p adapter.Constrained) (string, bool) {
	return "{" + p.Name + ":string regexp(^" + strings.ReplaceAll(p.Regexp, "|", "$|^") + "$)}", !strings.Contains(p.Regexp, "(")
}

// broadestFirst puts routes with a constraint last and in reverse: of routes
// that differ only so, iris tries the last first.
func broadestFirst(routes []adapter.Route) []adapter.Route {
	var plain, constrained []adapter.Route
	for _, route := range routes {
		if strings.Contains(route.Path, " regexp(") {
			constrained = append(constrained, route)
		} else {
			plain = append(plain, route)
		}
	}
	slices.Reverse(constrained)
	return append(plain, constrained...)
}

func build(routes []adapter.Route) (http.Handler, error) {
	app := iris.New()
	for _, route := range broadestFirst(routes) {
		handler := func(ctx iris.Context) { route.Serve(ctx.ResponseWriter(), ctx.Params().Get) }
		var added []*router.Route
		if route.Method == adapter.Any {
			added = app.Any(route.Path, handler)
		} else {
			added = append(added, app.Handle(route.Method, route.Path, handler))
		}
		if len(added) == 0 || slices.Contains(added, nil) { // iris only logs why
			return nil, fmt.Errorf("iris did not register %s %s", route.Method, route.Path)
		}
	}
	return app, app.Build()
}
