package workload

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/suggest"
	"routebench/internal/wire"
)

//go:embed tables/*.txt
var tables embed.FS

// Table returns a built-in table: github, parse, gplus or static.
func Table(name string) route.Table {
	data, err := tables.ReadFile("tables/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	var table route.Table
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			table = append(table, route.MustParse(line))
		}
	}
	return table
}

// Suite is a named list of cases.
type Suite struct {
	Name, Description string
	plans             []plan
}

// plan is a case before a seed gives it requests.
type plan struct {
	name string
	make func(name string, seed uint64) Case
}

// Cases lists the short names of the suite's cases.
func (s Suite) Cases() []string {
	var names []string
	for _, p := range s.plans {
		names = append(names, p.name)
	}
	return names
}

// All lists the built-in suites.
func All() []Suite {
	return []Suite{
		{"github", "GitHub's API, 203 routes", []plan{
			one("static", "github", "/user/repos"),
			one("param", "github", "/repos/{}/{}/stargazers"),
			whole("all", "github", "every route of the GitHub API"),
		}},
		{"parse", "Parse's API, 26 routes", []plan{
			one("static", "parse", "/1/users"),
			one("param", "parse", "/1/classes/{}"),
			one("2params", "parse", "/1/classes/{}/{}"),
			whole("all", "parse", "every route of the Parse API"),
		}},
		{"gplus", "the Google+ API, 13 routes", []plan{
			one("static", "gplus", "/people"),
			one("param", "gplus", "/people/{}"),
			one("2params", "gplus", "/people/{}/activities/{}"),
			whole("all", "gplus", "every route of the Google+ API"),
		}},
		{"static", "157 file paths", []plan{whole("all", "static", "file paths from the Go source tree")}},
		{"micro", "one route with 1, 5 or 20 parameters", microPlans()},
		{"depth", "one route, up to 10 segments deep", depthPlans()},
		{"setup", "making a router and registering routes", setupPlans()},
		{"scale", "generated tables of 10 to 10,000 routes", scalePlans()},
		{"miss", "requests that match no GitHub route", []plan{
			miss("404", "paths that the GitHub API does not have", (*route.Generator).NotFound),
			miss("405", "paths of the GitHub API, with a method that they lack", (*route.Generator).WrongMethod).
				with(func(c *Case) { c.WrongMethods = true }),
		}},
		{"parallel", "the GitHub API on every CPU at once", []plan{
			whole("all", "github", "every route of the GitHub API, on every CPU at once").doing(wire.WorkParallel),
		}},
		{"service", "middleware, groups, queries and JSON bodies", servicePlans()},
	}
}

// Select resolves the entries of --suite: suites, single cases, or all.
func Select(entries []string, seed uint64) ([]Case, error) {
	var cases []Case
	for _, entry := range entries {
		entry = strings.TrimSpace(entry)
		found, known := entry == "", []string{"all"}
		for _, suite := range All() {
			if !strings.Contains(entry, "/") {
				known = append(known, suite.Name)
			}
			for _, p := range suite.plans {
				name := suite.Name + "/" + p.name
				if strings.Contains(entry, "/") {
					known = append(known, name)
				}
				if entry != "all" && entry != suite.Name && entry != name {
					continue
				}
				if found = true; !slices.ContainsFunc(cases, func(c Case) bool { return c.Name == name }) {
					cases = append(cases, p.make(name, seed))
				}
			}
		}
		if !found {
			return nil, fmt.Errorf("no suite or case is named %q ('routebench list' shows them)%s", entry, suggest.Hint(entry, known))
		}
	}
	if len(cases) == 0 {
		return nil, errors.New("--suite names nothing; 'routebench list' shows the suites")
	}
	return cases, nil
}

func whole(name, table, description string) plan {
	return plan{name, func(name string, seed uint64) Case { return Whole(name, description, Table(table), seed) }}
}

// one requests a single GET route of a table, named by its shape.
func one(name, tableName, shape string) plan {
	return plan{name, func(name string, seed uint64) Case {
		table := Table(tableName)
		at := slices.IndexFunc(table, func(r route.Route) bool { return r.Shape() == "GET "+shape })
		return newCase(name, table[at].String(), table, route.NewGenerator(table, seed).Sweeps([]int{at}, leastRequests))
	}}
}

// alone requests a table's only route.
func alone(name, description, pattern string) plan {
	return plan{name, func(name string, seed uint64) Case {
		table := route.NewTable("GET " + pattern)
		return newCase(name, description, table, Sweeps(table, seed))
	}}
}

func miss(name, description string, requests func(*route.Generator, int) []route.Request) plan {
	return plan{name, func(name string, seed uint64) Case {
		table := Table("github")
		return newCase(name, description, table, requests(route.NewGenerator(table, seed), leastRequests))
	}}
}

func (p plan) with(change func(*Case)) plan {
	return plan{p.name, func(name string, seed uint64) Case {
		c := p.make(name, seed)
		change(&c)
		return c
	}}
}

func (p plan) doing(work wire.Work) plan { return p.with(func(c *Case) { c.Work = work }) }

func (p plan) on(series string, x int) plan {
	return p.with(func(c *Case) { c.Series = &result.Series{Name: series, X: x} })
}
