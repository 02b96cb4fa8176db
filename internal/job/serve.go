package job

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"routebench/internal/build"
	"routebench/internal/load"
	"routebench/internal/load/host"
	"routebench/internal/result"
	"routebench/internal/wire"
	"routebench/internal/workload/scenario"
)

// ServeSpec says what serve is to run.
type ServeSpec struct {
	Subject  string
	Scenario string // where empty, the one that the other fields imply
	Delays   []time.Duration
	Tables   Tables
	Protocol load.Protocol
	host.Placement
}

// servedDelay is the wait of the delay scenario where none is given.
const servedDelay = 10 * time.Millisecond

func (a *App) servedCase(ctx context.Context, spec ServeSpec) (load.Case, error) {
	choice := load.Choice{Delays: spec.Delays, Connections: []int{1}, Protocol: spec.Protocol}
	var names []string
	if spec.Scenario != "" {
		names = []string{spec.Scenario}
	}
	if spec.Scenario == scenario.Delay.Name && spec.Delays == nil {
		choice.Delays = []time.Duration{servedDelay}
	}
	cases, err := a.loadCases(ctx, choice, names, spec.Tables, scenario.Hello)
	switch {
	case err != nil:
		return load.Case{}, err
	case len(cases) != 1:
		return load.Case{}, errors.New("a server has one scenario, with one delay or one table")
	case spec.Port < 0 || spec.Port > 65535:
		return load.Case{}, errors.New("--port must be from 0 to 65535")
	case spec.Workers < 1 || spec.Workers > 1024:
		return load.Case{}, errors.New("--workers must be from 1 to 1024")
	}
	return cases[0], nil
}

// Serve runs one subject as a server, until ctx ends.
func (a *App) Serve(ctx context.Context, spec ServeSpec) error {
	c, err := a.servedCase(ctx, spec)
	if err != nil {
		return err
	}
	subjects, err := a.selectSubjects(ctx, []string{spec.Subject})
	protocol := wire.ProtocolOf(c.Params.TLS, c.Params.HTTP2)
	switch {
	case err != nil:
		return err
	case len(subjects) != 1:
		return fmt.Errorf("%s is %d subjects, and serve runs one; 'routebench list' shows them", spec.Subject, len(subjects))
	case !subjects[0].Serves(c.Scenario.Name):
		return fmt.Errorf("%s has no %s scenario", spec.Subject, c.Scenario.Name)
	case !subjects[0].Speaks(protocol):
		return fmt.Errorf("%s is not set up for %s", spec.Subject, protocol.Spelled())
	}
	built, err := a.build(ctx, subjects)
	if err != nil {
		return err
	}
	if err := a.serveUntilStopped(ctx, built[0], c, spec.Placement); err != nil {
		return UnmeasuredError{fmt.Errorf("%s: %w", built[0].ID, err)}
	}
	return ctx.Err()
}

func (a *App) serveUntilStopped(ctx context.Context, built *build.Built, c load.Case, placement host.Placement) error {
	placement.Echo = a.Stderr
	local := placeLocally([]*build.Built{built}, placement, 1).hosts(ctx, c)[0]
	if row := local.Row(); row.Status != result.OK {
		return errors.New(strings.TrimSpace(row.Reason + "\n" + built.Output))
	}
	for _, warning := range local.Row().Warnings {
		a.Note("%s: %s %s", warning.Code, built.ID, warning.Message)
	}
	server, err := local.Start(ctx)
	if err != nil {
		return err
	}
	defer server.Close(2 * time.Second)
	_, port, _ := net.SplitHostPort(server.Endpoint().Address)
	fmt.Fprintln(a.Stdout, server.Endpoint().Scheme()+"://"+net.JoinHostPort(placement.Host, port))
	if c.Params.TLS {
		a.Note("Its certificate was made for this run, so a client needs --insecure.")
	}
	a.Note("Serving %s in the %s scenario, with %s. Interrupt to stop.", built.ID, c.Scenario.Name, count(placement.Workers, "worker"))
	for ctx.Err() == nil && err == nil {
		err = server.Ended(100 * time.Millisecond)
	}
	return err
}
