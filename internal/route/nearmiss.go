package route

import (
	"slices"
	"strings"
)

// NearMiss is a request that would reach a route but for one constraint. It
// belongs to another route, or to none.
type NearMiss struct {
	Request
	Of    int // the index of the route that must not take it
	Place int // of the parameter, in that route's Params
}

// NearMisses makes a few for each constraint of the table: values of another
// kind, and good values that are spoilt at their start or their end.
func (g *Generator) NearMisses() []NearMiss {
	var misses []NearMiss
	for index, route := range g.table {
		for place, constraint := range route.Constraints() {
			if constraint != "" {
				misses = append(misses, g.nearMisses(index, place)...)
			}
		}
	}
	return misses
}

func (g *Generator) nearMisses(index, place int) (misses []NearMiss) {
	const most = 4
	good := g.For(index)
	if good.Route != index {
		return nil
	}
	route, value := g.table[index], good.Values[place]
	rule := Part{Constraint: route.Constraints()[place]}.Rule()
	for _, bad := range []string{
		"abc", value + "x", "x" + value, "42", value + "0", "0" + value, value + "_x", "x_" + value, value + "~x", "x~" + value,
	} {
		values := slices.Clone(good.Values)
		values[place] = bad
		request := g.Request(good.Method, route.Path(values))
		if len(misses) < most && !rule.Allows(bad) && request.Route != index && g.isClear(request) {
			misses = append(misses, NearMiss{request, index, place})
		}
	}
	return misses
}

// isClear reports whether routers of every convention must agree on a request.
func (g *Generator) isClear(request Request) bool {
	path := request.Path()
	if g.swallowed(request.Method, strings.Split(path[1:], "/")) {
		return false
	}
	if request.Route != Miss {
		return !g.takenByOtherMethod(request.Route, path) && splitsOneWay(g.table[request.Route], request.Values)
	}
	return !g.matcher.MatchesAnyMethod(path+"/") && (!strings.HasSuffix(path, "/") || !g.matcher.MatchesAnyMethod(path[:len(path)-1]))
}

// splitsOneWay reports whether no value holds the start of text that follows a
// parameter in its segment. Routers differ in where such a value ends.
func splitsOneWay(route Route, values []string) bool {
	splits := true
	route.mapParams(func(position, place int, _ *Part) {
		for _, part := range route.Segments[position].Parts[1:] {
			splits = splits && (part.IsParam || !strings.Contains(values[place], part.Text[:1]))
		}
	})
	return splits
}
