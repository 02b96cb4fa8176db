// Subject goji.
package main

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/zenazn/goji/web"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: ":name", AfterText: ":name", BeforeText: ":name",
		CatchAll: "*", CatchAllKey: "*", Text: literal,
		Constraint: "<{(?P<name>regexp)}>", Any: adapter.Any,
	}, build)
}

// Within a segment, a parameter starts and ends only at one of these.
const delimiters = ".;,"

var readAsSyntax = regexp.MustCompile(`(^|[` + delimiters + `]):|^\*$`)

// literal puts text that a string pattern cannot hold between <{ and }>, as a
// regular expression. A route with such a piece is registered as one.
func literal(text string, afterParam, beforeParam bool) (string, bool) {
	if readAsSyntax.MatchString(text) || afterParam && !strings.ContainsAny(text[:1], delimiters) ||
		beforeParam && !strings.ContainsAny(text[len(text)-1:], delimiters) {
		text = "<{" + regexp.QuoteMeta(text) + "}>"
	}
	return text, true
}

// piece is an expression, a parameter with the mark before it, a catch-all or a literal character.
var piece = regexp.MustCompile(`<\{(.*?)\}>(?::([^/<.;,]+))?|([/.;,]):([^/<.;,]+)|(/\*$)|.`)

func asRegexp(path string) *regexp.Regexp {
	expression := "^"
	for _, found := range piece.FindAllStringSubmatch(path, -1) {
		switch name := found[2] + found[4]; {
		case name != "":
			expression += found[1] + regexp.QuoteMeta(found[3]) + "(?P<" + name + ">[^/]+)"
		case found[5] != "":
			expression += "/(?P<_>.*)"
		default:
			expression += cmp.Or(found[1], regexp.QuoteMeta(found[0]))
		}
	}
	return regexp.MustCompile(expression + "$")
}

var register = map[string]func(*web.Mux, web.PatternType, web.HandlerType){
	"GET": (*web.Mux).Get, "HEAD": (*web.Mux).Head, "POST": (*web.Mux).Post,
	"PUT": (*web.Mux).Put, "PATCH": (*web.Mux).Patch, "DELETE": (*web.Mux).Delete,
	"OPTIONS": (*web.Mux).Options, "CONNECT": (*web.Mux).Connect, "TRACE": (*web.Mux).Trace,
	adapter.Any: (*web.Mux).Handle,
}

func build(routes []adapter.Route) (http.Handler, error) {
	mux := web.New()
	for _, route := range routes {
		add := register[route.Method]
		if add == nil {
			return nil, fmt.Errorf("goji has no way to register %s", route.Method)
		}
		if strings.Contains(route.Path, "<{") {
			add(mux, asRegexp(route.Path), func(c web.C, w http.ResponseWriter, _ *http.Request) {
				route.Serve(w, func(name string) string { return c.URLParams[strings.Replace(name, "*", "_", 1)] })
			})
			continue
		}
		add(mux, route.Path, func(c web.C, w http.ResponseWriter, _ *http.Request) {
			route.Serve(w, func(name string) string { return c.URLParams[name] })
		})
	}
	mux.Compile()
	return mux, nil
}
