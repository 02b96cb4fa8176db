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
	least := LeastAtFault(problems)
	if least == len(problems) {
		return strconv.Itoa(least)
	}
	return "from " + strconv.Itoa(least) + " to " + strconv.Itoa(len(problems))
}

// LeastAtFault is how many routes are sure to have these problems. Of those that
// there was no time to search, only one need be at fault.
func LeastAtFault(problems []result.Problem) int {
	unsearched := 0
	for _, problem := range problems {
		if problem.Scope == result.ScopeGroup {
			unsearched++
		}
	}
	return len(problems) - max(unsearched-1, 0)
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
