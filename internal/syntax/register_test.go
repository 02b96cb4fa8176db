package syntax

import (
	"strings"
	"testing"

	"routebench/internal/route"
)

func TestHEADComesBeforeGETAlsoWhereItStandsForAny(t *testing.T) {
	entries, _ := Syntax{}.Entries(route.NewTable("ANY /hook", "GET /hook", "GET /first"))
	var got []string
	for _, entry := range entries[:4] {
		got = append(got, entry.Method+" "+entry.Path)
	}
	if want := "GET /first, HEAD /hook, GET /hook, DELETE /hook"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}
