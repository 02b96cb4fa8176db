package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"routebench/internal/build"
	"routebench/internal/load"
	"routebench/internal/loadgen"
	"routebench/internal/subject"
)

type loadFlags struct {
	measureFlags
	table    tableFlags
	remote   remoteFlags
	gate     gateFlags
	choice   load.Choice
	settings load.Settings

	slo, serverCPUs, generatorCPUs string
	given                          func(flag string) bool
}

func (a *app) loadCommand() *cobra.Command {
	var f loadFlags
	command := &cobra.Command{
		Use:   "load",
		Short: "Measure throughput and latency over TCP",
		Example: `  routebench load
  routebench load -s netty,axum,node,gin --scenario hello,json
  routebench load --scenario delay --delay 10ms -c 100,1000
  routebench load -s chi,fiber --slo p99=10ms
  routebench load --url http://localhost:8080/health --rate 5000`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error { return a.load(command.Context(), &f) },
	}
	f.register(a, command)
	flags := command.Flags()
	f.given = flags.Changed
	flags.StringSliceVar(&f.choice.Scenarios, "scenario", nil, "`LIST` of hello, json, delay, cpu and api, or all (default hello; api with a table)")
	flags.IntSliceVarP(&f.choice.Connections, "connections", "c", nil, "`LIST` of numbers of connections (default 100; 400 in json; 100,1000 in delay)")
	flags.Var((*delayList)(&f.choice.Delays), "delay", "`LIST` of waits in the delay scenario (default 0,10ms,1s)")
	flags.DurationVarP(&f.settings.Duration, "duration", "d", load.DefaultDuration, "measured `TIME` for each subject and case, all rounds together")
	flags.IntVar(&f.settings.Rounds, "rounds", load.DefaultRounds, "`N` rounds, in which the subjects take turns")
	flags.Float64Var(&f.choice.Rate, "rate", 0, "send `N` requests a second in total, and rank by p99")
	flags.StringVar(&f.slo, "slo", "", "search for the highest rate within a latency `LIMIT`, such as p99=10ms")
	flags.IntVar(&f.choice.Pipeline, "pipeline", 1, "keep `N` requests in flight on each connection")
	flags.BoolVar(&f.choice.NoKeepAlive, "no-keepalive", false, "open a connection for every request")
	flags.DurationVar(&f.settings.Timeout, "timeout", load.DefaultTimeout, "longest `TIME` to wait for an answer, on top of the scenario's delay")
	flags.DurationVar(&f.settings.Warmup, "warmup", 0, "longest `TIME` to warm up (default 1s; 15s where the runtime compiles as it runs)")
	flags.StringVar((*string)(&f.settings.Generator), "generator", "", "`NAME` of the generator: epoll, portable or wrk (default epoll where it works)")
	flags.StringVar(&f.serverCPUs, "server-cpus", "", "`CPUS` for the server, such as 0-3 (default half)")
	flags.StringVar(&f.generatorCPUs, "generator-cpus", "", "`CPUS` for the generator (default the rest)")
	f.gate.register(a, command)
	f.table.register(command)
	f.remote.register(flags)
	_ = command.RegisterFlagCompletionFunc("scenario", func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completeList(typed, append([]string{"all"}, load.Scenarios...))
	})
	_ = command.RegisterFlagCompletionFunc("generator", cobra.FixedCompletions([]string{"epoll", "portable", "wrk"}, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (a *app) load(ctx context.Context, f *loadFlags) error {
	remotes, err := f.remote.targets(f.given)
	if err != nil {
		return err
	}
	cases, err := f.cases(a, remotes != nil)
	if err != nil {
		return err
	}
	runner, err := f.runner(a, cases, remotes)
	if err != nil {
		return err
	}
	var subjects []*subject.Subject
	if remotes == nil {
		var needs []subject.Capability
		if !slices.ContainsFunc(cases, func(c load.Case) bool { return c.Scenario != load.CPU && c.Scenario != load.API }) {
			needs = append(needs, subject.TakeTable)
		}
		if subjects, err = a.selectSubjects(ctx, f.subjects, needs...); err != nil {
			return err
		}
		if subjects, err = f.gate.withBaseline(ctx, a, subjects); err != nil {
			return err
		}
	}
	m, err := a.begin(ctx, "load", &f.measureFlags)
	if err != nil {
		return err
	}
	hideSecrets(m.document.Command)
	return m.finish(ctx, m.loadCases(ctx, &f.gate, runner, cases, subjects, remotes))
}

func (f *loadFlags) runner(a *app, cases []load.Case, remotes []load.Target) (_ *load.Runner, err error) {
	runner := &load.Runner{Settings: f.settings, Progress: a.progress}
	runner.Seed, runner.Limits = f.seed, load.ReadLimits()
	secure := slices.ContainsFunc(remotes, func(t load.Target) bool { return t.Remote.Secure() })
	if runner.Generator == "" {
		runner.Generator = loadgen.Default(secure)
	}
	if runner.CPUs, err = load.DivideCPUs(f.serverCPUs, f.generatorCPUs, remotes); err != nil {
		return nil, err
	}
	for _, c := range cases {
		if err := runner.Validate(c, secure); err != nil {
			return nil, err
		}
	}
	return runner, nil
}

func (m *measurement) loadCases(ctx context.Context, gate *gateFlags, runner *load.Runner, cases []load.Case, subjects []*subject.Subject, targets []load.Target) error {
	settings := &m.document.Settings
	settings.DurationMS, settings.TimeoutMS = milliseconds(runner.Duration), milliseconds(runner.Timeout)
	settings.Generator, settings.GeneratorCPUs = string(runner.Generator), runner.CPUs.Generator
	m.document.Environment.Limits = runner.Limits.Named()
	if subjects != nil {
		settings.Workers, settings.ServerCPUs, settings.GOGC = runner.CPUs.Workers, runner.CPUs.Server, build.GOGC
		built, err := m.build(ctx, subjects)
		if err != nil {
			return err
		}
		targets = load.Subjects(built)
	}
	steps := 0
	for _, c := range cases {
		settings.Rounds = max(settings.Rounds, runner.RoundsFor(c))
		steps += (1 + runner.RoundsFor(c)) * len(targets)
	}
	m.progress.Begin(fmt.Sprintf("Loading %s in %s", count(len(targets), "server"), count(len(cases), "case")), steps)
	for _, c := range cases {
		runner.Look = gate.look(m, c.Describe(), len(cases), runner.RoundsFor(c))
		measured, rows := runner.Measure(ctx, c, targets)
		if ctx.Err() != nil {
			break
		}
		if rounds := runner.RoundsFor(c); rounds < settings.Rounds {
			measured.Notes = append(slices.Clone(measured.Notes), fmt.Sprintf("took %d longer rounds, to suit its delay", rounds))
		}
		if err := m.add(measured, rows); err != nil {
			return err
		}
	}
	return nil
}

func (m *measurement) checkServers(ctx context.Context, servers []*build.Built, seed uint64) error {
	if len(servers) == 0 {
		return nil
	}
	m.progress.Begin("Checking "+count(len(servers), "server"), 3)
	probes, err := load.Check(ctx, servers, seed, m.progress, m.add)
	m.document.Behaviour = append(m.document.Behaviour, probes...)
	return err
}
