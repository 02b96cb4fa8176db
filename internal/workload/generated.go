package workload

import (
	"fmt"
	"strings"

	"routebench/internal/route"
	"routebench/internal/wire"
)

// params is /{a}/{b}/... with count parameters.
func params(count int) string {
	var pattern strings.Builder
	for i := range count {
		fmt.Fprintf(&pattern, "/{%c}", 'a'+i)
	}
	return pattern.String()
}

func microPlans() []plan {
	const user = "/user/{name}"
	return []plan{
		alone("param", "GET "+user, user).on("parameters", 1),
		alone("param5", "one route with 5 parameters", params(5)).on("parameters", 5),
		alone("param20", "one route with 20 parameters", params(20)).on("parameters", 20),
		alone("paramwrite", "GET "+user+", and the name written to the response", user).doing(wire.WorkWrite),
		alone("param-unread", "GET "+user+", its parameter unread", user).doing(wire.WorkUnread).on("unread parameters", 1),
		alone("param5-unread", "5 parameters, unread", params(5)).doing(wire.WorkUnread).on("unread parameters", 5),
		alone("param20-unread", "20 parameters, unread", params(20)).doing(wire.WorkUnread).on("unread parameters", 20),
	}
}

// depthPlans follow the idea of bmf-san/go-router-benchmark.
func depthPlans() []plan {
	words := strings.Fields("foo bar baz qux quux corge grault garply waldo fred")
	plans := []plan{alone("static-root", "GET /", "/").on("depth", 0)}
	for _, depth := range []int{1, 5, 10} {
		pattern := "/" + strings.Join(words[:depth], "/")
		plans = append(plans, alone(fmt.Sprint("static-", depth), "GET "+pattern, pattern).on("depth", depth))
	}
	for _, depth := range []int{1, 5, 10} {
		pattern := "/foo" + params(depth)
		plans = append(plans, alone(fmt.Sprint("param-", depth), "GET "+pattern, pattern).on("parameter depth", depth))
	}
	return plans
}

func setupPlans() []plan {
	setup := func(work wire.Work, timed int) func(*Case) {
		return func(c *Case) {
			c.Work, c.Unit, c.Sweep = work, "setup", false
			c.Timed, c.Requests = c.Timed[:timed], timed
		}
	}
	return []plan{
		alone("json", "make a router, register /{name} and serve one JSON greeting", "/{name}").with(setup(wire.WorkSetupJSON, 8)),
		whole("github", "github", "make a router and register the GitHub API").with(setup(wire.WorkSetupTable, 0)),
	}
}

func scalePlans() []plan {
	var plans []plan
	for _, size := range []int{10, 100, 1000, 10000} {
		plans = append(plans, plan{fmt.Sprint(size), func(name string, seed uint64) Case {
			return Whole(name, "every route of a generated REST API", RESTTable(size), seed)
		}}.on("routes", size))
	}
	return plans
}

// RESTTable makes a table of up to 10,000 routes, ten for each resource.
func RESTTable(size int) route.Table {
	services := strings.Fields(`accounts billing catalog delivery events fleet growth helpdesk identity journal
		knowledge logistics media network orders payments quality reports search tenants usage vault workflow yard zones`)
	resources := strings.Fields(`addresses alerts batches bundles channels contracts devices drafts entries exports
		feeds filters grants groups hooks imports invoices jobs keys labels limits members messages notes offers
		plans policies queues quotas refunds roles schedules sessions tasks tokens uploads users versions widgets zones`)
	children := strings.Fields("comments items revisions tags attachments links owners")
	var table route.Table
	for n := 0; len(table) < size; n++ {
		collection := "/v1/" + services[n%len(services)] + "/" + resources[(n/len(services)+n%len(services))%len(resources)]
		item := collection + "/{id}"
		nested := item + "/" + children[n%len(children)]
		table = append(table, route.NewTable(
			"GET "+collection, "POST "+collection, "GET "+item, "PUT "+item, "DELETE "+item, "GET "+item+"/status",
			"GET "+nested, "POST "+nested, "GET "+nested+"/{child}", "DELETE "+nested+"/{child}")...)
	}
	return table[:size]
}
