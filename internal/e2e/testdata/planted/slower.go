package main

import (
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

var (
	spare    http.Request
	spareURL url.URL
	read     int //nolint:unused // storing it keeps the reads
)

// slower now and then routes an earlier request again, and reads its parameters.
// With the counting, that takes a tenth more time; the calibration prints how much.
func slower(mux *http.ServeMux) http.Handler {
	var method, path string
	served := 0
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		served++
		switch served % 15 {
		case 1:
			method, path = r.Method, r.URL.Path
		case 0:
			spareURL = url.URL{Path: path}
			spare = http.Request{Method: method, URL: &spareURL, Host: r.Host, RequestURI: path}
			mux.ServeHTTP(w, &spare)
		}
		mux.ServeHTTP(w, r)
	})
}

func readAll(pattern string, r *http.Request) {
	for {
		_, rest, found := strings.Cut(pattern, "{")
		if !found {
			return
		}
		var name string
		name, pattern, _ = strings.Cut(rest, "}")
		read += len(r.PathValue(name))
	}
}

// rareWork stops once in 200,000 requests, for longer than it takes to route them.
func rareWork(mux *http.ServeMux) http.Handler {
	var served atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if served.Add(1)%200_000 == 0 {
			time.Sleep(300 * time.Millisecond)
		}
		mux.ServeHTTP(w, r)
	})
}
