package verify

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/wire"
)

// explainTime bounds the explaining of one table. Faults past it are still named.
const explainTime = 5 * time.Second

// explain gives each fault the smallest set of routes that reproduces it, and
// from that set a cause that it may share with others. It speaks in the names
// of the table as written wherever the fault shows with those too.
func (s *survey) explain(written route.Table) error {
	deadline := time.Now().Add(explainTime)
	for _, index := range s.faulty() {
		f := s.faults[index]
		if f.Kind == result.ProblemInexpressible {
			f.Reproduce = written.Pick(slices.Compact(slices.Sorted(slices.Values(append(f.beside, index))))).Lines()
		} else if f.Scope != result.ScopeGroup && time.Now().Before(deadline) {
			if err := s.minimise(index, &f, written); err != nil {
				return err
			}
		}
		s.faults[index] = f
	}
	return nil
}

// minimise grows a set from the faulty route. Each step finds, among the other
// routes with the most alike first, the shortest run that still shows the
// fault, and keeps that run's last route, without which it does not show.
func (s *survey) minimise(index int, f *fault, written route.Table) (failure error) {
	others := slices.DeleteFunc(slices.Clone(s.accepted), func(other int) bool { return other == index })
	slices.SortStableFunc(others, func(a, b int) int {
		return cmp.Compare(likeness(s.table[index], s.table[b]), likeness(s.table[index], s.table[a]))
	})
	set := []int{index}
	var shown *result.Problem
	shows := func(count int) bool {
		if failure == nil {
			shown, failure = s.reproduce(s.table.Pick(slices.Concat(set, others[:count])), f)
		}
		return shown != nil || failure != nil
	}
	for !shows(0) {
		low, high := 0, min(1, len(others))
		for !shows(high) {
			if high == len(others) {
				return nil // it depends on earlier requests, so no set of routes shows it
			}
			low, high = high, min(2*high, len(others))
		}
		if failure != nil || high == 0 {
			return failure
		}
		count := low + 1 + sort.Search(high-low-1, func(i int) bool { return shows(low + 1 + i) })
		set, others = append(set, others[count-1]), others[:count-1]
	}
	if failure != nil {
		return failure
	}
	spelling := s.table
	f.Cause += circumstance(s.table.Pick(set))
	asWritten, err := s.reproduce(written.Pick(set), f)
	if err == nil && asWritten != nil && asWritten.Kind == shown.Kind {
		spelling, shown = written, asWritten
	}
	slices.Sort(set)
	f.Reproduce, f.Expected, f.Got = spelling.Pick(set).Lines(), shown.Expected, shown.Got
	return nil
}

// reproduce tries a table whose first route is the faulty one. It returns what
// went wrong, or nil.
func (s *survey) reproduce(table route.Table, f *fault) (shown *result.Problem, err error) {
	request := f.request
	loaded, err := s.load(table)
	switch {
	case err != nil, (request == nil) != loaded.refused():
		return nil, err
	case request == nil:
		refusal := refusalFault(loaded, 1)
		return &refusal.Problem, nil
	}
	again := *request
	again.Route = 0
	if f.nearMiss {
		again = route.NewGenerator(table.Without(loaded.Dropped), nearMissSeed).Request(request.Method, request.Path())
	}
	err = s.send([]route.Request{again}, wire.WorkRead, func(request route.Request, seen wire.Observation) bool {
		shown = Judge(table, request, seen)
		return true
	})
	return shown, err
}

// likeness is higher for routes that stay together longer, and so are likelier to clash.
func likeness(a, b route.Route) int {
	score := 0
	if a.Method == b.Method {
		score++
	}
	for i := range min(len(a.Segments), len(b.Segments)) {
		x, y := a.Segments[i], b.Segments[i]
		if x.Kind == route.Literal && y.Kind == route.Literal && x.Parts[0] != y.Parts[0] {
			break
		}
		score += 2
	}
	return score
}
