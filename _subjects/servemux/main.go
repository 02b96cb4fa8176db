// Subject servemux.
package main

import (
	"net/http"
	"strings"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{Param: "{name}", CatchAll: "{name...}", Encoded: true, Any: adapter.Any}, build)
}

func build(routes []adapter.Route) (http.Handler, error) {
	mux := http.NewServeMux()
	for _, route := range routes {
		pattern := strings.TrimPrefix(route.Method+" "+route.Path, adapter.Any+" ")
		if strings.HasSuffix(pattern, "/") {
			pattern += "{$}" // or it would take every path below
		}
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			route.Serve(w, r.PathValue)
		})
	}
	return mux, nil
}
