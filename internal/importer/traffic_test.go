package importer

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"routebench/internal/importer/accesslog"
	"routebench/internal/route"
)

const loggedRoutes = "testdata/logs/routes.txt"

func loadLog(routes, log string) (*Routes, error) {
	return Load([]string{routes}, Options{Traffic: []string{"-"}, Stdin: strings.NewReader(log)})
}

func logLine(request string, status int) string {
	return fmt.Sprintf(`192.0.2.1 - - [01/Mar/2024:10:00:00 +0000] "%s HTTP/1.1" %d 612 "https://example.com/start" `+
		`"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/122.0 Safari/537.36"`+"\n", request, status)
}

// Every log among the fixtures holds the same six requests.
func TestEachLogGivesTheSameTraffic(t *testing.T) {
	want := &route.Traffic{Counts: []int64{2, 1, 1, 0}, Misses: 2}
	for path, text := range fixtures(t, "logs/*.log") {
		routes := must(t)(loadLog(loggedRoutes, text))
		if !reflect.DeepEqual(routes.Traffic, want) {
			t.Errorf("%s: got %v", path, routes.Traffic)
		}
		checkReadsBack(t, routes)
		for how, save := range savings {
			if saved, err := loadLog(loggedRoutes, save(text)); err != nil || !reflect.DeepEqual(saved.Traffic, want) {
				t.Errorf("%s, %s: got %v, %v", path, how, saved, err)
			}
		}
	}
}

func TestLoggedTextIsForTheTerminalOnly(t *testing.T) {
	for path, text := range fixtures(t, "logs/*.log") {
		routes := must(t)(loadLog(loggedRoutes, text))
		saved, _ := json.Marshal(routes)
		for _, private := range []string{"private", "secret", "wp-login", "192.0.2", "users/7"} {
			if strings.Contains(string(saved), private) {
				t.Errorf("%s: %q would be saved", path, private)
			}
		}
		shown := strings.Join(routes.TerminalNotes, "\n")
		if !strings.Contains(shown, `1 like "GET /private/report"`) || strings.Contains(shown, "wp-login") {
			t.Errorf("%s: only the miss that succeeded should be shown, got\n%s", path, shown)
		}
	}
}

func TestLogsAddUpAndReplaceCounts(t *testing.T) {
	logs := []string{"testdata/logs/gin.log", "testdata/logs/caddy.log"}
	routes := must(t)(loadText("GET /users/{id}\t99\n", Options{Traffic: logs}))
	if got := printed(routes); got != "GET /users/{id}\t4\n(no route)\t8\n" {
		t.Errorf("got %q", got)
	}
	_, err := loadText("GET /users/{id}\n", Options{Traffic: logs, TrafficFormat: "gin"})
	checkError(t, "Caddy's log read as gin's", err, "caddy.log: no line holds a request")
}

func TestStraysGetARemedy(t *testing.T) {
	routes := writeFile(t, "api.yaml", "basePath: /v2\npaths: {/ping: {get: {}}, '/images/{name}': {get: {}}}\n")
	for request, want := range map[string]string{
		"GET /v1.4/images/x":  "--base-path /v1.4.",
		"GET /images/x":       "--base-path /.",
		"GET /v2/images/x/y":  "{name...}",
		"GET /v2/images/x/":   "trailing slash",
		"HEAD /v2/images/x":   "another method",
		"GET /%1B%5D0;x%07/a": `/\x1b]0;x\a/a`,
	} {
		got := must(t)(loadLog(routes, logLine("GET /v2/ping", 200)+logLine(request, 200))).TerminalNotes
		if !strings.Contains(strings.Join(got, "\n"), want) {
			t.Errorf("%s: got %q, want %q in it", request, got, want)
		}
	}
}

func TestAFrequentStrayIsFoundAmongManyRareOnes(t *testing.T) {
	var s strays
	for i := range 20 * maxGroups {
		s.add(accesslog.Request{Method: "GET", Path: fmt.Sprintf("/scan%d", i)})
		if i > 10*maxGroups && i%10 == 0 {
			s.add(accesslog.Request{Method: "GET", Path: fmt.Sprintf("/zone/%d", i)})
		}
	}
	if top := s.ranked()[0]; len(s.groups) > maxGroups || !strings.HasPrefix(top.path, "/zone/") || top.count != 511 {
		t.Errorf("%d groups, led by %+v", len(s.groups), top)
	}
}

func TestBadLogsNameTheCause(t *testing.T) {
	whole := gzipped(strings.Repeat(logLine("GET /users/7", 200), 100))
	for _, c := range []struct{ name, log, want string }{
		{"empty", "", "the file is empty"},
		{"binary", "\x7fELF\x00\x00\x00\n", "binary file"},
		{"no log", "GET /users/{id}\t4\n", "goes to --routes"},
		{"cut gzip", whole[:len(whole)-12], "damaged or cut short"},
		{"another service", logLine("GET /wiki", 200), `no request matches a route: the log has "GET /wiki"`},
		{"behind a proxy", logLine("GET /api/v1/users/7", 200), "try --base-path /api/v1"},
		{"long line", "\n" + strings.Repeat("x", accesslog.MaxLine+1), "line 2 is over the limit of 1 MiB"},
		{"long gap", strings.Repeat("\n", accesslog.MaxGap+1), "lines in a row without a request"},
	} {
		_, err := loadLog(loggedRoutes, c.log)
		checkError(t, c.name, err, c.want)
	}
}

func TestOnlyMissesThatSucceededAreShown(t *testing.T) {
	for status, shown := range map[int]bool{204: true, 304: true, 301: false, 404: false, 502: false} {
		routes := must(t)(loadLog(loggedRoutes, logLine("POST /users", 500)+logLine("GET /wiki", status)))
		if (routes.TerminalNotes != nil) != shown || routes.Traffic.Misses != 1 {
			t.Errorf("status %d: got %q and %v", status, routes.TerminalNotes, routes.Traffic)
		}
	}
}
