package load

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/printable"
	"routebench/internal/result"
	"routebench/internal/route"
)

// target is one subject in one case: all that outlasts its processes.
type target struct {
	host.Traits
	host     host.Host
	requests []loadgen.Request // expecting the form of answer that it gave when verified
	verified bool
	// identities is set where the scenario takes a table. asked then goes with requests.
	identities *identities
	asked      []route.Request

	row           result.Row
	facts         result.Load
	counts        loadgen.Counts
	lastConnError string
	peakMemory    int64
	startups      startups

	twin, twinOf *target // on a table, a subject has a twin with one route

	rounds       []diagnose.Round // that its figures come from
	commonRounds []diagnose.Round // at the common rate
	// cycle is how long its connections take to get one answer each, in a closed
	// loop at its best. It is 0 where that is unknown, or some timed out.
	cycle time.Duration
	// settlesAfter is how long a JIT's first process went on improving.
	settlesAfter time.Duration
}

func newTargets(c Case, hosts []host.Host) (targets []*target) {
	for _, h := range hosts {
		t := &target{Traits: h.Traits(), host: h, row: h.Row(), requests: h.Direct(c.Requests)}
		if c.Table != nil {
			t.identities, t.asked = newIdentities(c.Table.Table), c.Table.Timed
		}
		if c.Scenario == Own && t.requests[0].Want.AnyBody {
			t.row.Notes = append(t.row.Notes, "only the status of its answers was checked; --expect-body checks the body too")
		}
		targets = append(targets, t)
	}
	return targets
}

func (t *target) alive() bool { return t.row.Status == result.OK }

func (t *target) noteOnce(note string) {
	if !slices.Contains(t.row.Notes, note) {
		t.row.Notes = append(t.row.Notes, note)
	}
}

func (t *target) markFailed(err error, output string) {
	t.row.Status, t.row.Reason = result.Failed, printable.Line(t.host.Conceal(err.Error()))
	got := strings.TrimSpace(t.row.Reason + "\n" + printable.Text(output))
	t.row.Problems = append(t.row.Problems, result.Problem{Kind: result.ProblemCrash, Got: got})
}

// markWrong records a wrong answer with this status, which got describes. The
// request is nil where wrk met it.
func (t *target) markWrong(request *loadgen.Request, status int, got string) {
	problem := result.Problem{Kind: result.ProblemWrongAnswer, Got: got}
	if request == nil {
		t.row.Status, t.row.Reason = result.Wrong, "answered with "+got
		t.row.Problems = append(t.row.Problems, problem)
		return
	}
	want := request.Want
	problem.Request, problem.Expected = nameOf(request), describe(want.Status, want.Body)
	if want.AnyBody || t.Borrowed {
		problem.Expected = fmt.Sprint("status ", want.Status)
	}
	if t.Borrowed {
		problem.Got, problem.Private = describePrivately(status, want.Status), t.host.Conceal(got)
	}
	t.row.Status, t.row.Reason = result.Wrong, printable.Shorten(fmt.Sprintf("answered %s with %s", problem.Request, problem.Got), 160)
	t.row.Problems = append(t.row.Problems, problem)
}

// nameOf leaves out the query, which may hold a secret.
func nameOf(request *loadgen.Request) string {
	name, _, _ := strings.Cut(request.String(), "?")
	return name
}

// quotedBytes is how much of a body is shown.
const quotedBytes = 200

func describe(status int, body []byte) string {
	if len(body) > quotedBytes {
		return fmt.Sprintf("status %d, a body starting %q", status, body[:quotedBytes])
	}
	return fmt.Sprintf("status %d, %q", status, body)
}

// describePrivately quotes nothing, since a wrong body may hold most of the right one.
func describePrivately(status, want int) string {
	switch status {
	case 0:
		return "something other than HTTP"
	case want:
		return fmt.Sprintf("status %d, but not the expected answer", status)
	}
	return fmt.Sprint("status ", status)
}
