package route

import (
	"reflect"
	"slices"
	"testing"
)

var sample = NewTable("GET /users", "GET /users/new/a", "GET /users/{id}/b", "POST /olá/{id}", "GET /f/{p...}", "GET /f/{name}")

func countRoutes(requests []Request) map[int]int {
	counts := map[int]int{}
	for _, request := range requests {
		counts[request.Route]++
	}
	return counts
}

func TestSweepsAreWholeSeededVariedAndShuffled(t *testing.T) {
	requests := NewGenerator(sample, 1).Sweeps(nil, 100)
	if got := countRoutes(requests); !reflect.DeepEqual(got, map[int]int{0: 17, 1: 17, 2: 17, 3: 17, 4: 17, 5: 17}) {
		t.Errorf("requests for each route: %v", got)
	}
	if !reflect.DeepEqual(requests, NewGenerator(sample, 1).Sweeps(nil, 100)) || reflect.DeepEqual(requests, NewGenerator(sample, 2).Sweeps(nil, 100)) {
		t.Error("the seed alone must decide the requests")
	}
	targets := map[string]bool{}
	for _, request := range requests {
		targets[request.Target] = true
	}
	if len(targets) < 65 || slices.IsSortedFunc(requests[:6], func(a, b Request) int { return a.Route - b.Route }) {
		t.Errorf("%d distinct targets, starting %v", len(targets), requests[:6])
	}
	if got := NewGenerator(sample, 1).Request("POST", "/olá/7").Target; got != "/ol%C3%A1/7" {
		t.Errorf("target %s", got)
	}
}

func TestMixKeepsProportions(t *testing.T) {
	requests := NewGenerator(sample, 1).Mix(Traffic{Counts: []int64{500, 0, 300, 100, 0, 0}, Misses: 100}, 200)
	if got := countRoutes(requests); !reflect.DeepEqual(got, map[int]int{0: 100, 2: 60, 3: 20, Miss: 20}) {
		t.Errorf("got %v", got)
	}
}

func TestMissesMiss(t *testing.T) {
	generator := NewGenerator(sample, 1)
	for exists, requests := range map[bool][]Request{false: generator.NotFound(50), true: NewGenerator(sample[:3], 1).WrongMethod(50)} {
		if len(requests) != 50 {
			t.Errorf("%d requests", len(requests))
		}
		for _, request := range requests {
			if request.Route != Miss || generator.matcher.MatchesAnyMethod(request.Target) != exists {
				t.Errorf("%s: route %d", request, request.Route)
			}
		}
	}
	if got := NewGenerator(NewTable("GET /{all...}"), 1).NotFound(5); len(got) > 0 {
		t.Errorf("a table that takes everything has the misses %v", got)
	}
}

func TestBacktracksUseALiteralAsAValue(t *testing.T) {
	want := []Request{{"GET", "/users/new/b", 2, []string{"new"}}}
	if got := NewGenerator(sample, 1).Backtracks(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestMixIsFullWhereMissesAreHardToMake(t *testing.T) {
	everything := NewGenerator(NewTable("GET /{all...}"), 1).Mix(Traffic{Counts: []int64{1}, Misses: 1e6}, 200)
	if got := countRoutes(everything); !reflect.DeepEqual(got, map[int]int{0: 200}) {
		t.Errorf("with no path to miss: %v", got)
	}
	table := NewTable("GET /{a}/{b}/c", "GET /{a}")
	for name := "m"; len(table) < 100; name += "m" {
		table = append(table, MustParse("GET /"+name))
	}
	traffic := Traffic{Counts: make([]int64, len(table)), Misses: 9}
	traffic.Counts[0] = 1
	if got := countRoutes(NewGenerator(table, 1).Mix(traffic, 200)); !reflect.DeepEqual(got, map[int]int{0: 20, Miss: 180}) {
		t.Errorf("with few paths to miss: %v", got)
	}
}

func TestNoMissIsOneSlashShortOfARoute(t *testing.T) {
	generator := NewGenerator(NewTable("GET /users/list", "GET /users/{id}/"), 1)
	misses := generator.NotFound(50)
	if len(misses) != 50 {
		t.Fatalf("%d misses", len(misses))
	}
	for _, miss := range misses {
		if generator.matcher.MatchesAnyMethod(miss.Target + "/") {
			t.Fatalf("a router may redirect %s", miss)
		}
	}
}

func TestPathsAreEscapedAsClientsDo(t *testing.T) {
	if got := Escape("/users/delta()/it's!/olá b/%28"); got != "/users/delta()/it's!/ol%C3%A1%20b/%2528" {
		t.Errorf("got %s", got)
	}
}
