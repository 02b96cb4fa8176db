package main

import (
	"net/http"

	"github.com/uptrace/bunrouter"

	"routebench/adapter"
)

func init() {
	adapter.Service(func(app adapter.Group) (http.Handler, error) {
		router := bunrouter.New(use(app))
		fill(&router.Group, app)
		return router, nil
	})
}

func fill(router *bunrouter.Group, group adapter.Group) {
	for _, inner := range group.Groups {
		fill(router.NewGroup(inner.Prefix, use(inner)), inner)
	}
	for _, route := range group.Routes {
		router.Handle(route.Method, route.Path, func(w http.ResponseWriter, req bunrouter.Request) error {
			route.ServeStandard(w, req.Request, req.Params().ByName)
			return nil
		})
	}
}

func use(group adapter.Group) bunrouter.GroupOption {
	var all []bunrouter.MiddlewareFunc
	for _, middleware := range group.Middleware {
		all = append(all, func(next bunrouter.HandlerFunc) bunrouter.HandlerFunc { return wrap(middleware, next) })
	}
	return bunrouter.Use(all...)
}

func wrap(middleware adapter.Middleware, next bunrouter.HandlerFunc) bunrouter.HandlerFunc {
	switch middleware {
	case adapter.Recover:
		return func(w http.ResponseWriter, req bunrouter.Request) error {
			defer func() {
				if recover() != nil {
					http.Error(w, adapter.Recovered, http.StatusInternalServerError)
				}
			}()
			return next(w, req)
		}
	case adapter.CopyRequestID:
		return func(w http.ResponseWriter, req bunrouter.Request) error {
			w.Header().Set(adapter.RequestIDHeader, req.Header.Get(adapter.RequestIDHeader))
			return next(w, req)
		}
	case adapter.CheckToken:
		return func(w http.ResponseWriter, req bunrouter.Request) error {
			if req.Header.Get("Authorization") != adapter.Authorization {
				w.WriteHeader(http.StatusUnauthorized)
				return nil
			}
			return next(w, req)
		}
	}
	return func(w http.ResponseWriter, req bunrouter.Request) error {
		middleware.Mark()
		return next(w, req)
	}
}
