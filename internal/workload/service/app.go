package service

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"

	"routebench/internal/route"
	"routebench/internal/wire"
	"routebench/internal/workload/scenario"
)

// App is an application that run times.
type App struct {
	Root   scenario.Group
	Timed  []Exchange // one pass
	Checks []Exchange // that must pass too, and are not timed
}

// Table lists the application's routes.
func (a *App) Table() (table route.Table) {
	a.Root.Each(func(endpoint scenario.Endpoint, _ []scenario.Middleware) {
		table = append(table, route.MustParse(endpoint.Line))
	})
	return table
}

// With is the application with some exchanges, as a worker gets it.
func (a *App) With(exchanges []Exchange) *wire.App {
	app := &wire.App{Root: a.Root}
	for _, exchange := range exchanges {
		app.Messages = append(app.Messages, exchange.Message)
	}
	return app
}

// Whole is the service scenario.
func Whole(seed uint64) *App { return &App{scenario.ServiceApp(), Orders(seed), Checks()} }

// Binding has one route, which binds an order and does no more.
func Binding(seed uint64) *App {
	const path = "/orders"
	bound := func(p purchase) Exchange {
		p.shop, p.currency = "", ""
		e := p.placed()
		e.Target, e.Header, e.Want = path, http.Header{"Content-Type": {scenario.JSONType}}, Want{Status: http.StatusOK}
		return e
	}
	app := &App{Root: scenario.Group{Routes: []scenario.Endpoint{{Line: "POST " + path, Handler: scenario.BindOrder}}}, Checks: badBodies(bound)}
	for _, p := range newPurchases(seed) {
		app.Timed = append(app.Timed, bound(p))
	}
	return app
}

// Querying has one route, which reads four of a query's five values. One of them is escaped.
func Querying(count int, seed uint64) *App {
	keys := []string{"q", "page", "limit", "sort"}
	app := &App{Root: scenario.Group{Routes: []scenario.Endpoint{{Line: "GET /search", Handler: scenario.ReadQuery, Keys: keys}}}}
	random := rand.New(rand.NewPCG(seed, 0x7175657279))
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	for range count {
		values := []string{pick(givenNames) + " " + pick(surnames), fmt.Sprint(1 + random.IntN(200)), fmt.Sprint(10 * (1 + random.IntN(10))), pick([]string{"name", "date", "-price"})}
		target := fmt.Sprintf("/search?q=%s&page=%s&limit=%s&ref=%08x&sort=%s", url.QueryEscape(values[0]), values[1], values[2], random.Uint32(), values[3])
		app.Timed = append(app.Timed, routed(http.MethodGet, target, wire.Step{Kind: wire.StepRoute, Values: values}))
	}
	return app
}

// Marked has a table behind so many marks of the application.
func Marked(table route.Table, requests []route.Request, marks int) *App {
	root := scenario.Group{Routes: endpoints(table, table.Indexes())}
	for number := range marks {
		root.Middleware = append(root.Middleware, scenario.Middleware(number+1))
	}
	return newApp(root, requests)
}

func endpoints(table route.Table, indexes []int) (all []scenario.Endpoint) {
	for _, index := range indexes {
		all = append(all, scenario.Endpoint{Line: table[index].String(), Number: index})
	}
	return all
}

// newApp expects of each request the marks of its route's groups, from the outermost.
func newApp(root scenario.Group, requests []route.Request) *App {
	marks := map[int][]wire.Step{}
	root.Each(func(endpoint scenario.Endpoint, chain []scenario.Middleware) {
		for _, mark := range chain {
			marks[endpoint.Number] = append(marks[endpoint.Number], wire.Step{Kind: wire.StepMark, Number: int(mark)})
		}
	})
	app := &App{Root: root}
	for _, r := range requests {
		reached := wire.Step{Kind: wire.StepRoute, Number: r.Route, Values: r.Values}
		app.Timed = append(app.Timed, routed(r.Method, r.Target, append(slices.Clone(marks[r.Route]), reached)...))
	}
	return app
}

func routed(method, target string, trail ...wire.Step) Exchange {
	return Exchange{Message: wire.Message{Method: method, Target: target, Trail: trail}, Want: Want{Status: http.StatusOK}, Cause: "does not serve a route"}
}
