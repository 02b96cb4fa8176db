package verify

import (
	"slices"
	"time"

	"routebench/internal/result"
	"routebench/internal/wire"
)

const (
	largeTable    = 1500 // past this, building the whole table for each step is too slow
	neighbourhood = 64
)

// findRefused narrows the accepted routes, which were refused together, to
// those that the router takes.
func (s *survey) findRefused(refusal registration) (err error) {
	for len(refusal.Refused) > 0 && time.Now().Before(s.deadline) {
		for at, reason := range refusal.Refused {
			s.faults[s.accepted[at]] = refusalFault(registration{Loaded: wire.Loaded{Refusal: reason}}, 1)
		}
		if s.accepted = slices.DeleteFunc(s.accepted, s.isFaulty); s.overLimit() || len(s.accepted) == 0 {
			return nil
		}
		if refusal, err = s.load(s.table.Pick(s.accepted)); err != nil || !refusal.refused() {
			return err
		}
	}
	return s.searchRefused(refusal)
}

// searchRefused is for a refusal that names no route.
func (s *survey) searchRefused(refusal registration) error {
	candidates := s.accepted
	s.accepted = nil
	if len(candidates) <= largeTable || s.limit == 0 {
		return s.sift(candidates, refusal)
	}
	// Most conflicts are between neighbours, which a small table shows at little cost.
	var survivors []int
	for neighbours := range slices.Chunk(candidates, neighbourhood) {
		if err := s.admit(neighbours); err != nil {
			return err
		}
		survivors, s.accepted = append(survivors, s.accepted...), nil
	}
	early := map[int]bool{}
	for index := range s.faults {
		early[index] = true
	}
	if err := s.admit(survivors); err != nil {
		return err
	}
	// One that yielded to a neighbour which has since gone gets another try.
	for neighbours := range slices.Chunk(candidates, neighbourhood) {
		if s.overLimit() || !slices.ContainsFunc(neighbours, func(index int) bool { return !early[index] && s.isFaulty(index) }) {
			continue
		}
		again := slices.DeleteFunc(slices.Clone(neighbours), func(index int) bool { return !early[index] })
		for _, index := range again {
			delete(s.faults, index)
		}
		if err := s.admit(again); err != nil {
			return err
		}
	}
	slices.Sort(s.accepted)
	return nil
}

// admit accepts those of the routes that the router takes beside the accepted ones.
func (s *survey) admit(routes []int) error {
	if s.overLimit() || len(routes) == 0 {
		return nil
	}
	loaded, err := s.load(s.table.Pick(slices.Concat(s.accepted, routes)))
	if err != nil {
		return err
	}
	if loaded.refused() {
		return s.sift(routes, loaded)
	}
	s.accepted = append(s.accepted, routes...)
	return nil
}

// sift halves a refused list until it has each route that the router will not
// take beside the earlier ones.
func (s *survey) sift(candidates []int, refusal registration) error {
	if len(candidates) <= 1 || s.limit == 0 || time.Now().After(s.deadline) {
		for _, index := range candidates {
			s.faults[index] = refusalFault(refusal, len(candidates))
		}
		return nil
	}
	if err := s.admit(candidates[:len(candidates)/2]); err != nil {
		return err
	}
	return s.admit(candidates[len(candidates)/2:])
}

// refusalFault is the fault of a route that was refused in a group of so many.
func refusalFault(refusal registration, among int) fault {
	problem := result.Problem{Kind: result.ProblemRefused, Got: oneLine(refusal.Refusal), Cause: "a refusal of the route"}
	switch {
	case among > 1:
		problem.Scope, problem.Cause = result.ScopeGroup, "is in a group of routes that was refused; there was no time to find which of them is at fault"
	case refusal.RuntimeError:
		problem.Kind, problem.Cause = result.ProblemCrash, "panics while registering"
	}
	return fault{Problem: problem, exited: refusal.exited}
}
