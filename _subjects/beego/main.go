// Subject beego.
package main

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/astaxie/beego"
	"github.com/astaxie/beego/context"

	"routebench/adapter"
)

// inSegment spells the slash as a code, since beego cuts a pattern at every plain one.
const inSegment = `:name([^\x2f]+)`

func main() {
	beego.BConfig.RunMode = beego.PROD
	beego.BConfig.WebConfig.StaticDir = nil // or it would look on disk for /static
	adapter.Main(adapter.Syntax{
		Param: ":name", AfterText: inSegment, BeforeText: inSegment, Key: ":name",
		CatchAll: "*", CatchAllKey: ":splat", Text: literal, Constrain: constrain, Any: "*",
	}, build)
}

// literal quotes text that becomes a regular expression: any beside a parameter,
// and any with a colon.
func literal(text string, afterParam, beforeParam bool) (string, bool) {
	if afterParam || beforeParam || strings.Contains(text, ":") {
		text = strings.ReplaceAll(regexp.QuoteMeta(text), ":", `\:`)
	}
	return text, !strings.HasPrefix(text, "*")
}

// constrain takes no group, since the first closing parenthesis ends the expression.
func constrain(p adapter.Constrained) (string, bool) {
	return ":" + p.Name + "(" + p.Regexp + ")", !strings.Contains(p.Regexp, "(")
}

func build(routes []adapter.Route) (http.Handler, error) {
	router := beego.NewControllerRegister()
	for _, route := range routes {
		router.AddMethod(route.Method, route.Path, func(ctx *context.Context) {
			route.Serve(ctx.ResponseWriter, ctx.Input.Param)
		})
	}
	return router, nil
}
