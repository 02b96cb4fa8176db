package verify

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/wire"
	"routebench/internal/workload"
)

// maxCaseProblems is enough to show a pattern among requests that differ only in their values.
const maxCaseProblems = 20

// examineTimed verifies the very requests that a case times, on a table that has passed.
func (e *examiner) examineTimed(c workload.Case, table route.Table) (problems []result.Problem, missStatuses []int) {
	if _, err := e.reload(table); err != nil {
		return []result.Problem{crashProblem(table, err)}, nil
	}
	err := e.send(c.Timed, c.Work, func(request route.Request, seen wire.Observation) bool {
		problem := e.judge(table, request, seen)
		if problem == nil && !e.restarts {
			problem = judgeBody(c.Work, request, seen)
		}
		isRepeat := func(p result.Problem) bool { return p.Route == problem.Route && p.Got == problem.Got }
		if problem != nil && !slices.ContainsFunc(problems, isRepeat) {
			problems = append(problems, *problem)
		}
		if request.Route == route.Miss && !slices.Contains(missStatuses, seen.Status) {
			missStatuses = append(missStatuses, seen.Status)
		}
		return len(problems) < maxCaseProblems
	})
	if err != nil {
		problems = append(problems, crashProblem(table, err))
	}
	slices.Sort(missStatuses)
	return problems, missStatuses
}

// examineAsked verifies the requests that a user's file names, on a table that has passed.
func (e *examiner) examineAsked(requests []route.Request, table route.Table) (problems []result.Problem) {
	loaded, err := e.reload(table)
	if err == nil {
		held := route.NewMatcher(table.Without(loaded.Dropped))
		err = e.send(requests, wire.WorkRead, func(request route.Request, seen wire.Observation) bool {
			_, diverted := Diverted(held, request)
			if problem := Judge(table, request, seen); problem != nil && !diverted && !reachedRival(table, request, seen) {
				problems = append(problems, *problem)
			}
			return len(problems) < maxCaseProblems
		})
	}
	if err != nil {
		problems = append(problems, crashProblem(table, err))
	}
	return problems
}

// noteMissStatuses says how a subject answers misses, unless that is with the plain 404 that goes without saying.
func noteMissStatuses(row *result.Row, c workload.Case, statuses []int) {
	expected := slices.Equal(statuses, []int{http.StatusNotFound}) && !c.WrongMethods
	if len(statuses) == 0 || expected {
		return
	}
	var codes []string
	for _, status := range statuses {
		codes = append(codes, strconv.Itoa(status))
	}
	row.Notes = append(row.Notes, "answers misses with status "+strings.Join(codes, " or "))
}
