package syntax

import (
	"slices"
	"strings"
	"testing"

	"routebench/internal/route"
)

func TestTranslate(t *testing.T) {
	colons := Syntax{
		Param: ":name", AfterText: ":name", CatchAll: "*", CatchAllKey: "*", Key: ":name",
		Reserved: "*:", Escapes: map[rune]string{':': `\:`},
	}
	placed := Syntax{
		Param: "{name}", AfterText: "{name}", BeforeText: "<name>", Encoded: true,
		Text: func(text string, afterParam, beforeParam bool) (string, bool) {
			if afterParam {
				text = "A" + text
			}
			if beforeParam {
				text += "B"
			}
			return text, !strings.Contains(text, "no")
		},
	}
	for _, test := range []struct {
		syntax        Syntax
		pattern, want string
		keys          []string
	}{
		{colons, "/", "/", nil},
		{colons, "/users/{username}/", "/users/:username/", []string{":username"}},
		{colons, "/v{n}/{rest...}", "/v:n/*", []string{":n", "*"}},
		{colons, "/jobs:batch/café", `/jobs\:batch/café`, nil},
		{colons, "/a*b", `no syntax for a literal '*'`, nil},
		{colons, "/{id}.json", "no syntax for text after a parameter in one segment", nil},
		{Syntax{Param: ":name"}, "/v{n}", "no syntax for text before a parameter in one segment", nil},
		{placed, "/{rest...}", "no syntax for a catch-all", nil},
		{placed, "/café/a b/*/100%", "/caf%C3%A9/a%20b/%2A/100%25", nil},
		{placed, "/x{a}-{b}y/{c}.{d}", "/xB<a>A-B<b>Ay/<c>A.B{d}", []string{"a", "b", "c", "d"}},
		{placed, "/{a}no", "no syntax for such text after a parameter in one segment", nil},
		{placed, "/no{a}", "no syntax for such text before a parameter in one segment", nil},
		{placed, "/no", `no syntax for the literal segment "no"`, nil},
	} {
		translation, err := test.syntax.Translate(route.MustParse("GET " + test.pattern))
		got, keys := translation.Path, translation.Keys
		if err != nil {
			got = err.Error()
		}
		if got != test.want || !slices.Equal(keys, test.keys) {
			t.Errorf("%s gave %q with keys %q, want %q with %q", test.pattern, got, keys, test.want, test.keys)
		}
	}
}
