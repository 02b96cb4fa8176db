package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"routebench/internal/job"
	"routebench/internal/result"
)

func TestReportCommand(t *testing.T) {
	folder := t.TempDir()
	saved := &result.Document{Format: result.Format, Command: []string{"run"}}
	for _, name := range []string{"github/all", "parse/all"} {
		saved.Results = append(saved.Results, result.Row{ID: "chi", Case: name, Status: result.OK, Rank: 1,
			Metrics: result.Metrics{result.NsPerRequest: result.Exact(612)}})
	}
	cut := filepath.Join(folder, "cut.json")
	if result.Folder(folder).Save(saved) != nil || os.WriteFile(cut, []byte(`{"format": 1, "res`), 0o644) != nil {
		t.Fatal("cannot save the results")
	}
	report := func(args ...string) (string, error) {
		var out strings.Builder
		a := &app{args: append([]string{"report"}, args...), App: job.App{Stdout: &out, Stderr: &out}}
		err := a.rootCommand().Execute()
		return out.String(), err
	}

	out, err := report(folder, filepath.Join(folder, result.DocumentName), "--format", "csv", "--case", "parse")
	if err != nil || strings.Count(out, "parse/all") != 2 || strings.Contains(out, "github") {
		t.Errorf("want parse/all of both results, got %v:\n%s", err, out)
	}
	for want, args := range map[string][]string{
		"name a result.json": nil,
		"truncated":          {folder, cut},
		"choose one of text": {folder, "--format", "pdf"},
		"hide a failure":     {folder, "--format", "junit", "--case", "parse"},
		"of one result":      {folder, folder, "--format", "summary"},
		"the cases are":      {folder, "--case", "hello"},
	} {
		if out, err := report(args...); err == nil || !strings.Contains(err.Error(), want) || out != "" {
			t.Errorf("%q: want %q and no output, got %v and %q", args, want, err, out)
		}
	}
}
