package verify

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/worker"
	"routebench/internal/workload"
)

// finding is how one subject fares on one table.
type finding struct {
	problems   []result.Problem
	served     []int  // indexes of the routes without a problem
	renamed    string // what went wrong with the names as written, if they had to go
	serialized string // the evidence
	heapBytes  int64
	printed    int64
}

// tableRequests reach every route, with fresh values, around dead ends, and a
// second time, which is when a cache or reused state would show.
func tableRequests(table route.Table, seed uint64) []route.Request {
	const most = 2048
	sweeps := workload.Sweeps(table, seed)
	generator := route.NewGenerator(table, seed+1)
	fresh := generator.Sweeps(nil, 1)
	return slices.Concat(sweeps, fresh[:min(most, len(fresh))], generator.Backtracks(), sweeps[:min(most/8, len(sweeps))])
}

func (e *examiner) examine(table route.Table, requests []route.Request) finding {
	found, err := e.examineUnlessCrashed(table, requests)
	if err != nil {
		return finding{problems: []result.Problem{crashProblem(e.loaded, err)}}
	}
	return found
}

func (e *examiner) examineUnlessCrashed(table route.Table, requests []route.Request) (found finding, err error) {
	s, renamed, err := e.bestSpelling(table, requests)
	if err != nil {
		return found, err
	}
	found.renamed = renamed
	found.served = slices.DeleteFunc(table.Indexes(), s.isFaulty)
	if len(s.faults) > 0 {
		if first := s.faults[s.faulty()[0]]; len(s.accepted) == 0 && strings.HasPrefix(first.Got, "the process ended") {
			return found, errors.New("while registering, " + first.Got)
		}
		err := s.explain(table)
		for _, index := range s.faulty() {
			problem := s.faults[index].Problem
			problem.Route = table[index].String()
			found.problems = append(found.problems, problem)
		}
		if err != nil {
			found.problems = append(found.problems, crashProblem(e.loaded, err))
		}
		return found, nil
	}
	reply, err := e.ask(worker.Order{Heap: true})
	if err != nil {
		return found, err
	}
	found.heapBytes = reply.HeapBytes
	var problem *result.Problem
	if found.serialized, problem, err = e.concurrency(s.table, requests); problem != nil {
		return finding{problems: []result.Problem{*problem}}, nil
	}
	if err == nil {
		found.printed = e.session.Printed()
	}
	return found, err
}

// bestSpelling tries the table as written and then with its parameters renamed.
// Where both fail, it keeps the names unless renaming serves more routes.
func (e *examiner) bestSpelling(table route.Table, requests []route.Request) (s *survey, renamed string, err error) {
	if s, err = e.survey(table, requests, 0); err != nil || len(s.faults) == 0 {
		return s, "", err
	}
	first := s.faults[s.faulty()[0]]
	// A fresh process, so that nothing left by the failure decides the second try.
	e.close()
	byPosition, err := e.survey(table.Renamed(), requests, math.MaxInt)
	if err != nil || len(byPosition.faults) == 0 {
		return byPosition, first.evidence(), err
	}
	if s, err = e.survey(table, requests, len(byPosition.faults)); err != nil {
		return byPosition, message(err.Error()), nil
	}
	for _, index := range s.faulty() {
		if _, alsoRenamed := byPosition.faults[index]; s.overLimit() && !alsoRenamed {
			return byPosition, s.faults[index].evidence(), nil
		}
	}
	return s, "", nil
}

func (f fault) evidence() string {
	if f.request == nil {
		return f.Got
	}
	return f.Request + " got " + f.Got
}

func crashProblem(table route.Table, err error) result.Problem {
	problem := result.Problem{Kind: result.ProblemCrash, Got: message(err.Error()), Cause: causeStops}
	var crashed crash
	if errors.As(err, &crashed) && crashed.request != nil {
		problem.Request = crashed.request.String()
		if index := crashed.request.Route; index != route.Miss && index < len(table) {
			problem.Route, problem.Expected = table[index].String(), reached(table[index], crashed.request.Values)
		}
	}
	return problem
}

// examineCase verifies the very requests that a case times, on a table that has passed.
func (e *examiner) examineCase(c workload.Case, table route.Table) (problems []result.Problem, missStatuses []int) {
	reply, err := e.load(table)
	if err == nil && reply.Refusal != "" {
		err = fmt.Errorf("it accepts a table and then refuses it: %s", reply.Refusal)
	}
	if err == nil {
		err = e.send(c.Timed, c.Work, func(request route.Request, seen worker.Observation) bool {
			problem := Judge(table, request, seen)
			if problem == nil {
				problem = judgeBody(c.Work, request, seen)
			}
			if problem != nil && !slices.ContainsFunc(problems, func(p result.Problem) bool { return p.Route == problem.Route && p.Got == problem.Got }) {
				problems = append(problems, *problem)
			}
			if request.Route == route.Miss && !slices.Contains(missStatuses, seen.Status) {
				missStatuses = append(missStatuses, seen.Status)
			}
			return len(problems) < maxCaseProblems
		})
	}
	if err != nil {
		problems = append(problems, crashProblem(table, err))
	}
	slices.Sort(missStatuses)
	return problems, missStatuses
}

// maxCaseProblems is enough to show a pattern among requests that differ only in their values.
const maxCaseProblems = 20
