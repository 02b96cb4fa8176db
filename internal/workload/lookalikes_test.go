package workload

import (
	"testing"

	"routebench/internal/route"
)

func TestLookalikesAreNewAndGoWhereTheirRequestsGo(t *testing.T) {
	cases, err := Select([]string{"github", "micro/param", "miss"}, 1)
	if err != nil {
		t.Fatal(err)
	}
	cases = append(cases, Whole("mixed", "", route.NewTable("GET /café/{id}.json", "GET /café/{id}.diff", "GET /files/{path...}"), 1))
	for _, c := range cases {
		seen, matcher := map[string]bool{}, route.NewGenerator(c.Table, 1)
		for _, request := range c.Timed {
			seen[request.Target] = true
		}
		withValues, fresh := 0, 0
		for i, lookalike := range Lookalikes(c.Table, c.Timed, 1) {
			request := c.Timed[i]
			static := request.Route != route.Miss && len(request.Values) == 0
			if lookalike.Method != request.Method || len(lookalike.Target) != len(request.Target) || static && lookalike.Target != request.Target ||
				matcher.Request(lookalike.Method, lookalike.Path()).Route != request.Route {
				t.Fatalf("%s: %s has the lookalike %s", c.Name, request, lookalike)
			}
			if !static {
				withValues++
			}
			if !seen[lookalike.Target] {
				fresh++
			}
		}
		if fresh < withValues*3/4 {
			t.Errorf("%s: only %d of %d lookalikes are new", c.Name, fresh, withValues)
		}
	}
}
