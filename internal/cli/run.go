package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"routebench/internal/analysis/advice"
	"routebench/internal/bench"
	"routebench/internal/build"
	"routebench/internal/session"
	"routebench/internal/subject"
	"routebench/internal/verify"
)

type runFlags struct {
	measureFlags
	table    tableFlags
	gate     gateFlags
	profile  profileFlags
	settings bench.Settings
	atRate   float64
	given    func(flag string) bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run",
		Short: "Measure the cost of routing, in process",
		Example: `  routebench run
  routebench run -s chi,gin,echo --suite all
  routebench run --routes openapi.yaml --traffic access.log`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error { return a.run(command.Context(), &f) },
	}
	f.register(a, command)
	f.table.register(command)
	flags := command.Flags()
	f.given = flags.Changed
	flags.DurationVarP(&f.settings.Duration, "duration", "d", bench.DefaultDuration, "measured `TIME` for each subject and case, all rounds together")
	flags.IntVar(&f.settings.Rounds, "rounds", bench.DefaultRounds, "`N` rounds, each with fresh processes")
	flags.DurationVar(&f.settings.Slice, "slice", bench.DefaultSlice, "`TIME` of one turn")
	flags.IntVar(&f.settings.Procs, "procs", 0, "GOMAXPROCS `N` (default 1, and every CPU in the parallel suite)")
	f.gate.register(a, command)
	flags.Float64Var(&f.atRate, "at-rps", advice.DefaultRate, "size the verdict on your routes at `N` requests a second")
	f.profile.register(command)
	return command
}

func (f *runFlags) validate() error {
	switch s := f.settings; {
	case s.Rounds < bench.LeastRounds || s.Rounds > 10000:
		return fmt.Errorf("--rounds must be from %d to 10000; fewer give no sound interval", bench.LeastRounds)
	case s.Duration < time.Millisecond:
		return errors.New("-d must be at least 1ms; try -d 1s")
	case s.Slice < 100*time.Microsecond:
		return errors.New("--slice must be at least 100µs")
	case f.given("procs") && s.Procs < 1 || s.Procs > 1024:
		return errors.New("--procs must be from 1 to 1024")
	case !(f.atRate > 0 && f.atRate <= 1e12):
		return errors.New("--at-rps must be a number above 0, such as 5000")
	case f.given("at-rps") && !f.table.user.given():
		return errors.New("--at-rps sizes the verdict on your own routes, so it needs --routes")
	}
	return f.profile.validate()
}

func (a *app) run(ctx context.Context, f *runFlags) error {
	if err := f.validate(); err != nil {
		return err
	}
	subjects, err := a.selectSubjects(ctx, f.subjects, subject.RunInProcess)
	if err != nil {
		return err
	}
	if subjects, err = f.gate.withBaseline(ctx, a, subjects); err != nil {
		return err
	}
	const floors = 3
	if err := session.Room(len(subjects) + floors); err != nil {
		return err
	}
	tables, err := f.table.load(a, f.seed)
	if err != nil {
		return err
	}
	m, err := a.begin(ctx, "run", &f.measureFlags)
	if err != nil {
		return err
	}
	defer f.profile.print(m)
	return m.finish(ctx, m.runCases(ctx, f, subjects, tables))
}

func (m *measurement) runCases(ctx context.Context, f *runFlags, subjects []*subject.Subject, tables tables) error {
	f.settings.Seed = f.seed
	settings := &m.document.Settings
	settings.DurationMS, settings.SliceMS = milliseconds(f.settings.Duration), milliseconds(f.settings.Slice)
	settings.Rounds, settings.GOGC = f.settings.Rounds, build.GOGC
	built, err := m.build(ctx, subjects)
	if err != nil {
		return err
	}
	checker := verify.New(built, f.seed)
	cases := tables.cases(ctx, m.app, checker)
	runner := bench.Runner{Settings: f.settings, Progress: m.progress}
	m.progress.Begin(fmt.Sprintf("Measuring %s in %s", count(len(built), "subject"), count(len(cases), "case")), len(cases)*runner.Rounds)
	for _, c := range cases {
		m.progress.Describe(c.Name)
		c.Params.Procs = runner.ProcsFor(c)
		runner.Look = f.gate.look(m, c.Case, len(cases), runner.Rounds)
		verdicts := checker.Case(ctx, c)
		measured, rows := runner.Measure(ctx, c, verdicts)
		if ctx.Err() != nil {
			break
		}
		if err := m.add(measured, rows); err != nil {
			return err
		}
		c.Case = measured
		f.profile.take(ctx, m, c, runner.Duration, verdicts, rows)
	}
	m.document.Advice = advice.For(m.document, f.atRate)
	return nil
}
