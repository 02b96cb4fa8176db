package result

import (
	"fmt"
	"slices"
)

// Row is one subject in one case. ID, Case and Params identify it.
type Row struct {
	ID         string        `json:"id"`
	Subject    string        `json:"subject"`
	Version    string        `json:"version"`
	URL        string        `json:"url,omitempty"`       // of a running server that has a name, as far as its port
	PathHash   string        `json:"path_hash,omitempty"` // tells apart the paths of a running server that has no name
	Case       string        `json:"case"`
	Params     Params        `json:"params"`
	Status     Status        `json:"status"`
	Rank       int           `json:"rank,omitempty"`
	Ratio      *Ratio        `json:"ratio,omitempty"`  // absent from the best row, and from one without a rank
	Reason     string        `json:"reason,omitempty"` // one plain line on why the status is not ok
	Metrics    Metrics       `json:"metrics,omitempty"`
	Iterations int64         `json:"iterations,omitempty"`
	Problems   []Problem     `json:"problems"`
	Warnings   []Warning     `json:"warnings"`
	Notes      []string      `json:"notes,omitempty"`
	Change     *Change       `json:"change,omitempty"`
	Load       *Load         `json:"load,omitempty"`
	Required   []Requirement `json:"required,omitempty"`
	Hunt       *Hunt         `json:"hunt,omitempty"`

	DroppedConstraints []Check `json:"dropped_constraints,omitempty"`
	AnyPerMethod       bool    `json:"any_per_method,omitempty"` // a route for any method was registered once for each method
	Inapplicable       bool    `json:"inapplicable,omitempty"`   // the case needs more than a lookup does

	// RequestsPerProcess is the fewest requests for which run timed one process.
	// Work that the subject does more rarely may be missing from its figures.
	RequestsPerProcess int64 `json:"requests_per_process,omitempty"`
}

// Hunt is what check --random asked of a subject.
type Hunt struct {
	Tables      int      `json:"tables"` // that it took, whole or in part
	Requests    int      `json:"requests"`
	Shared      int      `json:"shared,omitempty"`      // faults that the baseline has too, which are no findings
	Unshrunk    int      `json:"unshrunk,omitempty"`    // faults past the limit, which may have further causes
	Conventions []string `json:"conventions,omitempty"` // that were allowed for
	Stopped     bool     `json:"stopped,omitempty"`     // early, since it or the baseline kept hanging
}

// LeastHuntedTables is how many tables a subject must take to pass against a baseline. So many
// show a bug that affects one table in seven, with a chance of 95%.
const LeastHuntedTables = 20

