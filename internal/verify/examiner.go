package verify

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"routebench/internal/build"
	"routebench/internal/route"
	"routebench/internal/session"
	"routebench/internal/worker"
)

// examiner questions one subject, and starts it again whenever it has died.
type examiner struct {
	ctx     context.Context
	built   *build.Built
	session *session.Session
	loaded  route.Table
}

// crash ends an examination: the subject hung or died, and not by refusing a route.
type crash struct {
	request *route.Request // nil where no one request is to blame
	error
}

func (e *examiner) close() {
	if e.session != nil {
		e.session.Close()
		e.session = nil
	}
}

func (e *examiner) ask(order worker.Order) (reply worker.Reply, err error) {
	if err := e.ctx.Err(); err != nil {
		return reply, err
	}
	if e.session == nil {
		if e.session, err = session.Start(e.ctx, e.built, 1, nil); err != nil {
			return reply, err
		}
	}
	if reply, err = e.session.Ask(order, session.PatienceFor(len(e.loaded))); err != nil {
		e.close()
	}
	return reply, err
}

// load builds a router. Some routers refuse a route by exiting, so an exit is a
// refusal provided that the subject can start at all.
func (e *examiner) load(table route.Table) (worker.Reply, error) {
	e.loaded = table
	reply, err := e.ask(worker.Order{Load: &worker.Load{Routes: table.Lines()}})
	// Messages may name the adapter's file; where the cache lies is nobody's business.
	reply.Refusal = strings.ReplaceAll(reply.Refusal, filepath.ToSlash(e.built.Dir)+"/", "")
	if err == nil || errors.Is(err, session.ErrHung) || len(table) == 0 {
		return reply, err
	}
	if _, failure := e.load(nil); failure != nil {
		return reply, failure
	}
	return worker.Reply{Refusal: err.Error()}, nil
}

// send hands each observation to judge until that returns false. Batches start
// small, since most crashes come at once and a batch of one names its culprit.
func (e *examiner) send(requests []route.Request, work worker.Work, judge func(route.Request, worker.Observation) bool) error {
	for size := 1; len(requests) > 0; size = min(size*4, 256) {
		batch := requests[:min(size, len(requests))]
		requests = requests[len(batch):]
		reply, err := e.ask(worker.Order{Send: &worker.Send{Requests: batch, Answer: work}})
		if err != nil {
			return e.blame(batch, err)
		}
		for i, seen := range reply.Observations {
			if !judge(batch[i], seen) {
				return nil
			}
		}
	}
	return nil
}

// blame finds the request of a batch that kills a fresh process.
func (e *examiner) blame(batch []route.Request, death error) error {
	if len(batch) == 1 {
		return crash{&batch[0], death}
	}
	if _, err := e.load(e.loaded); err == nil {
		for i := range batch {
			if _, err := e.ask(worker.Order{Send: &worker.Send{Requests: batch[i : i+1]}}); err != nil {
				return crash{&batch[i], err}
			}
		}
	}
	return crash{nil, death}
}
