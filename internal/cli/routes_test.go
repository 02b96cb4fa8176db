package cli

import (
	"strings"
	"testing"

	"routebench/internal/job"
)

func TestRoutesCommand(t *testing.T) {
	const log = "../importer/testdata/logs/combined.log"
	for _, c := range []struct {
		args, stdin    string
		status         int
		stdout, stderr string
	}{
		{"routes -", "Title\nget /users/:id\n", exitDone, "GET /users/{id}\n", "standard input: lines that hold no route, skipped: 1 (line 1)"},
		{"routes - --base-path /v1 --routes-format laravel", "GET users", exitDone, "GET /v1/users\n", ""},
		{"routes - --traffic " + log, "/users/{id}", exitDone, "GET /users/{id}\t2\n(no route)\t4\n", "GET /private/report"},
		{"routes - --traffic-format gin --traffic " + log, "/users/{id}", exitUsage, "", "no line holds a request"},
		{"routes -", "", exitUsage, "", "the file is empty"},
		{"routes", "", exitUsage, "", "name a file of routes"},
	} {
		var stdout, stderr strings.Builder
		a := &app{args: strings.Fields(c.args), App: job.App{Stdin: strings.NewReader(c.stdin), Stdout: &stdout, Stderr: &stderr}}
		status := a.exitStatus(t.Context(), a.rootCommand().ExecuteContext(t.Context()))
		if status != c.status || stdout.String() != c.stdout || !strings.Contains(stderr.String(), c.stderr) {
			t.Errorf("%s: status %d, output %q, notes %q", c.args, status, &stdout, &stderr)
		}
	}
}
