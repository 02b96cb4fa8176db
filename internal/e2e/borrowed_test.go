package e2e

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"routebench/internal/result"
	"routebench/internal/testenv"
)

// secretsIn lists the files under a folder that hold the word s3cret.
func secretsIn(t *testing.T, folder string) (leaks []string, files int) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if text, err := os.ReadFile(path); err == nil {
			files++
			if strings.Contains(string(text), "s3cret") {
				leaks = append(leaks, entry.Name())
			}
		}
		return nil
	})
	if files == 0 {
		t.Errorf("%s is empty", folder)
	}
	return leaks, files
}

func TestNoSecretIsOnDiskAtAnyTime(t *testing.T) {
	t.Parallel()
	for _, answer := range []string{"s3cret-answer", "s3cret-answer, and more"} {
		out := filepath.Join(t.TempDir(), "out")
		var first sync.Once
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			first.Do(func() { // a kill would leave the folder as it is now
				if leaks, _ := secretsIn(t, out); leaks != nil {
					t.Errorf("at the first request, %v hold a secret", leaks)
				}
			})
			_, _ = w.Write([]byte(answer))
		}))
		outcome := testenv.Run(t, "load", "--url", server.URL+"/?key=s3cret-key", "-H", "Authorization: Bearer s3cret-token",
			"--body=s3cret-body", "--expect-body", "s3cret-answer", "-d", "40ms", "--rounds", "2", "-c", "2", "--out", out)
		server.Close()
		if leaks, files := secretsIn(t, out); leaks != nil || files != 2 {
			t.Errorf("%v of %d files hold a secret\n%s", leaks, files, outcome.Stderr)
		}
	}
}

func TestATableIsSentOnlyToServe(t *testing.T) {
	t.Parallel()
	var mutex sync.Mutex
	var methods []string
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		methods = append(methods, r.Method)
		_, _ = w.Write([]byte(`{"orders": []}`))
	}))
	defer service.Close()
	const writes = "DELETE /v1/orders/{id}\nPUT /v1/orders/{id}\n"
	for _, c := range []struct {
		table, flag, says string
		status            int
		sent              []string
	}{
		{writes + "GET /v1/orders/{id}\n", "-v", "is not 'routebench serve'", 2, []string{"GET"}},
		{writes + "GET /v1/orders/{id}\n", "--allow-writes", "is not 'routebench serve'", 2, []string{"GET"}},
		{writes, "-v", "add --allow-writes", 2, nil},
		{"DELETE /v1/orders/{id}\n", "--allow-writes", "nothing could be measured", 3, []string{"DELETE", "DELETE", "DELETE"}},
	} {
		outcome := testenv.Run(t, "load", "--url", service.URL, "--routes", writeFile(t, "routes.txt", c.table), c.flag)
		mutex.Lock()
		if outcome.Status != c.status || !strings.Contains(outcome.Stderr, c.says) || !slices.Equal(methods, c.sent) {
			t.Errorf("%q with %s: exit status %d after %v\n%s", c.table, c.flag, outcome.Status, methods, outcome.Stderr)
		}
		methods = nil
		mutex.Unlock()
	}
}

func TestServeIsSentItsTable(t *testing.T) {
	t.Parallel()
	routes := writeFile(t, "routes.txt", "GET /v1/orders/{id}\nDELETE /v1/orders/{id}\n")
	url, _ := serve(t, "servemux", "--routes", routes)
	if row := quickLoad(t, "--url", url, "--routes", routes).Results[0]; row.Status != result.OK || row.Iterations == 0 {
		t.Errorf("got %+v", row)
	}
}
