// Subject gorilla.
package main

import (
	"net/http"

	"github.com/gorilla/mux"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: "{name}", AfterText: "{name}", BeforeText: "{name}", CatchAll: "{name:.*}",
		Constraint: "{name:regexp}", Any: adapter.Any,
	}, build)
}

func build(routes []adapter.Route) (http.Handler, error) {
	router := mux.NewRouter()
	for _, route := range routes {
		added := router.HandleFunc(route.Path, func(w http.ResponseWriter, r *http.Request) {
			vars := mux.Vars(r)
			route.Serve(w, func(name string) string { return vars[name] })
		})
		if route.Method != adapter.Any {
			added.Methods(route.Method)
		}
		if err := added.GetError(); err != nil {
			return nil, err
		}
	}
	return router, nil
}
