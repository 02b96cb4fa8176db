package verify

import (
	"slices"
	"strconv"

	"routebench/internal/result"
)

// IsOfRoute reports whether a problem lies with its route, rather than having
// merely shown on it.
func IsOfRoute(problem result.Problem) bool {
	return problem.Route != "" && (problem.Scope == "" || problem.Scope == result.ScopeGroup)
}

// Count says how many routes have these problems: "12", or "from 12 to 900"
// where the search for refused routes ran out of time.
func Count(problems []result.Problem) string {
	unsearched := 0
	for _, problem := range problems {
		if problem.Scope == result.ScopeGroup {
			unsearched++
		}
	}
	if unsearched == 0 {
		return strconv.Itoa(len(problems))
	}
	return "from " + strconv.Itoa(len(problems)-unsearched+1) + " to " + strconv.Itoa(len(problems))
}

// Example picks a problem of the commonest cause, and counts those that share
// it. Where time ran out, it picks among those that were explained.
func Example(problems []result.Problem) (example result.Problem, sharing int) {
	explained := slices.DeleteFunc(slices.Clone(problems), func(p result.Problem) bool { return p.Reproduce == nil })
	if len(explained) > 0 {
		problems = explained
	}
	return result.Commonest(problems)
}
