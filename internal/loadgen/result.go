package loadgen

import (
	"errors"
	"math"
	"slices"
	"time"

	"routebench/internal/traffic"
)

// Result is the outcome of one Load, or of several together.
type Result struct {
	Counts         // of all phases
	Writes int64   // how often a request that may change data was given to a socket
	Faults []Fault // the first of each kind
	ByName Tallies
	Setups Tallies // which are in no other count but Writes
	// Flows counts those that started as Sent, that completed as Right, and that the end of the load cut short
	// as Unanswered. Their Latency is without the think time, and covers those that started in the window.
	Flows    Tallies
	Sessions []traffic.Session // those that have changed
	Openings
	NextRows []int64 // the FirstRows of a plan that is to go on from here
	Served   []int64 // answers on each connection
	Ignored  int     // connections that waited in vain for their first answer
	// StreamLimit is the server's limit on a connection's streams, where requests waited for it.
	StreamLimit int

	Window time.Duration // as long as it really was
	// These count right answers in the window.
	RequestsPerSecond float64
	BytesPerSecond    float64
	EventsPerSecond   float64
	// OverRate is how many more requests were due in the window than its rate says, or fewer. The
	// rate only says when flows start, and their later steps may fall outside the window or be left out.
	OverRate float64

	// Latency covers the requests of the window. One that got no correct response, or was never sent, counts as Never.
	Latency Histogram
	// FromSend and Lag are filled under a fixed rate, where Latency includes the
	// wait for a free connection. Lag is how late the generator itself was in
	// sending, which is no part of Latency.
	FromSend, Lag Histogram
	Fastest       time.Duration // the quickest right answer

	Active time.Duration // from the first request to the last, or the end of the window
	CPU    time.Duration // that the generator used under load
	Busy   float64       // the share of Active that its busiest thread ran
	Kept   float64       // the share that a thread waited for a CPU; known to Epoll only

	Steps    []Step // as the schedule asked for
	Silences []Span // in which requests were waiting, and no answer came
	Lapses   []Span // in which the generator itself did not run
	Stopped  bool   // one lapse was so long that the generator must have been stopped
	TooLate  bool   // the window ended early, for the schedule's MostLate
	GaveUp   bool   // it did so because nearly every request failed

	Lulls       [][2]time.Duration // of each shard, for Together: see requestEnded
	ByGenerator []Contribution     // filled by Together
}

// Step is one part of a window, with the requests that ended in it.
type Step struct {
	Length    time.Duration
	Answers   float64 // right ones
	OverRate  float64
	Errors    int64
	ErrorKind ErrorKind
	Latency   Histogram
}

// Span is a stretch of time, counted from the opening of the window.
type Span struct{ From, To time.Duration }

// Length is how long the span lasted.
func (s Span) Length() time.Duration { return s.To - s.From }

// Overlaps reports whether two spans share a moment.
func (s Span) Overlaps(other Span) bool { return s.From < other.To && other.From < s.To }

// Counts says what became of every request. Those from Right to Unanswered add
// up to Sent.
type Counts struct {
	Sent            int64
	Right           int64
	WrongStatus     int64 // including answers that are not HTTP
	WrongBody       int64
	TimedOut        int64
	ConnectionError int64
	Unanswered      int64 // still in flight at the end
	Unsent          int64 // due under a fixed rate, but no connection came free
	Resent          int64 // times that a request which the server had not processed, or a read that met an idle close, was sent again
}

// Wrong is how many answers were.
func (c Counts) Wrong() int64 { return c.WrongStatus + c.WrongBody }

// Errors is how many of the requests that were sent got no right answer.
func (c Counts) Errors() int64 { return c.Sent - c.Right }

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	c.Sent += other.Sent
	c.Right += other.Right
	c.WrongStatus += other.WrongStatus
	c.WrongBody += other.WrongBody
	c.TimedOut += other.TimedOut
	c.ConnectionError += other.ConnectionError
	c.Unanswered += other.Unanswered
	c.Unsent += other.Unsent
	c.Resent += other.Resent
}

// Scaled multiplies the counts, which then still add up.
func (c Counts) Scaled(by float64) (scaled Counts) {
	scale := func(count int64) int64 {
		part := int64(math.Round(by * float64(count)))
		scaled.Sent += part
		return part
	}
	scaled.Right, scaled.WrongStatus, scaled.WrongBody = scale(c.Right), scale(c.WrongStatus), scale(c.WrongBody)
	scaled.TimedOut, scaled.ConnectionError = scale(c.TimedOut), scale(c.ConnectionError)
	return scaled
}

// FaultKind is a way in which a request can fail.
type FaultKind string

// The kinds of fault.
const (
	WrongStatus     FaultKind = "wrong status"
	WrongBody       FaultKind = "wrong body"
	ConnectionError FaultKind = "connection error"
)

// Fault is an example of a failed request.
type Fault struct {
	Kind    FaultKind
	Request int                // its index in the plan; -1 from wrk
	Status  int                // of the answer, where it had one
	Got     string             // quotes the answer; of a connection error, it marks what may be private
	Check   traffic.CheckError // the one that it failed, if that is known
}

// NewFault describes a response that failed a check.
func NewFault(judge *traffic.Judge, request *traffic.Request, index int, got *traffic.Response, failed error, run *traffic.Run) Fault {
	fault := Fault{Kind: WrongBody, Request: index, Status: got.Status, Got: judge.Describe(&request.Want, got, failed, run)}
	if fault.Check, _ = errors.AsType[traffic.CheckError](failed); fault.Check == traffic.ErrStatus {
		fault.Kind = WrongStatus
	}
	return fault
}

func (r *Result) hasFault(kind FaultKind) bool {
	return slices.ContainsFunc(r.Faults, func(f Fault) bool { return f.Kind == kind })
}
