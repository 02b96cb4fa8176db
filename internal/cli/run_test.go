package cli

import (
	"strings"
	"testing"

	"routebench/internal/job"
)

func TestRunRefusesFlagsThatWouldDoNothing(t *testing.T) {
	for args, want := range map[string]string{
		"run --at-rps 500": "needs --routes",
		"run --procs 0":    "--procs must be from 1",
	} {
		var output strings.Builder
		a := &app{args: strings.Fields(args), App: job.App{Stdout: &output, Stderr: &output}}
		status := a.exitStatus(t.Context(), a.rootCommand().ExecuteContext(t.Context()))
		if status != exitUsage || !strings.Contains(output.String(), want) {
			t.Errorf("%s: status %d, output %q", args, status, &output)
		}
	}
}
