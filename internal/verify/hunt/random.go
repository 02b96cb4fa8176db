package hunt

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"routebench/internal/route"
)

// Few words, some of which start others, make routes collide. Values are the same words.
var (
	literals = []string{"a", "b", "user", "users", "uk"}
	values   = append([]string{"x", "7", "u", "bx"}, literals...)
)

// random makes one table and its requests, which depend on nothing but the seed and the table's number.
type random struct{ *rand.Rand }

func newRandom(seed uint64, table int) random {
	return random{rand.New(rand.NewPCG(seed, uint64(table)))}
}

func (r random) oneOf(words []string) string { return words[r.IntN(len(words))] }

func (r random) table() (table route.Table) {
	words := literals[r.IntN(3):][:2+r.IntN(2)]
	var shapes []string
	for range 2 + r.IntN(6) {
		if next := r.route(words); !slices.Contains(shapes, next.Shape()) {
			table, shapes = append(table, next), append(shapes, next.Shape())
		}
	}
	return table
}

// route names a parameter by its position, since many routers want one name in one place.
func (r random) route(words []string) route.Route {
	var path string
	for at := range 1 + r.IntN(4) {
		switch name, roll := fmt.Sprint("p", at), r.IntN(100); {
		case roll < 52:
			path += "/" + r.oneOf(words)
		case roll < 91:
			path += "/{" + name + "}"
		case roll < 94:
			path += "/{" + name + ":[0-9]+}"
		case roll < 97:
			path += "/{" + name + "}.json"
		default:
			path += "/v{" + name + "}"
		}
	}
	switch roll := r.IntN(100); {
	case roll < 20:
		path += "/{rest...}"
	case roll < 24:
		path = path[:strings.LastIndex(path, "/")] + "/{rest...}"
	case roll < 32:
		path += "/"
	}
	return route.MustParse(r.oneOf([]string{"GET", "GET", "GET", "GET", "GET", "POST"}) + " " + path)
}

// requests fill each route with values that other routes have as literals, and go on to miss it narrowly.
func (r random) requests(table route.Table) (requests []route.Request) {
	words := slices.Clone(values)
	for _, each := range table {
		for _, segment := range each.Segments {
			if text := segment.Parts[0].Text; segment.Kind == route.Literal && text != "" {
				words = append(words, text)
			}
		}
	}
	reference, known := route.NewGenerator(table, 1), map[string]bool{}
	for _, each := range table {
		for try := range 12 {
			segments := r.fill(each, words)
			if try%2 == 1 {
				segments = r.spoil(segments, words)
			}
			request := reference.Request(each.Method, "/"+strings.Join(segments, "/"))
			if !known[request.String()] && hasOneAnswer(table, request) {
				known[request.String()], requests = true, append(requests, request)
			}
		}
	}
	return requests
}

func (r random) fill(target route.Route, words []string) []string {
	var filled []string
	for _, constraint := range target.Constraints() {
		value := r.oneOf(words)
		if constraint != "" && r.IntN(4) > 0 {
			value = "7"
		}
		filled = append(filled, value)
	}
	for target.HasCatchAll() && r.IntN(2) == 0 {
		filled[len(filled)-1] += "/" + r.oneOf(words)
	}
	return strings.Split(target.Path(filled), "/")[1:]
}

func (r random) spoil(segments, words []string) []string {
	switch at := r.IntN(len(segments)); r.IntN(4) {
	case 0:
		return segments[:max(len(segments)-1, 1)]
	case 1:
		return append(segments, r.oneOf(words))
	default:
		segments[at] = r.oneOf(words)
		return segments
	}
}
