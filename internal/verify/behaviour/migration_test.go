package behaviour

import (
	"slices"
	"strings"
	"testing"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/verify"
)

func migrate(t *testing.T, table route.Table, entries ...string) []result.Probe {
	t.Helper()
	built := buildSubjects(t, entries...)
	checker := verify.New(built, 1)
	verified := Verified{Table: table}
	for _, verdict := range checker.Case(t.Context(), checker.UserCases(t.Context(), table, nil)[0]) {
		verified.Problems = append(verified.Problems, verdict.Row.Problems...)
	}
	probes, err := Migration(t.Context(), built, []Verified{verified, verified})
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for _, probe := range probes {
		if differing(probe) == 0 || names[probe.Name] {
			t.Errorf("a probe changes nothing or is repeated: %+v", probe)
		}
		names[probe.Name] = true
		for _, line := range probe.Routes {
			if !slices.Contains(table.Lines(), line) {
				t.Errorf("%s: %s is no route of the table", probe.Name, line)
			}
		}
	}
	return probes
}

var shop = route.NewTable(
	"GET /shop/orders", "GET /shop/orders/{order}", "GET /shop/orders/{id}/lines",
	"GET /shop/bills/{id}.pdf", "GET /shop/notes/{id}.txt",
)

func TestMigrationShowsChangesOnTheUsersRoutes(t *testing.T) {
	probes := migrate(t, shop, "gorilla", "httprouter")
	for name, want := range map[string]string{
		"text after a parameter (2 routes)": "GET /shop/bills/7.pdf: yes; no syntax",
		twoNames:                            "GET /shop/orders/7/lines: yes; needs renaming",
		"extra trailing slash":              "GET /shop/orders/: 404; 301 redirect",
		"empty parameter":                   `GET /shop/orders//lines: 301 redirect; ""`,
		"wrong method":                      "PUT /shop/orders: 405; 405 + Allow",
	} {
		if probe := probeNamed(t, probes, name); probe.Request+": "+outcomesOf(probe) != want {
			t.Errorf("%s: got %s: %s, want %s", name, probe.Request, outcomesOf(probe), want)
		}
	}
}

func TestMigrationToTheSameRouterChangesNothing(t *testing.T) {
	if probes := migrate(t, shop, "httprouter", "httprouter"); len(probes) > 0 {
		t.Errorf("got %+v", probes)
	}
}

// echo's final parameter takes slashes only where no route continues below it.
func TestMigrationFindsTheRouteOnWhichAConventionDiffers(t *testing.T) {
	table := route.NewTable("GET /users/{id}", "GET /users/{id}/posts", "GET /tags/{tag}")
	if probe := probeNamed(t, migrate(t, table, "chi", "echo"), "slash in a final parameter"); probe.Request != "GET /tags/a/b" {
		t.Errorf("got %+v", probe)
	}
}

func TestMigrationNeedsItsOrigin(t *testing.T) {
	built := buildSubjects(t, "chi", "gorilla", "echo")
	built[0].Status = result.Failed
	if probes, err := Migration(t.Context(), built, []Verified{{Table: shop}}); err == nil {
		t.Errorf("got %+v and no error", probes)
	}
}

func TestExamplesLeaveOutRequestsThatBelongElsewhere(t *testing.T) {
	whole := route.NewTable("GET /", "GET /a", "HEAD /a", "GET /b", "GET /b/", "GET /c/", "POST /7", "GET /d/{rest...}")
	for name, want := range map[string]string{
		"HEAD on a GET route":    "HEAD /, HEAD /b, HEAD /b/, HEAD /c/, HEAD /d/7",
		"extra trailing slash":   "GET /a/, HEAD /a/, POST /7/",
		"missing trailing slash": "GET /c",
		"letter case":            "GET /A, HEAD /A, GET /B, GET /B/, GET /C/, GET /D/7",
		"empty catch-all":        "GET /d/",
		"%2F in a parameter":     "",
	} {
		var got []string
		for _, e := range conventions[slices.IndexFunc(conventions, func(c convention) bool { return c.name == name })].examples(whole, whole) {
			got = append(got, e.changed.String())
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %v, want %s", name, got, want)
		}
	}
}
