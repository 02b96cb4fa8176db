package figures

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
	"routebench/internal/printable"
	"routebench/internal/private"
	"routebench/internal/result"
	"routebench/internal/traffic"
)

const mostExamples = 10

// harmlessHeader is what may be saved of a private server's headers. Any other name or value may
// hold a token or repeat the request.
var harmlessHeader = regexp.MustCompile(`^(?:Content-Length: \d{1,10}|Transfer-Encoding: chunked|Connection: (?i:keep-alive|close)|` +
	`Content-Encoding: (?:gzip|br|zstd|deflate)|Content-Type: (?:application/(?:json|xml|octet-stream)|text/(?:plain|html|xml))(?i:; ?charset=utf-8)?)$`)

// standing is the row with its status, and the account of its requests.
func (r *reading) standing() result.Row {
	row, facts := r.log.Standing, r.log.Facts()
	row.Warnings, row.Problems = slices.Clone(row.Warnings), slices.Clone(row.Problems)
	row.Notes = slices.Concat(row.Notes, r.notes())
	for _, dropout := range Events[Dropout](r.log) {
		r.showDropout(&row, dropout)
		loaded := slices.ContainsFunc(Events[*Run](r.log), func(run *Run) bool { return run.Stage != Verification && run.Result.Right > 0 })
		for i := range row.Problems {
			row.Problems[i].Intermittent = dropout.Intermittent || loaded
		}
	}
	if facts.Session == nil && r.account.Writes == 0 { // it was never reached
		return row
	}
	row.Load = &result.Load{
		Requests: result.Accounting(r.account.Counts), Session: facts.Session, Headers: r.headerLines(facts.Header),
		Goroutines: facts.Goroutines, PeakInFlight: facts.PeakInFlight, WarmupSeconds: facts.WarmupSeconds,
	}
	var all loadgen.Tally
	for _, tally := range r.account.ByName {
		all.AddCounts(tally)
	}
	row.Load.WrongStatuses = all.WrongStatuses
	if writes := r.account.Writes; writes > 0 && r.c.Policy.Careful {
		row.Load.Writes = writes
		row.Notes = append(row.Notes, fmt.Sprintf("writes sent to it in all: %d, including verification, warm-up, searches and repeats", writes))
	}
	if row.Status == result.OK {
		r.judgeErrors(&row)
	}
	return row
}

func (r *reading) notes() (notes []string) {
	var unchecked []string
	parts := traffic.Parts(r.log.Requests)
	for _, part := range parts {
		if request := r.log.Requests[part.First]; r.c.Own && !request.Want.ChecksBody() && request.Method != http.MethodHead {
			unchecked = append(unchecked, part.Name)
		}
	}
	switch {
	case len(unchecked) == len(parts):
		notes = append(notes, "only the status of its answers was checked; --expect-json, --expect-contains and --expect-body check the body too")
	case unchecked != nil:
		notes = append(notes, "only the status was checked for: "+strings.Join(unchecked, ", "))
	}
	for _, facts := range Events[Facts](r.log) {
		if facts.Note != "" && !slices.Contains(notes, facts.Note) {
			notes = append(notes, facts.Note)
		}
	}
	return notes
}

