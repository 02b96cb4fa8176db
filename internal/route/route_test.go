package route

import (
	"slices"
	"strings"
	"testing"
)

func TestParseRefusesWhatIsNoPattern(t *testing.T) {
	for pattern, want := range map[string]string{
		"users": "slash", "/{a": "braces", "/a}": "braces", "/{{a}}": "braces", "/{}": "name", "/{...}": "name",
		"/{a}{b}": "between", "/{a...}/b": "last", "/x{a...}": "whole", "/{a}/{a}": "rename", "/\x1b": "printable",
	} {
		if _, err := Parse("GET", pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", pattern, err, want)
		}
	}
}

func TestRenamedNamesByPosition(t *testing.T) {
	original := MustParse("GET /a/{x}/{base}...{head}/{rest...}")
	if got := original.Renamed().Pattern(); got != "/a/{p2}/{p3}...{p3x}/{p4...}" || original.Params()[0] != "x" {
		t.Errorf("got %s from %s", got, original)
	}
}

func TestRegistrationOrderIsMostSpecificFirst(t *testing.T) {
	want := []string{"HEAD /f/new", "GET /f/new", "GET /f/{a}.json", "GET /f/{a}.x", "GET /f/{a}", "GET /f/{a...}"}
	reversed := slices.Clone(want)
	slices.Reverse(reversed)
	table := NewTable(reversed...)
	if got := table.Pick(table.RegistrationOrder()).Lines(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if table.Hash() != NewTable(want...).Hash() || table.Hash() == table[1:].Hash() {
		t.Error("the hash must follow the routes and not their order")
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"/", "/a/{b}/", "/{a}.{b}", "/x/{r...}", "/${t}", "/olá/{n}:go", `/{a:\d{2}}.{b:[^/]+}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		parsed, err := Parse("GET", pattern)
		if err != nil {
			return
		}
		if parsed.Pattern() != pattern {
			t.Fatalf("%q reads back as %q", pattern, parsed.Pattern())
		}
		if request := NewGenerator(Table{parsed}, 1).For(0); request.Route != 0 || len(request.Values) != len(parsed.Params()) {
			t.Fatalf("%q does not match its own request %+v", pattern, request)
		}
	})
}
