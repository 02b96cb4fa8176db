package syntax

import (
	"slices"
	"testing"

	"routebench/internal/route"
)

var small = route.NewTable("GET /{a}/{rest...}", "GET /ping", "ANY /ping")

func TestIdentify(t *testing.T) {
	numbering := Numbering{1, 0}
	for _, test := range []struct {
		path, body string
		index      int
		values     []string
	}{
		{"/ping", "0", 1, nil},
		{"/7/a/b", "1 7 a/b", 0, []string{"7", "a/b"}},
		{"/7/a/b", "1 7 /a/b", 0, []string{"7", "a/b"}},
		{"/7/", "1 7 ", 0, []string{"7", ""}},
		{"/a b/c", "1 a b c", 0, []string{"a b", "c"}},
		{"/a/b+c", "1 a b c", 0, []string{"a", "b c"}},
		{"/7/8", "1 7", route.Miss, nil},
		{"/7/8", "1 7 8 9", route.Miss, nil},
		{"/ping", "0\n", route.Miss, nil},
		{"/ping", "00", route.Miss, nil},
		{"/ping", "2", route.Miss, nil},
		{"/ping", "", route.Miss, nil},
	} {
		index, values, ok := numbering.Identify(small, test.path, test.body)
		if index != test.index || !slices.Equal(values, test.values) || ok != (index != route.Miss) {
			t.Errorf("%q to %s gave route %d with %q", test.body, test.path, index, values)
		}
	}
}

func TestEverySyntaxHasOneOfTheNumberings(t *testing.T) {
	for _, s := range []Syntax{{}, {Any: "*"}, {Any: "*", AnyExclusive: true}} {
		s.Param, s.CatchAll = ":name", "*name"
		entries, _ := s.Entries(small)
		if own := Number(entries); !slices.ContainsFunc(Numberings(small), func(n Numbering) bool { return slices.Equal(n, own) }) {
			t.Errorf("%+v numbers the routes %v", s, own)
		}
	}
}

func FuzzIdentify(f *testing.F) {
	f.Add("/a b/c", "0 a b /c")
	f.Fuzz(func(t *testing.T, path, body string) {
		if index, values, ok := Numbering(small.Indexes()).Identify(small, path, body); ok && len(values) != len(small[index].Params()) {
			t.Errorf("%s got the values %q", small[index], values)
		}
	})
}
