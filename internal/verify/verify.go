// Package verify verifies Go subjects before anything is timed. It holds each to
// the reference matcher on every route, names all that a subject refuses or
// misroutes, and shrinks each fault to the fewest routes that show it.
package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"routebench/internal/build"
	"routebench/internal/machine"
	"routebench/internal/printable"
	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/subject"
	"routebench/internal/worker"
	"routebench/internal/workload"
)

// Checker verifies a list of subjects, each once for each table.
type Checker struct {
	subjects []*build.Built
	seed     uint64
	findings map[string][]finding // by table hash, then by subject
}

// New returns a Checker whose requests come from the seed.
func New(subjects []*build.Built, seed uint64) *Checker {
	return &Checker{subjects, seed, map[string][]finding{}}
}

// Standing is one subject's standing in one case.
type Standing struct {
	Subject   *build.Built
	Row       result.Row
	Table     route.Table // as the subject accepts it, renamed if need be
	HeapBytes int64       // live, with the table built
}

// eachSubject examines the Go subjects that were built, side by side.
func (c *Checker) eachSubject(ctx context.Context, examine func(int, *examiner)) {
	var group errgroup.Group
	group.SetLimit(machine.UsableCPUs())
	for i, built := range c.subjects {
		if built.Status == result.OK && built.Can(subject.RunInProcess) {
			group.Go(func() error {
				e := &examiner{ctx: ctx, built: built}
				defer e.close()
				examine(i, e)
				return nil
			})
		}
	}
	_ = group.Wait() // what goes wrong is a finding
}

func (c *Checker) findingsOn(ctx context.Context, table route.Table) []finding {
	hash := table.Hash()
	if c.findings[hash] == nil {
		findings := make([]finding, len(c.subjects))
		requests := sync.OnceValue(func() []route.Request { return tableRequests(table, c.seed) })
		c.eachSubject(ctx, func(i int, e *examiner) { findings[i] = e.examine(table, requests()) })
		c.findings[hash] = findings
	}
	return c.findings[hash]
}

// Case gives a standing for each subject. They mean nothing if ctx has ended.
func (c *Checker) Case(ctx context.Context, tested workload.Case) []Standing {
	findings := c.findingsOn(ctx, tested.Table)
	standings := make([]Standing, len(c.subjects))
	for i, built := range c.subjects {
		standings[i] = findings[i].standing(built, tested)
	}
	if tested.Sweep || tested.Work == worker.WorkSetupTable {
		return standings
	}
	c.eachSubject(ctx, func(i int, e *examiner) {
		if row := &standings[i].Row; row.Status == result.OK {
			problems, missStatuses := e.examineCase(tested, standings[i].Table)
			condemn(row, problems, 0)
			if len(missStatuses) > 0 && !slices.Equal(missStatuses, []int{404}) || strings.HasSuffix(tested.Name, "/405") {
				row.Notes = append(row.Notes, "answers misses with status "+strings.Trim(fmt.Sprint(missStatuses), "[]"))
			}
		}
	})
	return standings
}

func (f finding) standing(built *build.Built, tested workload.Case) Standing {
	standing := Standing{built, built.Row(tested.Name, tested.Params), tested.Table, f.heapBytes}
	row := &standing.Row
	if !built.Can(subject.RunInProcess) {
		row.Status, row.Problems = result.Unsupported, nil
		row.Reason = "is a server, not a Go adapter; measure it with 'routebench load'"
	}
	condemn(row, f.problems, len(tested.Table))
	if f.renamed != "" {
		standing.Table = tested.Table.Renamed()
		row.Warn(result.RenamedParams, "fails on the parameter names as written, so they were renamed by position",
			"", "to use it, give each position one name of letters and digits")
		row.Notes = append(row.Notes, "with the names as written: "+printable.Shorten(f.renamed, 200))
	}
	if f.serialized != "" {
		row.Warn(result.Serialized, fmt.Sprintf("let only %s into their handlers", f.serialized),
			"it likely holds a lock while a handler runs, so one slow handler would stall the rest",
			"release the lock before calling the handler")
	}
	if f.printed > int64(len(tested.Table))*1024+8192 {
		row.Notes = append(row.Notes, "prints while it routes, and that is part of its time")
	}
	return standing
}

// condemn gives a row the status of its gravest problem, and a line that says why.
func condemn(row *result.Row, problems []result.Problem, routes int) {
	for _, grade := range []struct {
		status result.Status
		verb   string
		kinds  []string
	}{
		{result.Failed, "crashes on", []string{result.ProblemCrash}},
		{result.Wrong, "misroutes", []string{result.ProblemMisrouted, result.ProblemWrongAnswer}},
		{result.Unsupported, "cannot register", []string{result.ProblemRefused, result.ProblemInexpressible}},
	} {
		graded := slices.DeleteFunc(slices.Clone(problems), func(p result.Problem) bool { return !slices.Contains(grade.kinds, p.Kind) })
		if len(graded) == 0 {
			continue
		}
		row.Status, row.Problems = grade.status, problems
		example, _ := Example(graded)
		switch {
		case example.Cause == causeStops:
			row.Reason = strings.TrimSuffix(example.Got+", on "+example.Request, ", on ")
		case routes == 0 || example.Reproduce == nil && len(graded) == 1 && example.Request != "":
			row.Reason = fmt.Sprintf("%s: %s got %s", example.Cause, example.Request, example.Got)
		default:
			row.Reason = fmt.Sprintf("%s %s of %d routes, such as %s: %s", grade.verb, Count(graded), routes, example.Route, example.Cause)
			if others := len(problems) - len(graded); others > 0 {
				row.Reason += fmt.Sprintf("; %d more fail otherwise", others)
			}
		}
		return
	}
}
