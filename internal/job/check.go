package job

import (
	"context"
	"errors"
	"fmt"

	"routebench/internal/analysis/advice"
	"routebench/internal/build"
	"routebench/internal/load"
	"routebench/internal/machine"
	"routebench/internal/result"
	"routebench/internal/session"
	"routebench/internal/subject"
	"routebench/internal/verify"
	"routebench/internal/workload"
)

// CheckSpec says what check is to verify.
type CheckSpec struct {
	Common
	Tables   Tables
	From     string // the subject that a migration starts from
	Protocol load.Protocol
	Random   int    // tables, for CheckRandom
	Baseline string // whose faults CheckRandom passes over
}

// Check verifies subjects and compares their behaviour, without timing.
func (a *App) Check(ctx context.Context, spec CheckSpec) error {
	if spec.From != "" && spec.Protocol.Given() {
		return errors.New("--from compares routers, which behave alike in every protocol, so leave out --tls and --http2")
	}
	// With a table, groups leave out the servers that have no router.
	var needs []subject.Capability
	if spec.Tables.given() || spec.From != "" {
		needs = append(needs, subject.TakeTable)
	}
	subjects, err := a.selectSubjects(ctx, spec.Subjects, needs...)
	if err == nil && spec.From != "" {
		subjects, err = a.withOrigin(ctx, spec.From, subjects)
	}
	if err != nil {
		return err
	}
	if err := session.Room(min(len(subjects), machine.UsableCPUs())); err != nil {
		return err
	}
	tables, err := a.readTables(ctx, spec.Tables, spec.Seed)
	if err != nil {
		return err
	}
	var served []workload.Case
	if spec.Protocol.Given() && spec.Tables.given() {
		if served, err = tables.served(spec.Seed); err != nil {
			return err
		}
	}
	overTCP, err := load.CheckedCases(served, spec.Protocol, spec.Seed)
	if err != nil {
		return err
	}
	m, err := a.begin(ctx, spec.Common)
	if err != nil {
		return err
	}
	m.document.Table = tables.record()
	return m.finish(ctx, m.checkAll(ctx, spec, subjects, tables, overTCP))
}

func (m *measurement) checkAll(ctx context.Context, spec CheckSpec, subjects []*subject.Subject, tables chosenTables, overTCP []load.Case) error {
	built, err := m.build(ctx, subjects)
	if err != nil {
		return err
	}
	if spec.Protocol.Given() { // which only a server has
		return m.checkServers(ctx, spec, overTCP, built, built)
	}
	var routers, servers []*build.Built
	for _, b := range built {
		if spec.Tables.given() || b.Can(subject.TakeTable) {
			routers = append(routers, b)
		}
		asksOfTables := spec.Tables.given() || spec.From != "" && b.Can(subject.TakeTable)
		if !asksOfTables && !b.Can(subject.RunInProcess) {
			servers = append(servers, b)
		}
	}
	if err := m.checkRouters(ctx, spec, routers, tables); err != nil {
		return err
	}
	return m.checkServers(ctx, spec, overTCP, servers, built)
}

func (m *measurement) checkRouters(ctx context.Context, spec CheckSpec, routers []*build.Built, tables chosenTables) error {
	if len(routers) == 0 {
		return nil
	}
	checker := verify.New(routers, spec.Seed)
	cases := tables.cases(ctx, m.App, checker)
	m.Progress.Begin(fmt.Sprintf("Checking %s in %s", count(len(routers), "subject"), count(len(cases), "case")), len(cases))
	for _, c := range cases {
		m.Progress.Describe(c.Name)
		var rows []result.Row
		for _, standing := range checker.Case(ctx, c) {
			rows = append(rows, standing.Row)
		}
		if ctx.Err() != nil {
			break
		}
		if err := m.add(c.Case, rows); err != nil {
			return err
		}
		m.Progress.Advance(1)
	}
	m.document.Advice = advice.For(m.document, advice.DefaultRate)
	m.probeBehaviour(ctx, spec.From != "", routers, cases)
	return nil
}
