package main

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"slices"

	"routebench/adapter"
)

var fault = os.Getenv("FAULT")

func init() {
	adapter.Service(func(app adapter.Group) (http.Handler, error) {
		mux := http.NewServeMux()
		fill(mux, app, nil)
		return mux, nil
	})
}

func fill(mux *http.ServeMux, group adapter.Group, outer []adapter.Middleware) {
	chain := slices.Concat(outer, group.Middleware)
	for _, inner := range group.Groups {
		fill(mux, inner, chain)
		if fault == "leaks" {
			chain = slices.Concat(chain, inner.Middleware)
		}
	}
	for _, route := range group.Routes {
		mux.Handle(route.Method+" "+route.FullPath, wrap(slices.Clone(chain), handlerOf(route)))
	}
}

func wrap(chain []adapter.Middleware, bare http.Handler) http.Handler {
	switch {
	case fault == "skips" && len(chain) > 0:
		chain = chain[1:]
	case fault == "twice":
		chain = slices.Concat(chain, chain)
	case fault == "no-token":
		chain = slices.DeleteFunc(chain, func(m adapter.Middleware) bool { return m == adapter.CheckToken })
	}
	if fault != "reversed" {
		slices.Reverse(chain)
	}
	handler, served := bare, 0
	if fault == "after" {
		handler = http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})
	}
	for _, middleware := range chain {
		handler = middleware.Wrap(handler)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		served++
		skips := fault == "skips-later" && served > 600 // which only timing reaches
		if skips || fault == "after" {
			bare.ServeHTTP(w, r)
		}
		if !skips {
			handler.ServeHTTP(w, r)
		}
	})
}

func handlerOf(route adapter.Endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case fault == "no-validation" && route.Kind == adapter.BindOrder:
			var order adapter.Order
			_ = json.NewDecoder(r.Body).Decode(&order)
			adapter.Place(&order, "", "")
		case fault == "raw-query" && route.Kind == adapter.ReadQuery:
			route.Serve(w, func(name string) string { return url.QueryEscape(r.URL.Query().Get(name)) })
		default:
			route.ServeStandard(w, r, r.PathValue)
		}
	}
}
