// Subject chi.
package main

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: "{name}", AfterText: "{name}", BeforeText: "{name}",
		CatchAll: "*", CatchAllKey: "*", Reserved: "*",
		Constraint: "{name:(?:regexp)}", Any: adapter.Any, AnyExclusive: true,
	}, build)
}

func build(routes []adapter.Route) (http.Handler, error) {
	router := chi.NewRouter()
	for _, route := range routes {
		handler := func(w http.ResponseWriter, r *http.Request) {
			route.Serve(w, func(name string) string { return chi.URLParam(r, name) })
		}
		if route.Method == adapter.Any {
			router.HandleFunc(route.Path, handler)
			continue
		}
		chi.RegisterMethod(route.Method) // needed for an unusual one
		router.MethodFunc(route.Method, route.Path, handler)
	}
	return router, nil
}
