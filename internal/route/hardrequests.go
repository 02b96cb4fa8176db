package route

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// NotFound makes up to count requests that no route of any method matches. Each
// leaves the table at a literal segment, at any depth. None could be taken for a
// match by a convention, such as a final parameter that swallows slashes, or a
// redirect that adds one, and none misses only because of a constraint.
func (g *Generator) NotFound(count int) []Request {
	var requests []Request
	for tries := 0; len(requests) < count && tries < 50*count; tries++ {
		route := g.table[g.random.IntN(len(g.table))]
		segments := g.fill(route, 0)
		at := g.random.IntN(len(segments))
		if route.Segments[at].Kind != Literal {
			at = 0
		}
		segments[at] = "no-" + g.word()
		if path := joinPath(segments); !g.loose.anyPrefixMatches(segments, at) && !g.loose.matcher.MatchesAnyMethod(path+"/") {
			requests = append(requests, g.Request(g.method(route, 0), path))
		}
	}
	return requests
}

// anyPrefixMatches reports whether a route takes the path cut after the changed
// segment or later, or takes a shorter cut with a final parameter.
func (g *Generator) anyPrefixMatches(segments []string, changed int) bool {
	for end := 1; end <= len(segments); end++ {
		for method := range g.matcher.methods {
			index, _ := g.matcher.Match(method, joinPath(segments[:end]), nil)
			if index != Miss && (end > changed || g.table[index].endsInParam() && !g.hasRoutesBelow(index)) {
				return true
			}
		}
	}
	return false
}

func (r Route) endsInParam() bool {
	parts := r.Segments[len(r.Segments)-1].Parts
	return parts[len(parts)-1].IsParam
}

// hasRoutesBelow reports whether a longer route continues the given one.
func (g *Generator) hasRoutesBelow(index int) bool {
	at := g.matcher.methods[g.table[index].Method]
	for _, segment := range g.table[index].Segments {
		at = at.child(segment)
	}
	return len(at.literals)+len(at.patterns) > 0
}

// WrongMethod makes up to count requests whose path exists under other methods only.
func (g *Generator) WrongMethod(count int) []Request {
	methods := []string{"GET", "POST", "PUT", "DELETE"}
	var requests []Request
	for tries := 0; len(requests) < count && tries < 50*count; tries++ {
		segments := g.fill(g.table[g.random.IntN(len(g.table))], 0)
		request := g.Request(methods[g.random.IntN(len(methods))], joinPath(segments))
		if request.Route == Miss {
			requests = append(requests, request)
		}
	}
	return requests
}

// Backtracks makes requests in which a parameter's value is a literal that
// stands beside it in the table, so that a router must leave a dead end.
func (g *Generator) Backtracks() []Request {
	return g.withLiteralValues(func(filled, winner int) bool { return filled == winner })
}

// Contested makes requests that fit two routes which cross.
func (g *Generator) Contested() []Request {
	return g.withLiteralValues(func(filled, winner int) bool {
		return winner != filled && winner != Miss && g.table[filled].narrowerSomewhere(g.table[winner])
	})
}

// withLiteralValues fills each parameter with the literals beside it, and keeps the wanted requests.
func (g *Generator) withLiteralValues(wanted func(filled, winner int) bool) []Request {
	const literalsForEachParam = 2
	var requests []Request
	for index, route := range g.table {
		at := g.matcher.methods[route.Method]
		for position, segment := range route.Segments {
			taken := 0
			for _, literal := range at.siblingsOf(segment) {
				segments := g.fill(route, 0)
				segments[position] = literal
				path := joinPath(segments)
				request := g.Request(g.method(route, 0), path)
				if wanted(index, request.Route) && !g.takenByOtherMethod(request.Route, path) &&
					!g.loose.swallowed(request.Method, segments) && g.needsNoConstraint(request) {
					requests = append(requests, request)
					if taken++; taken == literalsForEachParam {
						break
					}
				}
			}
			at = at.child(segment)
		}
	}
	return requests
}

// swallowed reports whether a shorter route would take the path if its final
// parameter took slashes too, which is a convention.
func (g *Generator) swallowed(method string, segments []string) bool {
	for end := 1; end < len(segments); end++ {
		index, _ := g.matcher.Match(method, joinPath(segments[:end]), nil)
		if index != Miss && !g.table[index].HasCatchAll() && g.table[index].endsInParam() && !g.hasRoutesBelow(index) {
			return true
		}
	}
	return false
}

// siblingsOf lists a few literals beside a parameter, leaving out those that
// routers treat by convention when they are values.
func (n *node) siblingsOf(segment Segment) []string {
	if segment.Kind != Param {
		return nil
	}
	var literals []string
	for literal := range n.literals {
		if literal != "" && strings.Trim(literal, plainCharacters) == "" {
			literals = append(literals, literal)
		}
	}
	slices.Sort(literals)
	return literals[:min(len(literals), 8)]
}

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

// fill gives a route's segments with a fresh value for each parameter. Values
// hold nothing that routers treat by convention: no dot, space, plus or escape.
// Later tries make a catch-all deeper, and values odder, to get past the routes beside them.
func (g *Generator) fill(route Route, tries int) []string {
	segments := make([]string, len(route.Segments))
	for i, segment := range route.Segments {
		for _, part := range segment.Parts {
			switch {
			case !part.IsParam:
				segments[i] += part.Text
			case part.Constraint != "":
				segments[i] += cmp.Or(part.Rule().sample(g.random, tries/12), part.Rule().example)
			case segment.Kind != CatchAll && g.loose != g && tries >= 4:
				segments[i] += g.oddValue(tries)
			case segment.Kind == Partial:
				segments[i] += g.number()
			case segment.Kind == Param:
				segments[i] = g.value()
			default:
				segments[i] = g.word()
				for depth := g.random.IntN(3) + tries/2; depth > 0; depth-- {
					segments[i] += "/" + g.value()
				}
			}
		}
	}
	return segments
}

// value is a number, a name, a slug or a hexadecimal id, as in real URLs.
func (g *Generator) value() string {
	switch g.random.IntN(8) {
	case 0, 1, 2:
		return g.number()
	case 3, 4, 5:
		return g.word()
	case 6:
		return g.word() + "-" + g.word()
	}
	return fmt.Sprintf("%016x", g.random.Uint64())
}

// oddValue is meant to fail the constraint of a route beside its own.
func (g *Generator) oddValue(tries int) string {
	joints := []string{"", "-", "_", "X", "~", "."}
	return g.word() + joints[g.random.IntN(min(tries/4, len(joints)))] + g.value()
}

func (g *Generator) number() string {
	return fmt.Sprint(1 + g.random.IntN(1<<(6+g.random.IntN(20))))
}

func (g *Generator) word() string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	var word []byte
	for syllables := 2 + g.random.IntN(3); syllables > 0; syllables-- {
		word = append(word, consonants[g.random.IntN(len(consonants))], vowels[g.random.IntN(len(vowels))])
	}
	return string(word)
}
