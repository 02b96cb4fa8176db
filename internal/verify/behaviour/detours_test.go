package behaviour

import (
	"strings"
	"testing"

	"routebench/internal/route"
)

func TestDetoursAreOddNamesAndAnyMethod(t *testing.T) {
	var names []string
	for _, f := range detours(route.NewTable("ANY /a", "GET /b/{x_y}", "GET /c/{x-y}", "GET /d/{x.y}", "GET /e/{rest...}")) {
		names = append(names, f.name)
	}
	if got := strings.Join(names, ", "); got != "any method, underscore in a name, hyphen in a name, dot in a name" {
		t.Errorf("got %s", got)
	}
}