// Ratio is how many times worse a row's ranking figure is than the best of its
// case, with the 95% interval of that comparison.
type Ratio struct {
	To    string  `json:"to"` // the best row's ID
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Params are the conditions of a case.
type Params struct {
	TableHash   string   `json:"table_hash,omitempty"`
	MixHash     string   `json:"mix_hash,omitempty"` // of the names and shares in --requests
	Procs       int      `json:"procs,omitempty"`
	Connections int      `json:"connections,omitempty"`
	Users       int      `json:"users,omitempty"` // where there are several
	DelayMS     *float64 `json:"delay_ms,omitempty"`
	Rate        float64  `json:"rate,omitempty"`     // requests a second; absent from a closed loop
	RampTo      float64  `json:"ramp_to,omitempty"`  // the rate at the end, where it goes there from Rate
	Arrivals    string   `json:"arrivals,omitempty"` // "poisson"; absent where requests are evenly spaced, or in a closed loop
	SLO         string   `json:"slo,omitempty"`      // such as p99=10ms
	Pipeline    int      `json:"pipeline,omitempty"`
	NoKeepAlive bool     `json:"no_keepalive,omitempty"`
	TLS         bool     `json:"tls,omitempty"` // of subjects; a URL has it in its ID
	HTTP2       bool     `json:"http2,omitempty"`
	Streams     int      `json:"streams,omitempty"` // in flight on each connection, where that is more than one
}

// AtOnce is how many requests a server may be working on. Pipelined ones wait for each other.
func (p Params) AtOnce() int { return p.Connections * max(p.Streams, 1) }

// Depth is how many requests are in flight on a connection.
func (p Params) Depth() int { return max(p.Pipeline, p.Streams, 1) }

// Equal reports whether two sets of conditions are the same.
func (p Params) Equal(other Params) bool {
	if p.DelayMS != nil && other.DelayMS != nil && *p.DelayMS == *other.DelayMS {
		other.DelayMS = p.DelayMS
	}
	return p == other
}

// Status says whether a subject could be measured.
type Status string

// The statuses. Only OK has a rank.
const (
	OK          Status = "ok"
	Unsupported Status = "unsupported" // refuses a route, cannot express it, or lacks the scenario
	Wrong       Status = "wrong"       // accepts, then answers wrongly
	Failed      Status = "failed"      // build error, crash, no progress
	Unavailable Status = "unavailable" // a toolchain is missing
)

// Problem names a route or request at fault.
type Problem struct {
	Kind      string   `json:"kind"` // one of the Problem constants
	Route     string   `json:"route,omitempty"`
	Request   string   `json:"request,omitempty"`
	Expected  string   `json:"expected,omitempty"`
	Got       string   `json:"got"`                 // what happened, in the subject's own words where it has any
	Cause     string   `json:"cause,omitempty"`     // a few words, equal for problems that share a cause
	Reproduce []string `json:"reproduce,omitempty"` // the smallest set of routes that shows it
	Scope     string   `json:"scope,omitempty"`     // one of the Scope constants; absent where the fault lies with the route or request
	Status    int      `json:"status,omitempty"`    // with ProblemWrongStatus, the one that it answered with
	// Intermittent is a fault that the subject did not show each time, such as one under load after it had been verified.
	Intermittent bool   `json:"intermittent,omitempty"`
	File         string `json:"file,omitempty"` // a route file that shows it, by its path from the result's folder
}

// WrongStatus says that so many routes, of which one is named, are right except for their status.
func WrongStatus(routes, status int, example string) string {
	if routes == 1 {
		return fmt.Sprintf("answers %s with status %d in place of 200", example, status)
	}
	return fmt.Sprintf("answers %d routes with status %d in place of 200, such as %s", routes, status, example)
}

// The scopes of a problem that does not lie with its route or request alone.
const (
	ScopeGroup        = "group"        // the route is in a group of routes that was refused; there was no time to find which of them is at fault
	ScopeProcess      = "process"      // the subject's process ended or hung
	ScopeSimultaneous = "simultaneous" // it shows only under simultaneous requests
)

// The kinds of problem.
const (
	ProblemInexpressible = "inexpressible"
	ProblemRefused       = "refused"
	ProblemMisrouted     = "misrouted"
	ProblemWrongAnswer   = "wrong-answer"
	ProblemWrongStatus   = "wrong-status" // the right handler and values, with a status other than 200
	ProblemCrash         = "crash"
	ProblemNoAnswer      = "no-answer" // from a user's own service, which is not known to have ended
	ProblemBuild         = "build"
)

// Disqualification is the code of the warning that denies the row a rank, or "".
func (r *Row) Disqualification() string {
	for _, code := range []string{Serialized, Starved, CachesURLs} {
		if r.Warned(code) {
			return code
		}
	}
	return ""
}

// Undeclared reports whether the row is of a scenario or a kind of work that the subject does
// not offer. That is no fault, unlike a table that it cannot take.
func (r *Row) Undeclared() bool {
	return r.Status == Unsupported && len(r.Problems) == 0 && (r.Params.TableHash == "" || r.Inapplicable)
}

// FailsOnlyConcurrently reports whether every fault of the row shows only under simultaneous requests.
func (r *Row) FailsOnlyConcurrently() bool {
	return len(r.Problems) > 0 && !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Scope != ScopeSimultaneous })
}

// HasProblem reports whether the row has one of this kind.
func (r *Row) HasProblem(kind string) bool {
	return slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Kind == kind })
}

// Rankable reports whether the row's figures may be set against others'.
func (r *Row) Rankable() bool { return r.Status == OK && r.Disqualification() == "" }

// Gateable is Rankable, but for a cache by URL and a fault that only simultaneous requests show:
// two versions of a router that has one can still be set against each other.
func (r *Row) Gateable() bool {
	return r.Rankable() || r.Status == OK && r.Disqualification() == CachesURLs || r.Metrics != nil && r.FailsOnlyConcurrently()
}

// AtLeast reports whether the row's throughput is only a lower bound, because
// the generator and not the server set it.
func (r *Row) AtLeast() bool { return r.Load != nil && r.Load.AtLeast }

// LowerBound reports whether the row's figure of a metric is one.
func (r *Row) LowerBound(metric string) bool { return r.AtLeast() && HigherIsBetter(metric) }
