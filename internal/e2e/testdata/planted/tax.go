package main

import (
	"log"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// taxed makes a saturated server on one CPU spend a share more on each request,
// its kernel time included, however fast the machine is at the moment: it spins
// for that share of the time since it last did so.
func taxed(mux http.Handler, percent string) http.Handler {
	share, err := strconv.ParseFloat(percent, 64)
	if err != nil {
		log.Fatal(err)
	}
	share /= 100
	const every = 8
	const longest = time.Millisecond // over this, it was frozen or idle
	var lock sync.Mutex
	var served int
	var last time.Time
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lock.Lock()
		if served++; served%every == 0 {
			now := time.Now()
			for until := now.Add(time.Duration(share * float64(min(now.Sub(last), longest)))); now.Before(until); {
				now = time.Now()
			}
			last = now
		}
		lock.Unlock()
		mux.ServeHTTP(w, r)
	})
}
