package cli

import (
	"strings"
	"testing"

	"routebench/internal/job"
)

func TestRequestsCommand(t *testing.T) {
	const document = "openapi: 3.0.0\npaths:\n  /a: {get: {}}\n  /b/{id}: {get: {}}"
	const log = `{"op": "GET", "to": "/a", "status": 404}`
	for _, c := range []struct {
		args, stdin    string
		status         int
		stdout, stderr string
	}{
		{"requests -", "curl http://h/a", exitDone, "###\nGET http://h/a\n", "Requests: 1 on, 0 off."},
		{"requests - --only /b --set id=7 --set base=http://h", document, exitDone, "@base = http://h\n@id = 7\n\n### GET /b/{id}\nGET {{base}}/b/{{id}}\n", ""},
		{
			"requests - --traffic-fields method=op,path=to --expect-status 404,2xx", log, exitDone,
			"@base = http://localhost\n\n### GET /a\n# @expect-status 404,2xx\nGET {{base}}/a\n", "",
		},
		{"requests - --only /c", document, exitUsage, "", `no request has "/c"`},
		{"requests - --set idd=7", document, exitUsage, "", `did you mean "id"`},
		{"requests - --set id", document, exitUsage, "", "NAME=VALUE"},
		{"requests -", "### a\nGET /a", exitUsage, "", "a .http file already"},
		{"requests", "", exitUsage, "", "name one file"},
	} {
		var stdout, stderr strings.Builder
		a := &app{args: strings.Fields(c.args), App: job.App{Stdin: strings.NewReader(c.stdin), Stdout: &stdout, Stderr: &stderr}}
		status := a.exitStatus(t.Context(), a.rootCommand().ExecuteContext(t.Context()))
		if status != c.status || stdout.String() != c.stdout || !strings.Contains(stderr.String(), c.stderr) {
			t.Errorf("%s: status %d, output %q, notes %q", c.args, status, &stdout, &stderr)
		}
	}
}
