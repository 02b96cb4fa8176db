// Subject grpc-gateway.
package main

import (
	"net/http"
	"slices"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: "{name}", BeforeText: "{name}", CatchAll: "{name=**}", Reserved: "{}", Text: literal,
	}, build)
}

// literal allows only a verb beside a parameter, as in /{id}:cancel. A segment of stars is a wildcard.
func literal(text string, afterParam, beforeParam bool) (string, bool) {
	return text, text != "*" && text != "**" && !beforeParam && (!afterParam || strings.HasPrefix(text, ":"))
}

func build(routes []adapter.Route) (http.Handler, error) {
	mux := runtime.NewServeMux()
	for _, route := range slices.Backward(routes) { // the last registered wins
		err := mux.HandlePath(route.Method, route.Path, func(w http.ResponseWriter, _ *http.Request, params map[string]string) {
			route.Serve(w, func(name string) string { return params[name] })
		})
		if err != nil {
			return nil, err
		}
	}
	return mux, nil
}