func (r *reading) headerLines(header http.Header) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			if line := printable.Line(name + ": " + value); !r.log.Private || harmlessHeader.MatchString(line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// Quote marks what the server sent or printed.
func (l *Log) Quote(text string) string {
	if l.Private {
		return private.Mark(traffic.Conceal(text, l.Secrets))
	}
	return text
}

func (r *reading) showDropout(row *result.Row, dropout Dropout) {
	row.Status, row.Reason = dropout.Status, printable.Line(traffic.Conceal(dropout.Reason, r.log.Secrets))
	row.Problems = append(row.Problems, dropout.Problems...)
	switch {
	case dropout.Status == result.Failed:
		output := r.log.Quote(strings.TrimSpace(printable.Text(dropout.Output)))
		problem := result.Problem{Kind: result.ProblemCrash, Got: strings.TrimSpace(row.Reason + "\n" + output)}
		if r.c.Policy.Tolerant && !dropout.Ended {
			problem.Kind = result.ProblemNoAnswer
		}
		row.Problems = append(row.Problems, problem)
	case dropout.Problems != nil || dropout.Status != result.Wrong:
	case dropout.Reason != "":
		r.showWrong(row, dropout.Reason)
	case slices.ContainsFunc(Events[*Run](r.log), func(run *Run) bool { return run.Stage != Verification && run.Result.Wrong() > 0 }):
		r.showWrong(row, r.wrongShare())
	default:
		r.showWrong(row, "")
	}
}

func (r *reading) wrongShare() string {
	return fmt.Sprintf("%d of %d answers under load were wrong", r.account.Wrong(), r.account.Wrong()+r.account.Right)
}

// judged is what became of the requests that the server answers for: those of the measured rounds, and not of a
// warm-up or of the steps of a search, which provoke errors. Extra requests are weighted back.
func (r *reading) judged() (counts loadgen.Counts, byName loadgen.Tallies) {
	if r.c.SLO != nil && r.searches != nil {
		judged := typical(r.searches).judged().Result
		return judged.Counts, judged.ByName
	}
	shares := map[string]float64{}
	for _, part := range traffic.Parts(r.log.Requests) {
		shares[part.Name] = part.Share
	}
	extras := loadgen.Tallies{}
	var all loadgen.Result
	var extra map[string]float64
	for _, run := range Events[*Run](r.log) {
		if run.Stage != Turns && run.Stage != Continuous {
			continue
		}
		all.AddCounts(run.Result)
		for name := range run.Extra {
			extra = run.Extra
			extras.Of(name).AddCounts(cmp.Or(run.Result.ByName[name], &loadgen.Tally{}))
		}
	}
	for name, tally := range extras {
		back := tally.Scaled(-extra[name] / (extra[name] + shares[name]))
		all.Add(back)
		all.ByName.Of(name).Add(back)
	}
	return all.Counts, all.ByName
}

// judgeErrors gives its status to a server that has not dropped out.
func (r *reading) judgeErrors(row *result.Row) {
	policy := r.c.Policy
	judged := policy.Budgeted(r.judged())
	// Verification on other machines has the way there in its times.
	hasty := func(round diagnose.Round) bool {
		return round.Result.Right > 0 && traffic.TooSoon(round.Result.Fastest, r.c.Delay)
	}
	switch at := slices.IndexFunc(r.rounds, hasty); {
	case r.resources.Remote && at >= 0:
		row.Status, row.Reason = result.Wrong, fmt.Sprintf("answered after %v, where a wait of %v is expected", r.rounds[at].Result.Fastest.Round(time.Microsecond), r.c.Delay)
		row.Problems = append(row.Problems, result.Problem{Kind: result.ProblemWrongAnswer, Got: row.Reason})
	case policy.MaxErrors == nil && r.c.SLO == nil && policy.Budgeted(r.account.Counts, r.account.ByName).Wrong() > 0:
		r.showWrong(row, r.wrongShare()+" (--max-errors allows some)")
	case policy.OverBudget(judged) && (row.ID != policy.Exempt || policy.MaxErrors == nil):
		allowed := fmt.Sprintf("%.3g%% are allowed to", 100*policy.Budget())
		if policy.MaxErrors == nil && judged.Wrong() > 0 {
			allowed = "no response may be wrong (--max-errors allows some)"
		}
		r.showWrong(row, fmt.Sprintf("%.3g%% of its requests failed, where %s", 100*float64(judged.Errors()-judged.Unanswered)/float64(judged.Sent), allowed))
	}
}

// showWrong gives the row examples of its wrong responses, and a reason that ends with the first.
func (r *reading) showWrong(row *result.Row, lead string) {
	reasons, seen := []string{lead}, map[string]bool{}
	for _, run := range Events[*Run](r.log) {
		for _, fault := range run.Result.Faults {
			if fault.Kind == loadgen.ConnectionError || len(seen) == mostExamples {
				continue
			}
			problem, summary, remedy := r.example(run, fault)
			if len(seen) == 0 {
				reasons = append(reasons, printable.Shorten(summary, 160), remedy)
			}
			if !seen[summary] {
				row.Problems, seen[summary] = append(row.Problems, problem), true
			}
		}
	}
	row.Status, row.Reason = result.Wrong, strings.Join(slices.DeleteFunc(reasons, func(part string) bool { return part == "" }), "; ")
}

func (r *reading) example(run *Run, fault loadgen.Fault) (problem result.Problem, summary, remedy string) {
	problem = result.Problem{Kind: result.ProblemWrongAnswer, Got: fault.Got}
	if fault.Request < 0 { // wrk met it
		return problem, "answered with " + fault.Got, ""
	}
	request, got := &run.Requests[fault.Request], fault.Got
	want := &request.Want
	problem.Request, problem.Expected = r.c.NameOf(request), traffic.Quote(want.Status, want.Body, false)
	if want.AnyBody || r.c.Policy.Private {
		problem.Expected = "status " + want.StatusText()
	}
	if r.log.Private {
		got = DescribePrivately(fault)
		if problem.Got = got; fault.Got != got {
			problem.Got += ": " + r.log.Quote(strings.TrimPrefix(fault.Got, fmt.Sprint("status ", fault.Status, ", ")))
		}
	}
	if r.c.Own && fault.Kind == loadgen.WrongStatus {
		remedy = remedyFor(fault.Status, request, r.account.Setups != nil && run.Stage != Verification)
	}
	return problem, fmt.Sprintf("answered %s with %s", problem.Request, got), remedy
}

// DescribePrivately quotes nothing, since a wrong body may hold most of the right one.
func DescribePrivately(fault loadgen.Fault) string {
	switch {
	case fault.Status == 0:
		return "something other than HTTP"
	case fault.Kind == loadgen.WrongBody:
		return fmt.Sprintf("status %d, but %s", fault.Status, cmp.Or(fault.Check, traffic.ErrBody))
	}
	return fmt.Sprint("status ", fault.Status)
}

func remedyFor(status int, request *traffic.Request, hadSession bool) string {
	inMix := request.Varying != nil
	expect := fmt.Sprint("give --expect-status ", status)
	if inMix {
		expect = fmt.Sprint("give it # @expect-status ", status, " in a .http file, or else --expect-status")
	}
	switch {
	case status == 0 || status >= http.StatusInternalServerError:
		return ""
	case status == http.StatusNotFound && inMix && request.Target != "":
		return "the path of --url goes before each request's, so you may want to leave it out"
	case status/100 == 3:
		return "redirects are not followed, so load where it leads, or " + expect
	case status == http.StatusUnauthorized && hadSession && !request.Setup:
		return "if the session expires, give each setup that it rests on a # @refresh well under its lifetime"
	case status/100 == 4 && request.Setup:
		return "check what the setup sends"
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return "check the token that it is sent"
	case status == http.StatusRequestEntityTooLarge:
		return "the server refuses so large a body; send a smaller one"
	}
	return "if that is right, " + expect
}
