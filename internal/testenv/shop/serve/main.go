// Serve runs the shop on HOST and PORT. Each endpoint computes for a while, and the one
// that SLOWER names for 10% longer. With MEMBERS set, its customers log in.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"sync/atomic"

	"routebench/internal/testenv/shop"
)

// steps take about a nanosecond and a half each.
var steps = map[string]int{"order": 50_000, "search": 30_000, "create": 500_000, "customer": 100_000, "cancel": 150_000}

var outcome atomic.Uint64

func compute(endpoint string) {
	state := uint64(1)
	for range steps[endpoint] {
		state ^= state << 13
		state ^= state >> 7
		state ^= state << 17
	}
	outcome.Store(state)
}

func main() {
	steps[os.Getenv("SLOWER")] += steps[os.Getenv("SLOWER")] / 10
	handler := (&shop.Shop{Work: compute}).Handler()
	if os.Getenv("MEMBERS") != "" {
		handler = (&shop.Members{Work: compute}).Handler()
	}
	log.Fatal(http.ListenAndServe(net.JoinHostPort(os.Getenv("HOST"), os.Getenv("PORT")), handler))
}
