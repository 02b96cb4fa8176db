package traffic

import (
	"slices"
	"time"
)

// Role is a request's part in a session. It is zero for a request that stands alone.
//
// In a list of requests the steps of a flow are adjacent and share its weight, and the setups come last.
type Role struct {
	Setup   bool
	Refresh time.Duration // after which a setup is sent again
	Flow    string
	Think   time.Duration // before a step
}

// Flow is what is drawn from a mix: the steps that share a flow's name, or else the requests that share their own.
type Flow struct {
	Part      // whose Share is that of all its steps
	Steps int // from First on
	Think time.Duration
}

// Flows come in the order of the requests.
func Flows(requests []Request) (flows []Flow) {
	for _, part := range Parts(requests) {
		step := &requests[part.First]
		if !Continues(requests, part.First) {
			flows = append(flows, Flow{Part: Part{Name: step.Flow, First: part.First}})
		}
		flow := &flows[len(flows)-1]
		flow.Share, flow.Steps, flow.Think = flow.Share+part.Share, flow.Steps+1, flow.Think+step.Think
	}
	return flows
}

// MeanSteps is the number of requests for each flow that starts.
func MeanSteps(requests []Request) float64 {
	if !NeedsSessions(requests) {
		return 1
	}
	var starts float64
	for _, flow := range Flows(requests) {
		starts += flow.Share / float64(flow.Steps)
	}
	return 1 / starts
}

// Continues reports whether there is a request at this place which follows the one before it in a flow.
func Continues(requests []Request, at int) bool {
	return at > 0 && at < len(requests) && requests[at].Flow != "" && requests[at].Flow == requests[at-1].Flow
}

// LongestThink is the most think time in one flow.
func LongestThink(requests []Request) (longest time.Duration) {
	var sum time.Duration
	for i := range requests {
		if !Continues(requests, i) {
			sum = 0
		}
		sum += requests[i].Think
		longest = max(longest, sum)
	}
	return longest
}

// FirstSetup is the place of the first, or else the end.
func FirstSetup(requests []Request) int {
	at := len(requests)
	for at > 0 && requests[at-1].Setup {
		at--
	}
	return at
}

// NeedsSessions reports whether there is any setup or flow.
func NeedsSessions(requests []Request) bool {
	return slices.ContainsFunc(requests, func(r Request) bool { return r.Role != Role{} })
}

// Run is one user's pass through a flow, a setup or a single request. A user may have many at once.
type Run struct {
	Session *Session
	Values  [][]byte // that its responses gave, by the Slot of their Capture
	// Cookies that its responses set are its own until it ends, so that runs which each log in do not mix.
	Cookies Jar
	merged  Jar // memory for those and the session's together
}

// Reset begins another run, and keeps the memory of the last.
func (r *Run) Reset() {
	for i := range r.Values {
		r.Values[i] = r.Values[i][:0]
	}
	r.Cookies = nil
}

func (r *Run) keep(slot int, value string) {
	for len(r.Values) <= slot {
		r.Values = append(r.Values, nil)
	}
	r.Values[slot] = append(r.Values[slot][:0], value...)
}
