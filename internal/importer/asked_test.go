package importer

import (
	"reflect"
	"strings"
	"testing"

	"routebench/internal/route"
)

func TestAListsRequests(t *testing.T) {
	read := func(text string) (*Routes, error) {
		return Load([]string{"-"}, Options{Stdin: strings.NewReader(text)})
	}
	want := []route.Request{{Method: "GET", Target: "/users/a%20b", Values: []string{"a b"}}, {Method: "PUT", Target: "/x", Route: route.Miss}}
	routes, err := read("GET /users/{id}\r\n# @request GET /users/a%20b\r\n  # @request PUT  /x \r\n")
	if err != nil || !reflect.DeepEqual(routes.Asked, want) {
		t.Fatalf("%+v, %v", routes, err)
	}
	var written strings.Builder
	_ = routes.Write(&written)
	if again, err := read(written.String()); err != nil || !reflect.DeepEqual(again.Asked, want) {
		t.Errorf("read back from %q: %+v, %v", &written, again, err)
	}
	if _, err := read("GET /a\n# @request /a?b"); err == nil || !strings.Contains(err.Error(), "line 2: @request takes a method") {
		t.Errorf("got %v", err)
	}
}
