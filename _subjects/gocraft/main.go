// Subject gocraft.
package main

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/gocraft/web"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: ":name", CatchAll: ":*", CatchAllKey: "*", Text: literal, Constraint: ":name:(?:regexp)",
	}, build)
}

// literal refuses a segment that would be read as a parameter.
func literal(text string, _, _ bool) (string, bool) {
	return text, !strings.HasPrefix(text, ":")
}

var register = map[string]func(*web.Router, string, any) *web.Router{
	"GET": (*web.Router).Get, "HEAD": (*web.Router).Head, "POST": (*web.Router).Post,
	"PUT": (*web.Router).Put, "PATCH": (*web.Router).Patch, "DELETE": (*web.Router).Delete,
	"OPTIONS": (*web.Router).Options,
}

func build(routes []adapter.Route) (http.Handler, error) {
	router := web.New(struct{}{})
	for _, route := range routes {
		add := register[route.Method]
		if add == nil {
			return nil, fmt.Errorf("gocraft/web has no way to register %s", route.Method)
		}
		add(router, route.Path, func(w web.ResponseWriter, r *web.Request) {
			route.Serve(w, func(name string) string { return r.PathParams[name] })
		})
	}
	return router, nil
}
