// Subject fiber.
package main

import (
	"log"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v3"
	"github.com/valyala/fasthttp"

	"routebench/adapter"
)

func main() {
	adapter.MainNative(adapter.Syntax{
		Param: ":name", AfterText: ":name", BeforeText: ":name",
		CatchAll: "*", CatchAllKey: "*",
		Encoded: true, Escapes: map[rune]string{':': `\:`, '+': `\+`}, Text: literal,
		Constraint: ":name<regex(^(?:regexp)$)>", Any: adapter.Any,
	}, native, build)
}

// literal ends the name of a parameter before it with a backslash, unless the text does.
func literal(text string, afterParam, _ bool) (string, bool) {
	if afterParam && strings.IndexAny(text, `-.\`) != 0 {
		text = `\` + text
	}
	return text, true
}

func build(routes []adapter.Route) (adapter.Server[*fasthttp.RequestCtx], error) {
	app := fiber.New(fiber.Config{RequestMethods: methodsOf(routes)})
	for _, route := range routes {
		handler := func(c fiber.Ctx) error {
			return answer(c, route, func(name string) string { return c.Params(name) })
		}
		if route.Method == adapter.Any {
			app.All(route.Path, handler)
		} else {
			app.Add([]string{route.Method}, route.Path, handler)
		}
	}
	return serverOf(app), nil
}

func answer(c fiber.Ctx, route adapter.Route, param func(string) string) error {
	contentType, body := route.Answer(param)
	if body == nil {
		return nil
	}
	if contentType != "" {
		c.Set(fiber.HeaderContentType, contentType)
	}
	return c.Send(body)
}

func serverOf(app *fiber.App) adapter.Server[*fasthttp.RequestCtx] {
	return adapter.Server[*fasthttp.RequestCtx]{
		Handle: app.Handler(),
		Serve: func(listener net.Listener) error {
			return app.Listener(listener, fiber.ListenConfig{DisableStartupMessage: true})
		},
	}
}

// methodsOf is nil where fiber's own methods do, since it looks those up faster.
func methodsOf(routes []adapter.Route) []string {
	var unusual []string
	for _, route := range routes {
		if route.Method != adapter.Any && !slices.Contains(fiber.DefaultMethods, route.Method) && !slices.Contains(unusual, route.Method) {
			unusual = append(unusual, route.Method)
		}
	}
	if unusual == nil {
		return nil
	}
	return slices.Concat(fiber.DefaultMethods, unusual)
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
