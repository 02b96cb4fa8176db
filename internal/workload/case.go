// Package workload holds the built-in route tables and says what each case times.
package workload

import (
	"slices"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/wire"
	"routebench/internal/workload/service"
)

// The cases of a user's table.
const (
	UserAll     = "routes/all"
	UserCommon  = "routes/common"
	UserTraffic = "routes/traffic"
)

const (
	// leastRequests keeps a processor from learning a short sequence by heart.
	leastRequests = 512
	// trafficRequests resolves a route's share of traffic to 0.025%.
	trafficRequests = 4096
)

// Case is a table, the requests that are timed on it, and the work that each is.
type Case struct {
	result.Case
	Table route.Table
	Timed []route.Request // one pass
	Work  wire.Work
	// Asked are requests that the user's file names. They are verified, and not timed.
	Asked []route.Request
	// Origin says how a user's table relates to their files, for a command that is handed only cases.
	Origin *result.Table
	Sweep  bool // Timed is whole sweeps of the table: see Sweeps
	// WrongMethods says that Timed has paths of the table with a method that they lack.
	WrongMethods bool
	// App, where there is one, is built in place of the table, and has an exchange for each of Timed.
	App *service.App
	// HasContent says that those have more than a method and a path.
	HasContent bool
}

// Sweeps is the requests of a table's "all" case.
func Sweeps(table route.Table, seed uint64) []route.Request {
	return route.NewGenerator(table, seed).Sweeps(nil, leastRequests)
}

func newCase(name, description string, table route.Table, timed []route.Request) Case {
	return Case{Table: table, Timed: timed, Case: result.Case{
		Name: name, Description: description, Params: result.Params{TableHash: table.Hash()},
		Routes: len(table), Requests: len(timed),
	}}
}

// Whole is the case that requests every route of a table equally often.
func Whole(name, description string, table route.Table, seed uint64) Case {
	c := newCase(name, description, table, Sweeps(table, seed))
	c.Sweep = true
	return c
}

// Traffic is the case that requests routes, and misses them, as a log did.
func Traffic(table route.Table, traffic route.Traffic, seed uint64) Case {
	timed := route.NewGenerator(table, seed).Mix(traffic, trafficRequests)
	c := newCase(UserTraffic, "your routes, weighted by your traffic", table, timed)
	c.Params.TableHash = traffic.Hash(table)
	if traffic.Misses > 0 && !slices.ContainsFunc(timed, func(r route.Request) bool { return r.Route == route.Miss }) {
		c.Notes = append(c.Notes, "The mix has no misses: they are too rare, or the table leaves no path that every router must miss.")
	}
	return c
}
