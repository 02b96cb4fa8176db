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
	source, err := os.ReadFile(filepath.Join(testenv.Root(), "_subjects", "servemux", "main.go"))
	if err != nil {
		t.Fatal(err)
	}
	wrapped := "return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {\n" + statement + "\nmux.ServeHTTP(w, r) }), nil"
	dir := t.TempDir()
	for name, text := range map[string]string{
		"main.go":      strings.Replace(string(source), "return mux, nil", wrapped, 1),
		"subject.toml": "name = \"sabotaged\"\nmodule = \"net/http\"\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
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
