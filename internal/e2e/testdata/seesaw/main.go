// Subject seesaw is ServeMux, made many times slower in every second process. Its
// two variants take turns at that, so no number of rounds tells which is faster.
package main

import (
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"routebench/adapter"
)

func main() {
	variant := os.Getenv("SLOW_STARTS")
	even := countStart(filepath.Join(os.Getenv("TMP"), variant))%2 == 0
	slow := even == (variant == "even")
	adapter.Main(adapter.Syntax{Param: "{name}"}, func(routes []adapter.Route) (http.Handler, error) {
		mux := http.NewServeMux()
		served := 0
		for _, route := range routes {
			pattern := route.Method + " " + route.Path
			if strings.HasSuffix(pattern, "/") {
				pattern += "{$}"
			}
			mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
				served++
				if slow && served%100 == 0 {
					time.Sleep(time.Millisecond)
				}
				route.Serve(w, r.PathValue)
			})
		}
		return mux, nil
	})
}

// countStart adds a byte to the file, and returns how many it held.
func countStart(path string) int {
	earlier, _ := os.ReadFile(path) // absent at the first start
	if err := os.WriteFile(path, append(earlier, '.'), 0o600); err != nil {
		log.Fatal(err)
	}
	return len(earlier)
}
