package workload

import (
	"fmt"

	"routebench/internal/route"
	"routebench/internal/workload/scenario"
	"routebench/internal/workload/service"
)

func servicePlans() []plan {
	return []plan{
		withContent("order", scenario.Service.Description, service.Whole),
		marked(1, "GET /user/{name}, behind one middleware"),
		marked(5, "GET /user/{name}, behind five middlewares"),
		whole("groups", "github", "every route of the GitHub API, in nested groups with a middleware each").with(func(c *Case) {
			c.inApp(service.Grouped(c.Table, c.Timed))
		}),
		withContent("query", "four values read from a query", func(seed uint64) *service.App { return service.Querying(leastRequests, seed) }),
		withContent("bind", "a JSON order of 1 KB, bound and validated", service.Binding),
	}
}

func marked(marks int, description string) plan {
	return alone(fmt.Sprint("middleware-", marks), description, "/user/{name}").with(func(c *Case) {
		c.inApp(service.Marked(c.Table, c.Timed, marks))
	})
}

// withContent is a case whose requests have a query or a body.
func withContent(name, description string, newApp func(seed uint64) *service.App) plan {
	return plan{name, func(name string, seed uint64) Case {
		app := newApp(seed)
		timed := make([]route.Request, len(app.Timed))
		for i, exchange := range app.Timed {
			timed[i] = route.Request{Method: exchange.Method, Target: exchange.Target}
		}
		c := newCase(name, description, app.Table(), timed)
		c.inApp(app)
		c.HasContent = true
		return c
	}}
}

// inApp drops the table's hash, since no subject is held to the table alone.
func (c *Case) inApp(app *service.App) { c.App, c.Sweep, c.Params.TableHash = app, false, "" }
