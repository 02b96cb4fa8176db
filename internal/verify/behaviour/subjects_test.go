package behaviour

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"routebench/internal/build"
	"routebench/internal/cache"
	"routebench/internal/progress"
	"routebench/internal/result"
	"routebench/internal/subject"
	"routebench/internal/testenv"
)

func buildSubjects(t *testing.T, entries ...string) []*build.Built {
	t.Helper()
	sources := os.DirFS(testenv.Root())
	catalog, err := subject.NewCatalog(sources)
	if err != nil {
		t.Fatal(err)
	}
	subjects, err := catalog.Select(entries, subject.RunInProcess)
	if err != nil {
		t.Fatal(err)
	}
	store, err := cache.Open()
	if err != nil {
		t.Fatal(err)
	}
	builder := build.Builder{Sources: sources, Cache: store, Progress: progress.New(io.Discard, false)}
	built := builder.BuildAll(t.Context(), subjects)
	for _, b := range built {
		if b.Status != result.OK {
			t.Fatalf("%s: %s\n%s", b.ID, b.Reason, b.Output)
		}
	}
	return built
}

// sabotaged returns the folder of a ServeMux subject that runs a statement before routing.
func sabotaged(t *testing.T, statement string) string {
	t.Helper()
	wrapped := "return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {\n" + statement + "\nmux.ServeHTTP(w, r) }), nil"
	return edited(t, "servemux", "return mux, nil", wrapped)
}

// edited returns the folder of a copy of a built-in subject, with one change to its source.
func edited(t *testing.T, name, old, replacement string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "edited")
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(), "_subjects", name))); err != nil {
		t.Fatal(err)
	}
	for file, change := range map[string][2]string{"main.go": {old, replacement}, "subject.toml": {`"` + name + `"`, `"edited"`}} {
		text, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil || !strings.Contains(string(text), change[0]) {
			t.Fatalf("%s lacks %q: %v", file, change[0], err)
		}
		if err := os.WriteFile(filepath.Join(dir, file), []byte(strings.Replace(string(text), change[0], change[1], 1)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func probeNamed(t *testing.T, probes []result.Probe, name string) result.Probe {
	t.Helper()
	for _, probe := range probes {
		if probe.Name == name {
			return probe
		}
	}
	t.Fatalf("no probe is named %q in %+v", name, probes)
	return result.Probe{}
}

func outcomesOf(probe result.Probe) string {
	var outcomes []string
	for _, answer := range probe.Answers {
		outcomes = append(outcomes, answer.Outcome)
	}
	return strings.Join(outcomes, "; ")
}
