// Subject fasthttp.
package main

import (
	"log"
	"net/http"
	"regexp"

	"github.com/fasthttp/router"
	"github.com/valyala/fasthttp"

	"routebench/adapter"
)

func main() {
	adapter.MainNative(adapter.Syntax{
		Param: "{name}", AfterText: "{name}", BeforeText: "{name}", CatchAll: "{name:*}",
		Encoded: true, Text: literal, Constraint: "{name:regexp}", Any: router.MethodWild,
	}, native, build)
}

// literal quotes what follows a parameter, which becomes a regular expression.
func literal(text string, afterParam, _ bool) (string, bool) {
	if afterParam {
		text = regexp.QuoteMeta(text)
	}
	return text, true
}

func build(routes []adapter.Route) (adapter.Server[*fasthttp.RequestCtx], error) {
	r := router.New()
	for _, route := range routes {
		r.Handle(route.Method, route.Path, func(c *fasthttp.RequestCtx) {
			contentType, body := route.Answer(func(name string) string {
				value, _ := c.UserValue(name).(string)
				return value
			})
			if contentType != "" {
				c.SetContentType(contentType)
			}
			if body != nil {
				c.SetBody(body)
			}
		})
	}
	server := &fasthttp.Server{Handler: r.Handler}
	return adapter.Server[*fasthttp.RequestCtx]{Handle: server.Handler, Serve: server.Serve}, nil
}

// native treats a context as fasthttp's server does between two requests.
var native = adapter.Native[*fasthttp.RequestCtx]{
	New: func() *fasthttp.RequestCtx {
		c := new(fasthttp.RequestCtx)
		c.Init2(nil, log.Default(), false) // keeps its buffers
		return c
	},
	Prepare: func(method, target string) func(*fasthttp.RequestCtx) {
		var uri fasthttp.URI
		_ = uri.Parse([]byte("localhost"), []byte(target)) // routebench sends valid targets
		return func(c *fasthttp.RequestCtx) {
			c.Request.Reset() // the user values too
			c.Response.Reset()
			c.Request.Header.SetMethod(method)
			c.Request.Header.SetHost("localhost")
			c.Request.SetRequestURI(target)
			c.Request.SetURI(&uri)
		}
	},
	Response: func(c *fasthttp.RequestCtx) (int, http.Header, []byte) {
		header := http.Header{}
		for key, value := range c.Response.Header.All() {
			header.Add(string(key), string(value))
		}
		return c.Response.StatusCode(), header, c.Response.Body()
	},
}
