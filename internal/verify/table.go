package verify

import (
	"errors"
	"math"
	"slices"

	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/workload"
)

// finding is how one subject fares on one table.
type finding struct {
	problems   []result.Problem
	served     []int  // indexes of the routes without a problem
	renamed    string // what went wrong with the names as written, if they had to go
	serialized string // the evidence
	dropped    []result.Check
	perMethod  bool // routes for any method were registered once for each
	precedence *result.Warning
	nameless   bool     // some answers could not name their handler
	notes      []string // the subject's own, on how it routes the table
	printed    int64
}

// tableRequests reach every route, with fresh values, around dead ends, by each
// method, and a second time, which is when a cache or reused state would show.
func tableRequests(table route.Table, seed uint64) []route.Request {
	const most = 2048
	sweeps := workload.Sweeps(table, seed)
	generator := route.NewGenerator(table, seed+1)
	fresh := generator.Sweeps(nil, 1)
	return slices.Concat(sweeps, fresh[:min(most, len(fresh))], generator.Backtracks(), generator.EachMethod(), sweeps[:min(most/8, len(sweeps))])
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
	found.renamed, found.dropped, found.perMethod = renamed, s.droppedChecks(table), s.perMethod
	found.precedence, found.nameless, found.notes = s.precedenceWarning(table), len(s.nameless) > 0, s.notes
	found.served = slices.DeleteFunc(table.Indexes(), s.isFaulty)
	if len(s.faults) > 0 {
		found.problems, err = s.problems(table)
		return found, err
	}
	if len(e.loaded) < len(s.table) { // the survey ended on a part of it
		if _, err := e.reload(s.table); err != nil {
			return found, err
		}
	}
	serialized, problem, err := e.checkConcurrency(s.table, requests)
	if problem != nil {
		found.problems = []result.Problem{*problem}
	}
	found.serialized, found.printed = serialized, e.prober.Printed()
	return found, err
}

// problems explains the faults, in the names of the table as written.
func (s *survey) problems(written route.Table) (problems []result.Problem, err error) {
	first := s.faults[s.faulty()[0]]
	if len(s.accepted) == 0 && first.exited {
		return nil, errors.New("while registering, " + first.Got)
	}
	crashed := s.explainAll(written)
	for _, index := range s.faulty() {
		problem := s.faults[index].Problem
		problem.Route = written[index].String()
		problems = append(problems, problem)
	}
	if crashed != nil {
		problems = append(problems, crashProblem(s.loaded, crashed))
	}
	return problems, nil
}

// bestSpelling tries the table as written and then with its parameters renamed.
// Where both fail, it keeps the names unless renaming serves more routes.
func (e *examiner) bestSpelling(table route.Table, requests []route.Request) (s *survey, renamed string, err error) {
	s, err = e.survey(table, requests, 0)
	if err != nil || s.failures() == 0 {
		return s, "", err
	}
	first := s.firstFailure()
	// A fresh process, so that nothing left by the failure decides the second try.
	e.prober.Close()
	byPosition, err := e.survey(table.Renamed(), requests, math.MaxInt)
	if err != nil || byPosition.failures() == 0 {
		return byPosition, first.evidence(), err
	}
	s, err = e.survey(table, requests, byPosition.failures())
	if err != nil {
		return byPosition, oneLine(err.Error()), nil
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
	problem := result.Problem{Kind: result.ProblemCrash, Got: oneLine(err.Error()), Scope: result.ScopeProcess, Cause: "ends or hangs"}
	var crashed crash
	if errors.As(err, &crashed) && crashed.request != nil {
		problem.Request = crashed.request.String()
		if index := crashed.request.Route; index != route.Miss && index < len(table) {
			problem.Route, problem.Expected = table[index].String(), reached(table[index], crashed.request.Values)
		}
	}
	return problem
}
