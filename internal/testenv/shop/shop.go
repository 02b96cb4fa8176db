// Package shop is a small service as users have them, for tests: it wants a token, takes
// POSTs, gives answers that change, and gzips on request.
package shop

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Token opens every endpoint.
const Token = "s3cret-token"

// Requests is a .http file for it. It takes TOKEN from the environment, and sku from --data.
const Requests = `@host = http://localhost:8080

### order
# @weight 4
# @expect-json /state "paid"
# @expect-json /id "{{id}}"
@id = {{$randomInt 1 100000000}}
GET {{host}}/orders/{{id}}
Authorization: Bearer {{$processEnv TOKEN}}

### search
# @weight 2
# @expect-contains "results"
GET {{host}}/search?q={{sku}}&at={{$timestamp}}
Authorization: Bearer {{$processEnv TOKEN}}
Accept-Encoding: gzip

### create
# @weight 2
# @expect-status 201
# @expect-json /sku "{{sku}}"
POST {{host}}/orders
Authorization: Bearer {{$processEnv TOKEN}}
Content-Type: application/json

{"sku": "{{sku}}", "key": "{{$uuid}}", "note": "s3cret-body"}

### customer
GET {{host}}/customers/{{$uuid}}
Authorization: Bearer {{$processEnv TOKEN}}

### cancel
# @expect-status 204
DELETE {{host}}/orders/{{$randomInt 1 100000000}}
Authorization: Bearer {{$processEnv TOKEN}}
`

// Data is rows for it, which need escaping.
const Data = "sku\ns3cret-1\n\"s3cret \"\"2\"\" & more\"\ns3cret/é\n"

// Shop is the service. Its zero value is sound and fast.
type Shop struct {
	Work      func(endpoint string) // optional; runs before each answer
	FailEvery int64                 // one in so many requests gets a 503
	DBDown    bool                  // every answer is 200, with an error in its body

	Served atomic.Int64
}

var zippers = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// Handler serves the endpoints that Requests names.
func (s *Shop) Handler() http.Handler {
	mux := http.NewServeMux()
	handle := func(name, pattern string, status int, answer func(*http.Request) map[string]any) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			switch served := s.Served.Add(1); {
			case r.Header.Get("Authorization") != "Bearer "+Token:
				http.Error(w, "no such token: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
			case s.FailEvery > 0 && served%s.FailEvery == 0:
				http.Error(w, "busy", http.StatusServiceUnavailable)
			case s.DBDown:
				write(w, r, http.StatusOK, map[string]any{"error": "db down"})
			default:
				if s.Work != nil {
					s.Work(name)
				}
				write(w, r, status, answer(r))
			}
		})
	}
	handle("order", "GET /orders/{id}", http.StatusOK, func(r *http.Request) map[string]any {
		return map[string]any{"id": r.PathValue("id"), "state": "paid"}
	})
	handle("search", "GET /search", http.StatusOK, func(r *http.Request) map[string]any {
		return map[string]any{"results": []string{r.FormValue("q")}}
	})
	handle("create", "POST /orders", http.StatusCreated, func(r *http.Request) map[string]any {
		order := map[string]any{}
		_ = json.NewDecoder(r.Body).Decode(&order) // a malformed one shows in the answer
		return order
	})
	handle("customer", "GET /customers/{id}", http.StatusOK, func(r *http.Request) map[string]any {
		return map[string]any{"id": r.PathValue("id")}
	})
	handle("cancel", "DELETE /orders/{id}", http.StatusNoContent, func(*http.Request) map[string]any { return nil })
	return mux
}

func write(w http.ResponseWriter, r *http.Request, status int, answer map[string]any) {
	var body io.Writer = w
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		zipper := zippers.Get().(*gzip.Writer)
		defer zippers.Put(zipper)
		defer zipper.Close()
		zipper.Reset(w)
		body = zipper
		w.Header().Set("Content-Encoding", "gzip")
	}
	w.Header().Set("Content-Type", "application/json")
	if w.WriteHeader(status); answer != nil {
		answer["at"] = time.Now().UnixNano()
		_ = json.NewEncoder(body).Encode(answer)
	}
}
