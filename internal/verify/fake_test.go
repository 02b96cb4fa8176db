package verify

import (
	"context"
	"net/http"
	"slices"
	"testing"

	"routebench/internal/build"
	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/subject"
	"routebench/internal/verify/probe"
	"routebench/internal/wire"
	"routebench/internal/workload"
)

// faults are planted in a fake. With none it is the reference matcher.
type faults struct {
	load    func(route.Table) (wire.Loaded, error)
	send    func(route.Table, route.Request, *wire.Observation) error
	meet    func([]wire.Observation) (inside int, err error)
	printed int64
}

// fake is one life of a subject. It fails the test if it is used after its death.
type fake struct {
	faults
	t     *testing.T
	table route.Table
	dead  bool
}

func (f *fake) die(err error) error {
	if f.dead {
		f.t.Error("a dead subject was asked")
	}
	f.dead = err != nil
	return err
}

func (f *fake) Load(table route.Table) (loaded wire.Loaded, err error) {
	f.table = table
	if f.load != nil {
		loaded, err = f.load(table)
	}
	if loaded.Refusal != "" {
		f.table = nil
	}
	return loaded, f.die(err)
}

func (f *fake) Send(requests []route.Request, work wire.Work) (observations []wire.Observation, err error) {
	matcher := route.NewMatcher(f.table)
	for _, request := range requests {
		seen := wire.Observation{Status: http.StatusNotFound}
		seen.Route, seen.Values = matcher.Match(request.Method, request.Target, nil)
		if seen.Route != route.Miss {
			seen.Handlers, seen.Status = 1, http.StatusOK
		}
		if work == wire.WorkWrite {
			seen.Body = seen.Values[0]
		}
		if f.send != nil && err == nil {
			err = f.send(f.table, request, &seen)
		}
		observations = append(observations, seen)
	}
	return observations, f.die(err)
}

func (f *fake) Meet(requests []route.Request) (observations []wire.Observation, inside int, err error) {
	for _, request := range requests {
		observations = append(observations, wire.Observation{Status: http.StatusOK, Handlers: 1, Route: request.Route, Values: request.Values})
	}
	inside = len(requests)
	if f.meet != nil {
		inside, err = f.meet(observations)
	}
	return observations, inside, f.die(err)
}

func (f *fake) Printed() int64 { return f.printed }
func (f *fake) Close()         { f.dead = true }

// checkerOf checks one fake for each set of faults, and that none outlives the test.
func checkerOf(t *testing.T, planted ...faults) *Checker {
	t.Helper()
	var subjects []*build.Built
	for range planted {
		subjects = append(subjects, &build.Built{Subject: &subject.Subject{Manifest: subject.Manifest{Module: "fake"}}, Status: result.OK})
	}
	checker := New(subjects, 1)
	for i, faults := range planted {
		checker.starts[i] = func(context.Context) (probe.Prober, error) {
			f := &fake{faults: faults, t: t}
			t.Cleanup(func() {
				if !f.dead {
					t.Error("a subject was left running")
				}
			})
			return f, nil
		}
	}
	return checker
}

func standingOn(t *testing.T, table route.Table, planted faults) Standing {
	t.Helper()
	return checkerOf(t, planted).Case(t.Context(), workload.Whole("all", "", table, 1))[0]
}

func holds(table route.Table, lines ...string) bool {
	shapes := make([]string, len(table))
	for i, r := range table {
		shapes[i] = r.Shape()
	}
	return !slices.ContainsFunc(lines, func(line string) bool { return !slices.Contains(shapes, route.MustParse(line).Shape()) })
}

// onLoading plants an outcome for every table that holds all of the lines, under any names.
func onLoading(loaded wire.Loaded, err error, lines ...string) faults {
	return faults{load: func(table route.Table) (wire.Loaded, error) {
		if holds(table, lines...) {
			return loaded, err
		}
		return wire.Loaded{}, nil
	}}
}

// onReachingPost plants a fault in every request to the route post.
func onReachingPost(spoil func(route.Table, *wire.Observation) error) faults {
	return faults{send: func(table route.Table, _ route.Request, seen *wire.Observation) error {
		if seen.Handlers > 0 && holds(table[seen.Route:seen.Route+1], post) {
			return spoil(table, seen)
		}
		return nil
	}}
}
