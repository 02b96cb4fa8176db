// Subject gin.
package main

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"routebench/adapter"
)

func main() {
	gin.SetMode(gin.ReleaseMode)
	adapter.Main(adapter.Syntax{
		Param: ":name", AfterText: ":name", CatchAll: "*name",
		Reserved: `*\`, Escapes: map[rune]string{':': `\:`},
		Any: adapter.Any, AnyExclusive: true,
	}, build)
}

func build(routes []adapter.Route) (http.Handler, error) {
	engine := gin.New()
	for _, route := range routes {
		handler := func(c *gin.Context) { route.Serve(c.Writer, c.Param) }
		if route.Method == adapter.Any {
			engine.Any(route.Path, handler)
		} else {
			engine.Handle(route.Method, route.Path, handler)
		}
	}
	return engine, nil
}
