package main

import (
	"net/http"

	"github.com/gorilla/mux"

	"routebench/adapter"
)

func init() {
	adapter.Service(func(app adapter.Group) (http.Handler, error) {
		router := mux.NewRouter()
		fill(router, app)
		return router, nil
	})
}

func fill(router *mux.Router, group adapter.Group) {
	for _, middleware := range group.Middleware {
		router.Use(middleware.Wrap)
	}
	for _, inner := range group.Groups {
		fill(router.PathPrefix(inner.Prefix).Subrouter(), inner)
	}
	for _, route := range group.Routes {
		router.HandleFunc(route.Path, func(w http.ResponseWriter, r *http.Request) {
			vars := mux.Vars(r)
			route.ServeStandard(w, r, func(name string) string { return vars[name] })
		}).Methods(route.Method)
	}
}
