package probe

import (
	"context"
	"path/filepath"
	"strings"

	"routebench/internal/build"
	"routebench/internal/route"
	"routebench/internal/session"
	"routebench/internal/syntax"
	"routebench/internal/wire"
)

// workerProber asks a Go subject's worker, which calls the router without a socket.
type workerProber struct {
	*session.Session
	dir   string
	table route.Table // the loaded one
}

func inProcess(built *build.Built) Start {
	return func(ctx context.Context) (Prober, error) {
		s, err := session.Start(ctx, built, 1)
		if err != nil {
			return nil, err
		}
		return &workerProber{Session: s, dir: built.Dir}, nil
	}
}

func (p *workerProber) ask(order wire.Order) (wire.Reply, error) {
	return p.Ask(order, session.PatienceFor(len(p.table)))
}

func (p *workerProber) Load(table route.Table) (wire.Loaded, error) {
	p.table = table
	reply, err := p.ask(wire.Order{Load: &wire.Load{Routes: table.Lines()}})
	// Messages may name the adapter's file; where the cache lies is nobody's business.
	reply.Loaded.Refusal = strings.ReplaceAll(reply.Loaded.Refusal, filepath.ToSlash(p.dir)+"/", "")
	return reply.Loaded, err
}

func (p *workerProber) Send(requests []route.Request, work wire.Work) ([]wire.Observation, error) {
	reply, err := p.ask(wire.Order{Send: &wire.Send{Requests: requests, Answer: work}})
	return reply.Observations, err
}

func (p *workerProber) Meet(requests []route.Request) ([]wire.Observation, int, error) {
	reply, err := p.ask(wire.Order{Meet: &wire.Meet{Requests: requests}})
	numbering := syntax.Numbering(p.table.Indexes())
	for i, seen := range reply.Observations {
		reply.Observations[i] = identify(p.table, numbering, requests[i], seen)
	}
	return reply.Observations, reply.Inside, err
}

// TryApp has a fresh worker build an application, and puts its messages to it.
func TryApp(ctx context.Context, built *build.Built, app *wire.App) (refusal string, outcomes []wire.Outcome, err error) {
	s, err := session.Start(ctx, built, 1)
	if err != nil {
		return "", nil, err
	}
	defer s.Close()
	reply, err := s.Ask(wire.Order{Try: app}, session.Patience)
	return reply.Loaded.Refusal, reply.Outcomes, err
}
