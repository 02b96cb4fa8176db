package behaviour

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"routebench/internal/build"
	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/verify/probe"
)

// Verified is a table, with all that verifying the subjects on it found.
type Verified struct {
	Table    route.Table
	Problems []result.Problem
}

// Migration probes what would change in a move from the first subject to each
// of the others, with routes and requests of the given tables. It keeps only
// probes whose answers differ, and one of each name.
func Migration(ctx context.Context, subjects []*build.Built, tables []Verified) ([]result.Probe, error) {
	routers := routersAmong(subjects)
	if len(routers) < 2 || probe.For(subjects[0]) == nil {
		return nil, errors.New("it takes the router to move from and one other, both built")
	}
	var questions, onConventions []question
	for _, verified := range tables {
		verified.Problems = verified.problemsAsWritten()
		for _, f := range slices.Concat(verified.troubles(), namingTraps(verified.Table)) {
			questions = append(questions, f.question())
		}
		if common := verified.servedByAll(); len(common) > 0 {
			onConventions = append(onConventions, conventionQuestion(common, verified.Table, conventions))
		}
	}
	shown := map[string]bool{}
	return slices.DeleteFunc(ask(ctx, routers, append(questions, onConventions...)), func(probe result.Probe) bool {
		drop := differing(probe) == 0 || shown[probe.Name]
		shown[probe.Name] = shown[probe.Name] || !drop
		return drop
	}), ctx.Err()
}

// problemsAsWritten keeps the problems that name a route, and gives routes that
// were renamed for a subject their own names back.
func (v Verified) problemsAsWritten() []result.Problem {
	written := map[string]string{}
	for _, r := range v.Table {
		written[r.Renamed().String()], written[r.String()] = r.String(), r.String()
	}
	var problems []result.Problem
	for _, problem := range v.Problems {
		problem.Route, problem.Reproduce = written[problem.Route], slices.Clone(problem.Reproduce)
		for i, line := range problem.Reproduce {
			problem.Reproduce[i] = written[line]
		}
		if problem.Route != "" {
			problems = append(problems, problem)
		}
	}
	return problems
}

func (v Verified) servedByAll() route.Table {
	atFault := map[string]bool{}
	for _, problem := range v.Problems {
		atFault[problem.Route] = true
	}
	return slices.DeleteFunc(slices.Clone(v.Table), func(r route.Route) bool { return atFault[r.String()] })
}

// troubles makes a feature of each cause that verification found, so that every
// subject is asked about the routes that show it.
func (v Verified) troubles() []feature {
	var troubles []feature
	routesOf := map[string]map[string]bool{}
	for _, problem := range v.Problems {
		if routesOf[problem.Cause] == nil {
			routesOf[problem.Cause] = map[string]bool{}
			troubles = append(troubles, troubleOf(problem))
		}
		routesOf[problem.Cause][problem.Route] = true
	}
	for i, trouble := range troubles {
		if count := len(routesOf[trouble.name]); count > 1 {
			troubles[i].name += fmt.Sprintf(" (%d routes)", count)
		}
	}
	return troubles
}

func troubleOf(problem result.Problem) feature {
	trouble := featureOf(problem.Cause, route.MustParse(problem.Route))
	if len(problem.Reproduce) > 0 {
		trouble.routes = problem.Reproduce
	}
	if request, err := url.PathUnescape(problem.Request); err == nil && request != "" {
		trouble.requests = []string{request}
	}
	return trouble
}

// featureOf asks whether routes work together, showing a request to the last.
func featureOf(name string, routes ...route.Route) feature {
	last := routes[len(routes)-1]
	return feature{name, route.Table(routes).Lines(), []string{last.Method + " " + plainPath(last)}}
}

// namingTraps finds routes that a router may serve only after renaming, which
// verification does not count as a problem.
func namingTraps(table route.Table) []feature {
	var traps []feature
	for _, mark := range []string{"_", "-", "."} {
		at := slices.IndexFunc(table, func(r route.Route) bool { return strings.Contains(strings.Join(r.Params(), ""), mark) })
		if at >= 0 {
			traps = append(traps, featureOf(fmt.Sprintf("%q in a name", mark), table[at]))
		}
	}
	firstAt := map[string]route.Route{}
	for _, r := range table {
		for i, segment := range r.Segments {
			if segment.Kind != route.Param {
				continue
			}
			position := route.Route{Method: r.Method, Segments: r.Segments[:i+1]}.Shape()
			if first, seen := firstAt[position]; !seen {
				firstAt[position] = r
			} else if first.Segments[i].Parts[0] != segment.Parts[0] {
				return append(traps, featureOf(twoNames, first, r))
			}
		}
	}
	return traps
}
