package shop

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Password opens every member's account.
const Password = "s3cret-password"

// Checkout is a .http file for Members. It takes PASSWORD from the environment, and user from --data.
const Checkout = `### login
# @setup
POST /login
Content-Type: application/json

{"user": "{{user}}", "password": "{{$processEnv PASSWORD}}"}

### create
# @flow checkout
# @expect-status 201
POST /orders
Authorization: Bearer {{login.response.body.$.token}}

### read
# @flow checkout
# @expect-json /id {{create.response.body.$.id}}
# @expect-json /user "{{user}}"
GET /orders/{{create.response.body.$.id}}
Authorization: Bearer {{login.response.body.$.token}}

### cancel
# @flow checkout
# @expect-status 204
DELETE {{create.response.headers.Location}}
Authorization: Bearer {{login.response.body.$.token}}
`

// Members is a shop whose customers log in. It accepts only a token that it gave, together with that login's cookie,
// and shows an order only to its owner. Its error responses repeat what they were sent.
type Members struct {
	Work     func(endpoint string) // optional; runs before each response
	Lifetime time.Duration         // of a token; any where 0
	Prefix   string                // of its tokens, cookies and ids

	mutex    sync.Mutex
	sessions map[string]session // by token
	orders   map[string]string  // their owners
	served   map[string]int
}

type session struct {
	user, cookie string
	began        time.Time
}

// Ledger says how many requests each endpoint got, and how many orders were left.
func (m *Members) Ledger() (served map[string]int, orders int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return maps.Clone(m.served), len(m.orders)
}

// Handler serves the endpoints that Checkout names, GET /health and GET /chat.
func (m *Members) Handler() http.Handler {
	m.sessions, m.orders, m.served = map[string]session{}, map[string]string{}, map[string]int{}
	mux := http.NewServeMux()
	handle := func(name, pattern string, respond func(w http.ResponseWriter, r *http.Request, user string) (int, map[string]any)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if m.Work != nil {
				m.Work(name)
			}
			m.mutex.Lock()
			m.served[name]++
			status, body := http.StatusUnauthorized, map[string]any{"refused": r.Header}
			if user := m.userOf(r); user != "" || name == "login" {
				status, body = respond(w, r, user)
			}
			m.mutex.Unlock()
			write(w, r, status, body)
		})
	}
	handle("login", "POST /login", m.login)
	handle("create", "POST /orders", func(w http.ResponseWriter, _ *http.Request, user string) (int, map[string]any) {
		id := m.Prefix + rand.Text()
		m.orders[id] = user
		w.Header().Set("Location", "/orders/"+id)
		return http.StatusCreated, map[string]any{"id": id}
	})
	handle("read", "GET /orders/{id}", func(_ http.ResponseWriter, r *http.Request, user string) (int, map[string]any) {
		if m.orders[r.PathValue("id")] != user {
			return http.StatusNotFound, map[string]any{"missing": r.PathValue("id")}
		}
		return http.StatusOK, map[string]any{"id": r.PathValue("id"), "user": user, "sent": r.Header}
	})
	handle("cancel", "DELETE /orders/{id}", func(_ http.ResponseWriter, r *http.Request, _ string) (int, map[string]any) {
		delete(m.orders, r.PathValue("id"))
		return http.StatusNoContent, nil
	})
	mux.HandleFunc("GET /chat", Chat)
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, r *http.Request) { write(w, r, http.StatusOK, map[string]any{"ok": true}) })
	return mux
}

func (m *Members) login(w http.ResponseWriter, r *http.Request, _ string) (int, map[string]any) {
	var sent struct{ User, Password string }
	if err := json.NewDecoder(r.Body).Decode(&sent); err != nil || sent.Password != Password || sent.User == "banned" {
		return http.StatusForbidden, nil
	}
	token, cookie := m.Prefix+rand.Text(), m.Prefix+rand.Text()
	m.sessions[token] = session{sent.User, cookie, time.Now()}
	http.SetCookie(w, &http.Cookie{Name: "sid", Value: cookie, HttpOnly: true})
	return http.StatusOK, map[string]any{"token": token}
}

func (m *Members) userOf(r *http.Request) string {
	found := m.sessions[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	if cookie, err := r.Cookie("sid"); err != nil || cookie.Value != found.cookie || m.Lifetime > 0 && time.Since(found.began) > m.Lifetime {
		return ""
	}
	return found.user
}

// Chat streams as its query says: the first event after the time first, and the others a gap apart. It
// has no end without a number of events, and sends NDJSON if it is given lines.
func Chat(w http.ResponseWriter, r *http.Request) {
	first, _ := time.ParseDuration(r.FormValue("first"))
	gap, _ := time.ParseDuration(r.FormValue("gap"))
	events, _ := strconv.Atoi(r.FormValue("events"))
	contentType, event := "text/event-stream", "data: {\"n\": %d}\n\n"
	if r.Form.Has("lines") {
		contentType, event = "application/x-ndjson", "{\"n\": %d}\n"
	}
	w.Header().Set("Content-Type", contentType)
	due := time.Now().Add(first)
	for n := 0; (n < events || events == 0) && http.NewResponseController(w).Flush() == nil && r.Context().Err() == nil; n++ {
		time.Sleep(time.Until(due))
		fmt.Fprintf(w, event, n)
		due = due.Add(gap)
	}
}
