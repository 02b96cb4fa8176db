// Subject gojiio.
package main

import (
	"net/http"
	"regexp"
	"strings"

	"goji.io"
	"goji.io/pat"
	"goji.io/pattern"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: ":name", AfterText: ":name", BeforeText: ":name",
		CatchAll: "*", CatchAllKey: "*", Encoded: true, Text: literal, Any: adapter.Any,
	}, build)
}

// Within a segment, a parameter starts and ends only at one of these.
const delimiters = ".;,"

var readAsSyntax = regexp.MustCompile(`(^|[` + delimiters + `]):`)

func literal(text string, afterParam, beforeParam bool) (string, bool) {
	return text, !readAsSyntax.MatchString(text) &&
		(!afterParam || strings.ContainsAny(text[:1], delimiters)) &&
		(!beforeParam || strings.ContainsAny(text[len(text)-1:], delimiters))
}

func patternOf(route adapter.Route) *pat.Pattern {
	switch route.Method {
	case adapter.Any:
		return pat.New(route.Path)
	case http.MethodGet:
		return pat.Get(route.Path) // which takes HEAD too
	}
	return pat.NewWithMethods(route.Path, route.Method)
}

func build(routes []adapter.Route) (http.Handler, error) {
	mux := goji.NewMux()
	for _, route := range routes {
		mux.HandleFunc(patternOf(route), func(w http.ResponseWriter, r *http.Request) {
			route.Serve(w, func(name string) string {
				if name == "*" {
					return pattern.Path(r.Context())
				}
				return pat.Param(r, name)
			})
		})
	}
	return mux, nil
}
