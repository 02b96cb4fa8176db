package adapter

import (
	"encoding/json"
	"net/http"

	"routebench/internal/workload/scenario"
)

// Wrap is the middleware in net/http's form, for a router that has no other.
func (m Middleware) Wrap(next http.Handler) http.Handler {
	switch m {
	case Recover:
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			defer func() {
				if recover() != nil {
					http.Error(w, Recovered, http.StatusInternalServerError)
				}
			}()
			next.ServeHTTP(w, r)
		})
	case CopyRequestID:
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set(RequestIDHeader, r.Header.Get(RequestIDHeader))
			next.ServeHTTP(w, r)
		})
	case CheckToken:
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != Authorization {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.Mark()
		next.ServeHTTP(w, r)
	})
}

// ServeStandard is the body of a handler of any Kind, for a router that leaves queries
// and JSON to the standard library. param reads the parameters of the path.
func (e Endpoint) ServeStandard(w http.ResponseWriter, r *http.Request, param func(name string) string) {
	switch e.Kind {
	case ReadParams:
		e.Serve(w, param)
	case ReadQuery:
		e.Serve(w, r.URL.Query().Get)
	default:
		e.takeOrder(w, r, param)
	}
}

func (e Endpoint) takeOrder(w http.ResponseWriter, r *http.Request, param func(name string) string) {
	var order Order
	switch {
	case json.NewDecoder(r.Body).Decode(&order) != nil || order.Validate() != nil:
		w.WriteHeader(http.StatusBadRequest)
	case e.Kind == BindOrder:
		Place(&order, "", "")
	default:
		w.Header().Set("Content-Type", scenario.JSONType)
		w.WriteHeader(http.StatusCreated)
		_ = json.NewEncoder(w).Encode(Place(&order, param("shop"), r.URL.Query().Get("currency"))) // a client that has gone is the generator's to count
	}
}
