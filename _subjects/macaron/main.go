// Subject macaron.
package main

import (
	"net/http"
	"regexp"
	"strings"

	"gopkg.in/macaron.v1"

	"routebench/adapter"
)

func main() {
	macaron.Env = macaron.PROD
	adapter.Main(adapter.Syntax{
		Param: ":name", AfterText: ":name(.+)", BeforeText: ":name(.+)", Key: ":name",
		CatchAll: "*", CatchAllKey: "*", Text: literal, Constrain: constrain, Any: "*",
	}, build)
}

// literal quotes and anchors text that becomes a regular expression: any beside
// a parameter, and any with a colon.
func literal(text string, afterParam, beforeParam bool) (string, bool) {
	if !afterParam && !beforeParam && !strings.Contains(text, ":") {
		return text, !strings.HasPrefix(text, "*")
	}
	text = strings.NewReplacer(":", "[:]", `\(`, `\x28`, `\)`, `\x29`).Replace(regexp.QuoteMeta(text))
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
	m := macaron.New()
	for _, route := range routes {
		m.Handle(route.Method, route.Path, []macaron.Handler{func(ctx *macaron.Context) {
			route.Serve(ctx.Resp, ctx.Params)
		}})
	}
	return m, nil
}
