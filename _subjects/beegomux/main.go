// Subject beegomux.
package main

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/beego/mux"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: ":name", AfterText: ":name(.+)", BeforeText: ":name(.+)", Key: ":name",
		CatchAll: "*", CatchAllKey: ":splat", Text: literal, Constrain: constrain,
	}, build)
}

// literal quotes and anchors text beside a parameter, which becomes a regular
// expression. Elsewhere a colon is doubled.
func literal(text string, afterParam, beforeParam bool) (string, bool) {
	if !afterParam && !beforeParam {
		return strings.ReplaceAll(text, ":", "::"), !strings.HasPrefix(text, "*")
	}
	text = strings.NewReplacer(":", `\x3a`, `\(`, `\x28`, `\)`, `\x29`).Replace(regexp.QuoteMeta(text))
	if !afterParam {
		text = "^" + text
	}
	if !beforeParam {
		text += "$"
	}
	return text, true
}

// constrain anchors the ends that no text does. It takes no group, since the
// first closing parenthesis ends the expression.
func constrain(p adapter.Constrained) (string, bool) {
	written := ":" + p.Name + "(" + p.Regexp + ")"
	if p.Before == "" {
		written = "^" + written
	}
	if p.After == "" {
		written += "$"
	}
	return written, !strings.Contains(p.Regexp, "(")
}

func build(routes []adapter.Route) (http.Handler, error) {
	router := mux.New()
	for _, route := range routes {
		router.Handle(route.Method, route.Path, func(w http.ResponseWriter, r *http.Request) {
			route.Serve(w, func(name string) string { return mux.Param(r, name) })
		})
	}
	return router, nil
}
