package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"routebench/internal/build"
	"routebench/internal/load"
	"routebench/internal/load/server"
	"routebench/internal/machine"
	"routebench/internal/result"
	"routebench/internal/verify"
)

type serveFlags struct {
	config server.Config
	delays []time.Duration
	table  tableFlags
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve SUBJECT",
		Short: "Run one subject as a server, until interrupted",
		Example: `  routebench serve gin
  routebench serve axum --scenario delay --delay 10ms --host 0.0.0.0 --port 9000`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one subject to serve, as in 'routebench serve gin'; 'routebench list' shows them")
			}
			return nil
		},
		ValidArgsFunction: a.completeSubjects,
		RunE:              func(command *cobra.Command, args []string) error { return a.serve(command.Context(), &f, args) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.config.Scenario, "scenario", "", "`NAME` of the scenario: hello, json, delay, cpu or api (default hello)")
	flags.Var((*delayList)(&f.delays), "delay", "`TIME` to wait in the delay scenario (default 10ms)")
	flags.StringVar(&f.config.Host, "host", server.Loopback, "`ADDRESS` to listen on; 0.0.0.0 lets other machines in")
	flags.IntVar(&f.config.Port, "port", 8080, "port `N`, or 0 for a free one")
	flags.IntVar(&f.config.Workers, "workers", machine.UsableCPUs(), "`N` threads or processes")
	f.table.register(command)
	_ = command.RegisterFlagCompletionFunc("scenario", cobra.FixedCompletions(load.Scenarios, cobra.ShellCompDirectiveNoFileComp))
	return command
}

// choose reads the flags as load does, and insists on one case.
func (f *serveFlags) choose(a *app) (load.Case, error) {
	asLoad := loadFlags{table: f.table, choice: load.Choice{Delays: f.delays, Connections: []int{1}, Pipeline: 1}}
	asLoad.given = func(flag string) bool { return flag == "delay" && f.delays != nil }
	if f.config.Scenario != "" {
		asLoad.choice.Scenarios = []string{f.config.Scenario}
	}
	if f.config.Scenario == load.Delay && f.delays == nil {
		asLoad.choice.Delays = []time.Duration{10 * time.Millisecond}
	}
	cases, err := asLoad.cases(a, false)
	switch {
	case err != nil:
		return load.Case{}, err
	case len(cases) != 1:
		return load.Case{}, errors.New("a server has one scenario, with one delay or one table")
	case f.config.Port < 0 || f.config.Port > 65535:
		return load.Case{}, errors.New("--port must be from 0 to 65535")
	case f.config.Workers < 1 || f.config.Workers > 1024:
		return load.Case{}, errors.New("--workers must be from 1 to 1024")
	}
	return cases[0], nil
}

func (a *app) serve(ctx context.Context, f *serveFlags, names []string) error {
	c, err := f.choose(a)
	if err != nil {
		return err
	}
	subjects, err := a.selectSubjects(ctx, names)
	switch {
	case err != nil:
		return err
	case len(subjects) != 1:
		return fmt.Errorf("%s is %d subjects, and serve runs one; 'routebench list' shows them", names[0], len(subjects))
	case !subjects[0].Serves(c.Scenario):
		return fmt.Errorf("%s has no %s scenario", names[0], c.Scenario)
	}
	built, err := a.build(ctx, subjects)
	if err != nil {
		return err
	}
	if err := a.serveUntilStopped(ctx, built[0], c, f.config); err != nil {
		return exitError{exitUnmeasured, fmt.Errorf("%s: %w", built[0].ID, err)}
	}
	return ctx.Err()
}

func (a *app) serveUntilStopped(ctx context.Context, built *build.Built, c load.Case, config server.Config) error {
	row := built.Row(c.Scenario, c.Params)
	if c.Table != nil {
		verdict := verify.New([]*build.Built{built}, 1).Case(ctx, *c.Table)[0]
		row, config.Table = verdict.Row, verdict.Table
	}
	if row.Status != result.OK {
		return errors.New(strings.TrimSpace(row.Reason + "\n" + built.Output))
	}
	config.Scenario, config.Delay, config.Echo = c.Scenario, c.Delay, a.stderr
	running, err := server.Start(ctx, built, config)
	if err != nil {
		return err
	}
	defer running.Close(2 * time.Second)
	_, port, _ := net.SplitHostPort(running.Address)
	fmt.Fprintln(a.stdout, "http://"+net.JoinHostPort(config.Host, port))
	a.note("Serving %s in the %s scenario, with %s. Interrupt to stop.", built.ID, c.Scenario, count(config.Workers, "worker"))
	select {
	case <-ctx.Done():
		return nil
	case <-running.Done():
		return running.Ended(0)
	}
}
