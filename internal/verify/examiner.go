package verify

import (
	"cmp"
	"errors"

	"routebench/internal/route"
	"routebench/internal/verify/probe"
	"routebench/internal/wire"
)

// examiner questions one subject.
type examiner struct {
	prober probe.Prober // supervised, so it outlives a crash
	pace
	loaded     route.Table
	precedence string // the subject's own rule, if it has one
}

// crash ends an examination: the subject hung or died, and not by refusing a route.
type crash struct {
	request *route.Request // nil where no one request is to blame
	error
}

// registration is what became of a table.
type registration struct {
	wire.Loaded
	exited bool // the subject refused by ending its process
}

func (r registration) refused() bool { return r.Refusal != "" }

// load builds a router. Some routers refuse a route by exiting, so an exit is a
// refusal provided that the subject can start at all.
func (e *examiner) load(table route.Table) (registration, error) {
	e.loaded = table
	loaded, err := e.prober.Load(table)
	e.precedence = cmp.Or(loaded.Precedence, e.precedence)
	var ended *probe.EndedError
	if !errors.As(err, &ended) || len(table) == 0 {
		return registration{Loaded: loaded}, err
	}
	if _, err := e.load(nil); err != nil {
		return registration{}, err
	}
	return registration{wire.Loaded{Refusal: ended.Error()}, true}, nil
}

// reload builds a router of a table that the subject has accepted before.
func (e *examiner) reload(table route.Table) (registration, error) {
	loaded, err := e.load(table)
	if err == nil && loaded.refused() {
		err = errors.New("it accepts a table and then refuses it: " + oneLine(loaded.Refusal))
	}
	return loaded, err
}

// send hands each observation to judge until that returns false. Batches start
// small, since most crashes come at once and a batch of one names its culprit.
func (e *examiner) send(requests []route.Request, work wire.Work, judge func(route.Request, wire.Observation) bool) error {
	for size := 1; len(requests) > 0; size = min(size*4, 256) {
		batch := requests[:min(size, len(requests))]
		requests = requests[len(batch):]
		observations, err := e.prober.Send(batch, work)
		if err != nil {
			return e.blame(batch, err)
		}
		for i, seen := range observations {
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
	if _, err := e.load(e.loaded); err != nil {
		return crash{nil, death}
	}
	for i := range batch {
		if _, err := e.prober.Send(batch[i:i+1], wire.WorkRead); err != nil {
			return crash{&batch[i], err}
		}
	}
	return crash{nil, death}
}
