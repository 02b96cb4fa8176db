package workload_test

import (
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"routebench/internal/route"
)

func readTableFile(t *testing.T, name string) route.Table {
	t.Helper()
	data, err := os.ReadFile("tables/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return route.NewTable(lines...)
}

func countBy[K comparable](table route.Table, key func(route.Route) K) map[K]int {
	counts := map[K]int{}
	for _, r := range table {
		counts[key(r)]++
	}
	return counts
}

func meanOf(table route.Table, measure func(route.Route) int) float64 {
	sum := 0
	for _, r := range table {
		sum += measure(r)
	}
	return float64(sum) / float64(len(table))
}

func depthOf(r route.Route) int { return strings.Count(strings.TrimSuffix(r.Pattern(), "/"), "/") }

func TestTablesHaveTheClassicTotals(t *testing.T) {
	for name, want := range map[string]struct {
		methods map[string]int
		params  map[int]int
		holds   []string
	}{
		"github": {
			map[string]int{"GET": 131, "POST": 29, "DELETE": 28, "PUT": 15},
			map[int]int{0: 36, 1: 48, 2: 68, 3: 49, 4: 2},
			[]string{"/user/repos", "/repos/{owner}/{repo}/stargazers"},
		},
		"parse": {
			map[string]int{"GET": 9, "POST": 9, "PUT": 4, "DELETE": 4},
			map[int]int{0: 10, 1: 13, 2: 3},
			[]string{"/1/users", "/1/classes/{class}", "/1/classes/{class}/{id}"},
		},
		"gplus": {
			map[string]int{"GET": 11, "POST": 1, "DELETE": 1},
			map[int]int{0: 2, 1: 6, 2: 5},
			[]string{"/people", "/people/{user}", "/people/{user}/activities/{collection}"},
		},
		"static": {map[string]int{"GET": 157}, map[int]int{0: 157}, []string{"/"}},
	} {
		table := readTableFile(t, name)
		if got := countBy(table, func(r route.Route) string { return r.Method }); !maps.Equal(got, want.methods) {
			t.Errorf("%s: routes by method are %v, want %v", name, got, want.methods)
		}
		if got := countBy(table, func(r route.Route) int { return len(r.Params()) }); !maps.Equal(got, want.params) {
			t.Errorf("%s: routes by number of parameters are %v, want %v", name, got, want.params)
		}
		if distinct := len(countBy(table, route.Route.Shape)); distinct != len(table) {
			t.Errorf("%s: only %d of %d routes are distinct", name, distinct, len(table))
		}
		for _, pattern := range want.holds {
			if !slices.Contains(table.Lines(), "GET "+pattern) {
				t.Errorf("%s lacks GET %s", name, pattern)
			}
		}
	}
}

func TestTablesHaveTheClassicShapes(t *testing.T) {
	if depth := meanOf(readTableFile(t, "github"), depthOf); math.Abs(depth-3.8) > 0.05 {
		t.Errorf("github: mean depth is %.2f, want 3.8", depth)
	}
	static := readTableFile(t, "static")
	if got, want := countBy(static, depthOf), map[int]int{0: 1, 1: 36, 2: 93, 3: 27}; !maps.Equal(got, want) {
		t.Errorf("static: routes by depth are %v, want %v", got, want)
	}
	if length := meanOf(static, func(r route.Route) int { return len(r.Pattern()) }); math.Abs(length-19) > 0.5 {
		t.Errorf("static: mean length is %.1f, want 19", length)
	}
}

// Below any prefix stand either literals alone or one parameter with one name.
func TestTablesSuitTheStrictestRouter(t *testing.T) {
	for _, name := range []string{"github", "parse", "gplus", "static"} {
		paramBelow := map[string]string{}
		for _, r := range readTableFile(t, name) {
			for i, segment := range r.Segments {
				param := ""
				if segment.Kind == route.Param {
					param = segment.Parts[0].Text
				} else if segment.Kind != route.Literal {
					t.Errorf("%s: %s has a catch-all or a partly literal segment", name, r)
				}
				prefix := route.Route{Segments: r.Segments[:i]}.Pattern()
				if other, seen := paramBelow[prefix]; seen && other != param {
					t.Errorf("%s: %s conflicts with another route below %s", name, r, prefix)
				}
				paramBelow[prefix] = param
			}
		}
	}
}
