package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"routebench/internal/profile"
	"routebench/internal/result"
	"routebench/internal/suggest"
	"routebench/internal/verify"
	"routebench/internal/workload"
)

// profileFlags are --profile, and the profiles taken so far.
type profileFlags struct {
	kinds []string
	taken []profile.Profile
}

func (f *profileFlags) register(command *cobra.Command) {
	command.Flags().StringSliceVar(&f.kinds, "profile", nil, "write pprof files from an untimed pass: `LIST` of cpu, mem and mutex")
	_ = command.RegisterFlagCompletionFunc("profile", func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completeList(typed, profile.Kinds)
	})
}

func (f *profileFlags) validate() error {
	for _, kind := range f.kinds {
		if !slices.Contains(profile.Kinds, kind) {
			return fmt.Errorf("--profile has no kind %q%s", kind, suggest.Hint(kind, profile.Kinds))
		}
	}
	return nil
}

// take profiles the subjects that were just measured in a case.
func (f *profileFlags) take(ctx context.Context, m *measurement, c workload.Case, duration time.Duration, verdicts []verify.Standing, rows []result.Row) {
	profiler := profile.Profiler{Dir: filepath.Join(string(m.folder), "profiles"), Duration: duration}
	for i, verdict := range verdicts {
		for _, kind := range profile.Kinds {
			if rows[i].Status != result.OK || !slices.Contains(f.kinds, kind) {
				continue
			}
			m.progress.Describe("profiling " + verdict.Subject.ID)
			taken := profiler.Take(ctx, kind, c, c.Params.Procs, verdict)
			if ctx.Err() != nil {
				return
			}
			f.taken = append(f.taken, taken)
		}
	}
}

// print leaves standard output to the document under --json.
func (f *profileFlags) print(m *measurement) {
	out := m.stdout
	if m.flags.json {
		out = m.stderr
	}
	for _, taken := range f.taken {
		fmt.Fprint(out, "\n", taken)
	}
}
