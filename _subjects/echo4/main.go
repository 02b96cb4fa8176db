// Subject echo4.
package main

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: ":name", AfterText: ":name", BeforeText: ":name",
		CatchAll: "*", CatchAllKey: "*",
		Reserved: "*", Escapes: map[rune]string{':': `\:`}, Text: literal,
		Any: adapter.Any, AnyExclusive: true,
	}, build)
}

// literal allows only a verb after a parameter, as in /:id\:cancel.
func literal(text string, afterParam, beforeParam bool) (string, bool) {
	return text, !afterParam || strings.HasPrefix(text, `\:`) && !beforeParam
}

func build(routes []adapter.Route) (http.Handler, error) {
	e := echo.New()
	for _, route := range routes {
		handler := func(c echo.Context) error {
			route.Serve(c.Response(), c.Param)
			return nil
		}
		if route.Method == adapter.Any {
			e.Any(route.Path, handler)
		} else {
			e.Add(route.Method, route.Path, handler)
		}
	}
	return e, nil
}
