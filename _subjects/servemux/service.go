package main

import (
	"net/http"

	"routebench/adapter"
)

func init() {
	adapter.Service(func(app adapter.Group) (http.Handler, error) { return handlerOf(app), nil })
}

// handlerOf makes each group a mux of its own, since ServeMux has no groups.
func handlerOf(group adapter.Group) http.Handler {
	mux := http.NewServeMux()
	for _, inner := range group.Groups {
		mounted := handlerOf(inner)
		mux.Handle(inner.FullPrefix, mounted)
		mux.Handle(inner.FullPrefix+"/", mounted)
	}
	for _, route := range group.Routes {
		mux.HandleFunc(route.Method+" "+route.FullPath, func(w http.ResponseWriter, r *http.Request) {
			route.ServeStandard(w, r, r.PathValue)
		})
	}
	var handler http.Handler = mux
	for i := len(group.Middleware) - 1; i >= 0; i-- {
		handler = group.Middleware[i].Wrap(handler)
	}
	return handler
}
