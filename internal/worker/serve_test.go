package worker

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"routebench/internal/wire"
	"routebench/internal/workload/scenario"
)

// fetchFromServer runs a worker as a server for one request.
func fetchFromServer(t *testing.T, path string) (answer string, err error) {
	t.Helper()
	t.Setenv(wire.PipesVariable, "")
	t.Setenv("HOST", "127.0.0.1")
	t.Setenv("PORT", "0")
	err = run(subjectOf(func(handlers []*Handler) (Router, error) {
		router, err := serveMux(sound).Builder(handlers)()
		router.Serve = func(listener net.Listener) error {
			server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: router.Entry.(http.Handler)}}
			server.Start()
			defer server.Close()
			response, err := server.Client().Get(server.URL + path)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			answer = response.Header.Get("Content-Type") + " " + string(body)
			return err
		}
		return router, err
	}))
	return answer, err
}

func TestEveryScenarioIsServed(t *testing.T) {
	routes := filepath.Join(t.TempDir(), "routes")
	must(t, os.WriteFile(routes, []byte(strings.Join(table.Lines(), "\n")), 0o600))
	t.Setenv(wire.RoutesVariable, routes)
	for _, c := range []struct{ scenario, path, want string }{
		{"", "/", "text/plain Hello World"},
		{"json", "/ada", `application/json {"message":"Olá ada!!!"}`},
		{"delay", "/rest/hello", "text/plain Hello World"},
		{"cpu", "/cpu/ada", "text/plain " + string(scenario.Compute("ada"))},
		{"api", "/users/7/posts/8", "text/plain 1 7 8"},
	} {
		t.Setenv("SCENARIO", c.scenario)
		if got, err := fetchFromServer(t, c.path); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.scenario, got, err, c.want)
		}
	}
}

func TestABadEnvironmentIsNamed(t *testing.T) {
	t.Setenv("DELAY_MS", "soon")
	t.Setenv(wire.RoutesVariable, "absent.txt")
	for name, want := range map[string]string{"nonesuch": `no scenario "nonesuch"`, "delay": "DELAY_MS", "api": "absent.txt"} {
		t.Setenv("SCENARIO", name)
		if _, err := fetchFromServer(t, "/"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func control(w *waiters, path string) string {
	answer := httptest.NewRecorder()
	w.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
	return answer.Body.String()
}

func TestThePeakCountsHandlersThatWaitTogether(t *testing.T) {
	inTurn := &waiters{delay: time.Millisecond}
	inTurn.wait()
	inTurn.wait()
	together := &waiters{delay: time.Millisecond}
	together.inside.Store(2) // two that are still waiting
	together.wait()
	if one, three := control(inTurn, wire.ControlPeak), control(together, wire.ControlPeak); one != "1" || three != "3" {
		t.Errorf("got %s and %s", one, three)
	}
}

func TestAWatchCountsGoroutinesAndNotRequests(t *testing.T) {
	w := &waiters{delay: time.Hour}
	control(w, wire.ControlWatch)
	var callers sync.WaitGroup
	for range 3 {
		callers.Add(1)
		go func() {
			defer callers.Done()
			w.wait()
			runtime.Gosched()
			w.wait()
		}()
	}
	callers.Wait()
	if got, again := control(w, wire.ControlGoroutines), control(w, wire.ControlGoroutines); got != "3" || again != "0" {
		t.Errorf("got %s, then %s", got, again)
	}
}
