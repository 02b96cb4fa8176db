// Subject echo.
package main

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v5"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: ":name", AfterText: ":name", BeforeText: ":name",
		CatchAll: "*", CatchAllKey: "*",
		Reserved: "*", Escapes: map[rune]string{':': `\:`}, Text: literal, Any: echo.RouteAny,
	}, build)
}

// literal allows only a verb after a parameter, as in /:id\:cancel.
func literal(text string, afterParam, beforeParam bool) (string, bool) {
	return text, !afterParam || strings.HasPrefix(text, `\:`) && !beforeParam
}

func build(routes []adapter.Route) (http.Handler, error) {
	e := echo.New()
	for _, route := range routes {
		e.Add(route.Method, route.Path, func(c *echo.Context) error {
			route.Serve(c.Response(), c.Param)
			return nil
		})
	}
	return e, nil
}
