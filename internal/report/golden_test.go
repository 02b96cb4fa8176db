package report_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"routebench/internal/report"
	"routebench/internal/result"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func samples() map[string]*result.Document {
	return map[string]*result.Document{
		"run": sampleRun(), "gate": sampleGate(), "load": sampleLoad(), "scale": sampleScale(), "history": sampleHistory(),
		"check2": sampleCheck(2), "check8": sampleCheck(8), "check26": sampleCheck(26), "migration": sampleMigration(),
		"service": sampleService(), "builds": sampleBuilds(),
	}
}

func compareGolden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if difference := diff.Diff(path, want, "got", []byte(got)); difference != nil {
		t.Errorf("if this is intended, run the test with -update:\n%s", difference)
	}
}

func draw(t testing.TB, format string, options report.TextOptions, docs ...*result.Document) string {
	t.Helper()
	if format == "summary" && len(docs) > 1 { // which takes one at a time
		return draw(t, format, options, docs[0]) + draw(t, format, options, docs[1:]...)
	}
	var out strings.Builder
	if err := report.Write(&out, format, docs, options); err != nil {
		t.Fatal(err)
	}
	if out.Len() == 0 {
		t.Fatalf("the %s report is empty", format)
	}
	return out.String()
}

func TestGoldenFiles(t *testing.T) {
	docs := samples()
	for format, names := range map[string][]string{
		"text":    {"run", "gate", "load", "scale", "check2", "check8", "check26", "migration", "history", "service", "builds"},
		"md":      {"run", "gate", "load", "scale", "check2", "history", "service", "builds"},
		"junit":   {"gate", "builds"},
		"summary": {"run", "builds"},
		"csv":     {"gate", "load", "scale"},
		"svg":     {"run", "history"},
		"gobench": {"gate", "load", "scale"},
	} {
		for _, name := range names {
			compareGolden(t, name+"."+format, draw(t, format, report.TextOptions{}, docs[name]))
		}
	}
}
