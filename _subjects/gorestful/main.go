// Subject gorestful.
package main

import (
	"net/http"
	"regexp"

	"github.com/emicklei/go-restful/v3"

	"routebench/adapter"
)

func main() {
	adapter.Main(adapter.Syntax{
		Param: "{name}", BeforeText: "{name}", CatchAll: "{name:*}", Text: literal, Constrain: constrain,
	}, build)
}

var suffixOrVerb = regexp.MustCompile(`^([^:]+|:[A-Za-z]+)$`)

// literal allows a suffix or a custom verb after a parameter, and nothing before one.
func literal(text string, afterParam, beforeParam bool) (string, bool) {
	return text, !beforeParam && (!afterParam || suffixOrVerb.MatchString(text))
}

// constrain allows only a custom verb after a constraint.
func constrain(p adapter.Constrained) (string, bool) {
	return "{" + p.Name + ":^(?:" + p.Regexp + ")$}", p.After == "" || p.After[0] == ':'
}

func build(routes []adapter.Route) (http.Handler, error) {
	service := new(restful.WebService)
	for _, route := range routes {
		service.Route(service.Method(route.Method).Path(route.Path).To(func(req *restful.Request, resp *restful.Response) {
			route.Serve(resp, req.PathParameter)
		}))
	}
	return restful.NewContainer().Add(service), nil
}
