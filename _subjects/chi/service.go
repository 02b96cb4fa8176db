package main

import (
	"cmp"
	"net/http"

	"github.com/go-chi/chi/v5"

	"routebench/adapter"
)

func init() {
	adapter.Service(func(app adapter.Group) (http.Handler, error) {
		router := chi.NewRouter()
		fill(router, app)
		return router, nil
	})
}

func fill(router chi.Router, group adapter.Group) {
	for _, middleware := range group.Middleware {
		router.Use(middleware.Wrap)
	}
	for _, inner := range group.Groups {
		router.Route(inner.Prefix, func(mounted chi.Router) { fill(mounted, inner) })
	}
	for _, route := range group.Routes {
		router.MethodFunc(route.Method, cmp.Or(route.Path, "/"), func(w http.ResponseWriter, r *http.Request) {
			route.ServeStandard(w, r, func(name string) string { return chi.URLParam(r, name) })
		})
	}
}
