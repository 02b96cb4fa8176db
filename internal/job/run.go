package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"routebench/internal/analysis/advice"
	"routebench/internal/bench"
	"routebench/internal/build"
	"routebench/internal/result"
	"routebench/internal/session"
	"routebench/internal/subject"
	"routebench/internal/verify"
)

// RunSpec says what run is to measure.
type RunSpec struct {
	Common
	Tables   Tables
	Gate     Gate
	Settings bench.Settings
	Profiles []string // kinds of profile
	AtRate   float64  // requests a second, at which the advice on a user's routes is sized
}

func (spec RunSpec) validate() error {
	switch s := spec.Settings; {
	case s.Rounds < bench.LeastRounds || s.Rounds > 10000:
		return fmt.Errorf("--rounds must be from %d to 10000; fewer give no sound interval", bench.LeastRounds)
	case s.Duration < time.Millisecond:
		return errors.New("-d must be at least 1ms; try -d 1s")
	case s.Slice < 100*time.Microsecond:
		return errors.New("--slice must be at least 100µs")
	case s.Procs < 0 || s.Procs > 1024:
		return errors.New("--procs must be from 1 to 1024")
	}
	return validateAtRate(spec.AtRate)
}

func validateAtRate(rate float64) error {
	if !(rate > 0 && rate <= 1e12) {
		return errors.New("--at-rps must be a number above 0, such as 5000")
	}
	return nil
}

// Run measures the cost of routing, in process.
func (a *App) Run(ctx context.Context, spec RunSpec) error {
	profiles := &profiles{kinds: spec.Profiles}
	if err := cmp.Or(spec.validate(), profiles.validate()); err != nil {
		return err
	}
	subjects, err := a.selectSubjects(ctx, spec.Subjects, subject.RunInProcess)
	if err != nil {
		return err
	}
	if subjects, err = spec.Gate.withBaseline(ctx, a, subjects); err != nil {
		return err
	}
	const floors = 3
	if err := session.Room(len(subjects) + floors); err != nil {
		return err
	}
	tables, err := a.readTables(ctx, spec.Tables, spec.Seed)
	if err != nil {
		return err
	}
	m, err := a.begin(ctx, spec.Common)
	if err != nil {
		return err
	}
	m.document.Table = tables.record()
	defer profiles.print(m)
	return m.finish(ctx, m.run(ctx, spec, profiles, subjects, tables))
}

func (m *measurement) run(ctx context.Context, spec RunSpec, profiles *profiles, subjects []*subject.Subject, tables chosenTables) error {
	spec.Settings.Seed = spec.Seed
	m.recordBenchSettings(spec.Settings)
	built, err := m.build(ctx, subjects)
	if err != nil {
		return err
	}
	checker := verify.NewInProcess(built, spec.Seed)
	cases := tables.cases(ctx, m.App, checker)
	runner := bench.Runner{Settings: spec.Settings, Progress: m.Progress}
	m.Progress.Begin(fmt.Sprintf("Measuring %s in %s", count(len(built), "subject"), count(len(cases), "case")), len(cases)*runner.Rounds)
	for _, c := range cases {
		m.Progress.Describe(c.Name)
		c.Params.Procs = runner.ProcsFor(c)
		c.RankedBy = result.RankingMetric("run", c.Params)
		runner.Look = spec.Gate.look(m, c.Case, len(cases), runner.Rounds)
		standings := checker.Case(ctx, c)
		measured, rows := runner.Measure(ctx, c, standings)
		if ctx.Err() != nil {
			break
		}
		if err := m.add(measured, rows); err != nil {
			return err
		}
		c.Case = measured
		profiles.take(ctx, m, c, runner.Duration, standings, rows)
	}
	m.document.Advice = advice.For(m.document, spec.AtRate)
	return nil
}

func (m *measurement) recordBenchSettings(chosen bench.Settings) {
	settings := &m.document.Settings
	settings.DurationMS, settings.SliceMS = result.Milliseconds(chosen.Duration), result.Milliseconds(chosen.Slice)
	settings.Rounds, settings.GOGC = chosen.Rounds, build.GOGC
}
