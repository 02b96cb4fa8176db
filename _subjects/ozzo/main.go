// Subject ozzo.
package main

import (
	"fmt"
	"net/http"
	"strings"

	routing "github.com/go-ozzo/ozzo-routing/v2"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: "<name>", AfterText: "<name>", BeforeText: "<name:[^/", CatchAll: "<name:.*>",
		Reserved: "<>", Text: literal, Constrain: constrain, Any: strings.Join(routing.Methods, ","),
	}, build)
}

// literal completes BeforeText, so that <id:[^/\x{2e}]+>.json stops at the dot:
// ozzo does not backtrack within a regular expression. A final * is a catch-all.
func literal(text string, afterParam, _ bool) (string, bool) {
	if afterParam {
		text = fmt.Sprintf(`\x{%x}]+>%s`, []rune(text)[0], text)
	}
	return text, !strings.HasSuffix(text, "*")
}

// constrain leaves literal, where text follows, an alternative to complete that matches nothing.
func constrain(p adapter.Constrained) (string, bool) {
	if p.After != "" {
		return "<" + p.Name + ":(?:" + p.Regexp + `)|^[^\s\S`, true
	}
	return "<" + p.Name + ":(?:" + p.Regexp + ")>", true
}

func build(routes []adapter.Route) (http.Handler, error) {
	router := routing.New()
	for _, route := range routes {
		router.To(route.Method, route.Path, func(c *routing.Context) error {
			route.Serve(c.Response, c.Param)
			return nil
		})
	}
	return router, nil
}
