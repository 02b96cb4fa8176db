package fleet

import (
	"context"
	"slices"
	"time"

	"routebench/internal/agent"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/route"
)

// remoteHost has the server's agent do what its Local would do here.
type remoteHost struct {
	*host.Local
	subjects *Subjects
}

// Host moves a host to the server's machine.
func (s *Subjects) Host(local *host.Local) host.Host { return remoteHost{local, s} }

func (h remoteHost) WithTable(table route.Table) host.Host {
	return remoteHost{h.Local.WithTable(table).(*host.Local), h.subjects}
}

func (h remoteHost) Start(ctx context.Context) (host.Server, error) {
	credentials, err := host.Throwaway()
	if err != nil {
		return nil, err
	}
	l := h.subjects.server
	starting := agent.Starting{
		Subject: slices.Index(h.subjects.built, h.Built), Scenario: h.Scenario.Name, Delay: h.Delay, Own: h.Own,
		Protocol: h.Protocol, Table: h.Table, Credentials: credentials,
		Host: l.Address, Workers: l.capacity.Threads, CPUs: l.capacity.CPUs,
	}
	var started agent.Started
	var failure error
	done := make(chan struct{})
	go func() {
		defer close(done)
		started, failure = call[agent.Started](context.Background(), l, "Start", starting)
	}()
	select {
	case <-ctx.Done():
		go func() { // or it would run beside the servers of the next round
			<-done
			remoteServer{l, started}.Close(0)
		}()
		return nil, ctx.Err()
	case <-done:
	}
	if started.Ended != nil {
		return nil, started.Ended
	}
	return remoteServer{l, started}, failure
}

// remoteServer reports nothing once its machine is lost, which voids the round.
type remoteServer struct {
	link    *link
	started agent.Started
}

func (s remoteServer) do(action agent.Action, wait time.Duration) agent.Report {
	report, _ := call[agent.Report](context.Background(), s.link, "Do", agent.Order{Server: s.started.ID, Action: action, Time: wait})
	return report
}

func (s remoteServer) Endpoint() loadgen.Endpoint { return s.started.Endpoint }
func (s remoteServer) Launched() time.Time        { return time.Time{} }
func (s remoteServer) Control() string            { return s.started.Control }
func (s remoteServer) Pause()                     { s.do(agent.Pause, 0) }
func (s remoteServer) Resume()                    { s.do(agent.Resume, 0) }
func (s remoteServer) Usage() host.Usage          { return s.do(agent.Usage, 0).Usage }
func (s remoteServer) Output() string             { return s.do(agent.Output, 0).Output }
func (s remoteServer) Close(grace time.Duration)  { s.do(agent.Close, grace) }

func (s remoteServer) AwaitIdle(limit time.Duration) time.Duration {
	return s.do(agent.AwaitIdle, limit).Waited
}

func (s remoteServer) Ended(wait time.Duration) error {
	if ended := s.do(agent.Ended, wait).Ended; ended != nil {
		return ended
	}
	return nil
}
