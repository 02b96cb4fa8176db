package main

import (
	"net/http"
	"slices"

	"github.com/julienschmidt/httprouter"

	"routebench/adapter"
)

// httprouter has neither groups nor middleware. The application's wraps the router,
// and a group's wraps each of its handlers.
func init() {
	adapter.Service(func(app adapter.Group) (http.Handler, error) {
		router := httprouter.New()
		fill(router, app, nil)
		var handler http.Handler = router
		for _, middleware := range slices.Backward(app.Middleware) {
			handler = middleware.Wrap(handler)
		}
		return handler, nil
	})
}

func fill(router *httprouter.Router, group adapter.Group, chain []adapter.Middleware) {
	for _, inner := range group.Groups {
		fill(router, inner, slices.Concat(chain, inner.Middleware))
	}
	for _, route := range group.Routes {
		handle := func(w http.ResponseWriter, r *http.Request, params httprouter.Params) {
			route.ServeStandard(w, r, params.ByName)
		}
		for _, middleware := range slices.Backward(chain) {
			handle = wrap(middleware, handle)
		}
		router.Handle(route.Method, route.FullPath, handle)
	}
}

func wrap(middleware adapter.Middleware, next httprouter.Handle) httprouter.Handle {
	if middleware == adapter.CheckToken {
		return func(w http.ResponseWriter, r *http.Request, params httprouter.Params) {
			if r.Header.Get("Authorization") != adapter.Authorization {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			next(w, r, params)
		}
	}
	return func(w http.ResponseWriter, r *http.Request, params httprouter.Params) {
		middleware.Mark()
		next(w, r, params)
	}
}
