package agent

import (
	"cmp"
	"errors"
	"time"

	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/route"
	"routebench/internal/wire"
	"routebench/internal/workload/scenario"
)

type server struct {
	host.Server
	ran time.Duration // at the last reading of Strain
}

// Starting is a host.Local as plain data.
type Starting struct {
	Subject     int
	Scenario    string
	Delay       time.Duration
	Own         bool
	Protocol    wire.Protocol
	Table       route.Table
	Credentials host.Credentials
	Host        string
	Workers     int
	CPUs        []int
}

// Started is a server that listens, or how it ended instead.
type Started struct {
	ID       int
	Endpoint loadgen.Endpoint
	Control  string
	Ended    *host.EndedError
}

// Start starts a server.
func (a *Agent) Start(s Starting, out *Started) error {
	local := host.Local{
		Built: a.subjects[s.Subject], Protocol: s.Protocol, Table: s.Table, Credentials: &s.Credentials,
		Duty:      host.Duty{Scenario: cmp.Or(scenario.Named(s.Scenario), scenario.Hello), Delay: s.Delay, Own: s.Own},
		Placement: host.Placement{Host: s.Host, Workers: s.Workers, CPUs: s.CPUs},
	}
	started, err := local.Start(a.ctx)
	if errors.As(err, &out.Ended) {
		return nil
	}
	if err == nil {
		*out = Started{ID: keep(a, a.servers, &server{Server: started}), Endpoint: started.Endpoint(), Control: started.Control()}
	}
	return err
}

// Action is a method of host.Server.
type Action int

// The actions.
const (
	Pause Action = iota
	Resume
	AwaitIdle
	Usage
	Ended
	Output
	Close
)

// Order is an action on a server, with the time that it takes as an argument.
type Order struct {
	Server int
	Action Action
	Time   time.Duration
}

// Report holds what the action returns.
type Report struct {
	Usage  host.Usage
	Waited time.Duration
	Ended  *host.EndedError
	Output string
}

// Do carries out an order.
func (a *Agent) Do(o Order, report *Report) error {
	s, err := find(a, a.servers, o.Server)
	if err != nil {
		return err
	}
	switch o.Action {
	case Pause:
		s.Pause()
	case Resume:
		s.Resume()
	case AwaitIdle:
		report.Waited = s.AwaitIdle(o.Time)
	case Usage:
		report.Usage = s.Usage()
	case Ended:
		report.Ended, _ = errors.AsType[*host.EndedError](s.Ended(o.Time))
	case Output:
		report.Output = s.Output()
	case Close:
		s.Close(o.Time)
		a.mutex.Lock()
		defer a.mutex.Unlock()
		a.endedRan += s.ran
		delete(a.servers, o.Server)
	}
	return nil
}
