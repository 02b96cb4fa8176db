package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"routebench/internal/build"
	"routebench/internal/machine"
	"routebench/internal/result"
	"routebench/internal/session"
	"routebench/internal/subject"
	"routebench/internal/verify"
)

type checkFlags struct {
	measureFlags
	table tableFlags
	from  string
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	command := &cobra.Command{
		Use:   "check",
		Short: "Verify subjects and compare their behaviour, without timing",
		Example: `  routebench check -s all --suite all
  routebench check --routes openapi.yaml
  routebench check --from gorilla -s chi --routes openapi.yaml`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error { return a.check(command.Context(), &f) },
	}
	f.register(a, command)
	f.table.register(command)
	command.Flags().StringVar(&f.from, "from", "", "show only what would change in a move from `SUBJECT`")
	_ = command.RegisterFlagCompletionFunc("from", a.completeSubjects)
	return command
}

func (a *app) check(ctx context.Context, f *checkFlags) error {
	// A table means nothing to a server, so with one, groups leave them out.
	var needs []subject.Capability
	if f.table.given() || f.from != "" {
		needs = append(needs, subject.TakeTable)
	}
	subjects, err := a.selectSubjects(ctx, f.subjects, needs...)
	if err == nil && f.from != "" {
		subjects, err = a.withOrigin(ctx, f.from, subjects)
	}
	if err != nil {
		return err
	}
	if err := session.Room(min(len(subjects), machine.UsableCPUs())); err != nil {
		return err
	}
	tables, err := f.table.load(a, f.seed)
	if err != nil {
		return err
	}
	m, err := a.begin(ctx, "check", &f.measureFlags)
	if err != nil {
		return err
	}
	return m.finish(ctx, m.checkAll(ctx, f, subjects, tables))
}

func (m *measurement) checkAll(ctx context.Context, f *checkFlags, subjects []*subject.Subject, tables tables) error {
	built, err := m.build(ctx, subjects)
	if err != nil {
		return err
	}
	var routers, servers []*build.Built
	for _, b := range built {
		if b.Can(subject.RunInProcess) {
			routers = append(routers, b)
		} else {
			servers = append(servers, b)
		}
	}
	if err := m.checkRouters(ctx, f, routers, tables); err != nil {
		return err
	}
	return m.checkServers(ctx, servers, f.seed)
}

func (m *measurement) checkRouters(ctx context.Context, f *checkFlags, routers []*build.Built, tables tables) error {
	if len(routers) == 0 {
		return nil
	}
	checker := verify.New(routers, f.seed)
	cases := tables.cases(ctx, m.app, checker)
	m.progress.Begin(fmt.Sprintf("Checking %s in %s", count(len(routers), "router"), count(len(cases), "case")), len(cases))
	for _, c := range cases {
		m.progress.Describe(c.Name)
		var rows []result.Row
		for _, verdict := range checker.Case(ctx, c) {
			rows = append(rows, verdict.Row)
		}
		if ctx.Err() != nil {
			break
		}
		if err := m.add(c.Case, rows); err != nil {
			return err
		}
		m.progress.Advance(1)
	}
	m.probeBehaviour(ctx, f.from != "", routers, cases)
	return nil
}
