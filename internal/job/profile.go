package job

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"routebench/internal/profile"
	"routebench/internal/result"
	"routebench/internal/suggest"
	"routebench/internal/verify"
	"routebench/internal/workload"
)

// profiles are those that --profile asks for.
type profiles struct {
	kinds []string
	taken []profile.Profile
}

func (p *profiles) validate() error {
	for _, kind := range p.kinds {
		if !slices.Contains(profile.Kinds, kind) {
			return fmt.Errorf("--profile has no kind %q%s", kind, suggest.Hint(kind, profile.Kinds))
		}
	}
	return nil
}

// take profiles the subjects that were just measured in a case.
func (p *profiles) take(ctx context.Context, m *measurement, c workload.Case, duration time.Duration, standings []verify.Standing, rows []result.Row) {
	profiler := profile.Profiler{Dir: filepath.Join(string(m.folder), "profiles"), Duration: duration}
	for i, standing := range standings {
		for _, kind := range profile.Kinds {
			if rows[i].Status != result.OK || !slices.Contains(p.kinds, kind) {
				continue
			}
			m.Progress.Describe("profiling " + standing.Subject.ID)
			taken := profiler.Take(ctx, kind, c, c.Params.Procs, standing)
			if ctx.Err() != nil {
				return
			}
			p.taken = append(p.taken, taken)
		}
	}
}

func (p *profiles) print(m *measurement) {
	for _, taken := range p.taken {
		fmt.Fprint(m.asides(), "\n", taken)
	}
}
