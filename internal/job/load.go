package job

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"routebench/internal/build"
	"routebench/internal/load"
	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/subject"
	"routebench/internal/workload/scenario"
)

// LoadSpec says what load is to measure.
type LoadSpec struct {
	Common
	Tables   Tables
	Gate     Gate
	Choice   load.Choice
	Settings load.Settings
	// URLs are running servers, which take the place of subjects.
	URLs []load.Target
	// ServerCPUs and GeneratorCPUs are lists such as 0-3,8.
	ServerCPUs, GeneratorCPUs string
}

// Load measures throughput and latency over TCP.
func (a *App) Load(ctx context.Context, spec LoadSpec) error {
	cases, err := a.casesOf(ctx, spec)
	if err != nil {
		return err
	}
	runner, err := a.newRunner(spec, cases)
	if err != nil {
		return err
	}
	var subjects []*subject.Subject
	if spec.URLs == nil {
		subjects, err = a.serversFor(ctx, &spec, cases)
	}
	if err != nil {
		return err
	}
	m, err := a.begin(ctx, spec.Common)
	if err != nil {
		return err
	}
	return m.finish(ctx, m.load(ctx, spec, runner, cases, subjects))
}

func (a *App) casesOf(ctx context.Context, spec LoadSpec) ([]load.Case, error) {
	spec.Choice.Seed = spec.Seed
	if spec.URLs == nil {
		return a.loadCases(ctx, spec.Choice, spec.Tables, scenario.Hello.Name)
	}
	cases, err := a.loadCases(ctx, spec.Choice, spec.Tables, load.Own)
	waits := slices.ContainsFunc(cases, func(c load.Case) bool { return c.Params.DelayMS != nil })
	if waits && len(spec.Choice.Delays) != 1 {
		return nil, errors.New("with --url, the delay scenario needs one --delay: the one that the server has")
	}
	return cases, err
}

func (a *App) serversFor(ctx context.Context, spec *LoadSpec, cases []load.Case) ([]*subject.Subject, error) {
	var needs []subject.Capability
	anyServerCan := slices.ContainsFunc(cases, func(c load.Case) bool { return !scenario.Named(c.Scenario).AdapterOnly })
	if !anyServerCan {
		needs = append(needs, subject.TakeTable)
	}
	subjects, err := a.selectSubjects(ctx, spec.Subjects, needs...)
	if err != nil {
		return nil, err
	}
	return spec.Gate.withBaseline(ctx, a, subjects)
}

func (a *App) newRunner(spec LoadSpec, cases []load.Case) (_ *load.Runner, err error) {
	runner := &load.Runner{Settings: spec.Settings, Progress: a.Progress}
	runner.Seed, runner.Limits = spec.Seed, load.ReadLimits()
	secure := slices.ContainsFunc(spec.URLs, func(t load.Target) bool { return t.Remote.Secure() })
	if runner.Generator == "" {
		runner.Generator = loadgen.Default(secure)
	}
	if runner.CPUs, err = load.DivideCPUs(spec.ServerCPUs, spec.GeneratorCPUs, spec.URLs); err != nil {
		return nil, err
	}
	for _, c := range cases {
		if err := runner.Validate(c, secure); err != nil {
			return nil, err
		}
	}
	return runner, nil
}

func (m *measurement) load(ctx context.Context, spec LoadSpec, runner *load.Runner, cases []load.Case, subjects []*subject.Subject) error {
	settings := &m.document.Settings
	settings.DurationMS, settings.TimeoutMS = result.Milliseconds(runner.Duration), result.Milliseconds(runner.Timeout)
	settings.Generator, settings.GeneratorCPUs = string(runner.Generator), runner.CPUs.Generator
	m.document.Environment.Limits = runner.Limits.Named()
	targets := spec.URLs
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
		if c.Table != nil {
			m.document.Table = c.Table.Origin
		}
		settings.Rounds = max(settings.Rounds, runner.RoundsFor(c))
		steps += (1 + runner.RoundsFor(c)) * len(targets)
	}
	m.Progress.Begin(fmt.Sprintf("Loading %s in %s", count(len(targets), "server"), count(len(cases), "case")), steps)
	for _, c := range cases {
		runner.Look = spec.Gate.look(m, c.Describe(), len(cases), runner.RoundsFor(c))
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
