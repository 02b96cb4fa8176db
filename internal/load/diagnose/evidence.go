// Package diagnose says what limited or disturbed a server's figures. Its
// functions are pure: they turn the evidence of finished rounds into warnings.
package diagnose

import (
	"strconv"
	"time"

	"routebench/internal/analysis/require"
	"routebench/internal/loadgen"
	"routebench/internal/machine"
	"routebench/internal/result"
)

// Evidence is all that is known of one subject in one case.
type Evidence struct {
	Rounds    []Round
	Params    result.Params
	Delay     time.Duration
	Think     time.Duration // for each request, on average
	Timeout   time.Duration
	SLO       *require.Limit // of a search
	Borrowed  bool           // routebench did not start the server, and does not know its CPUs
	MaxErrors float64        // the share of requests that may fail
	machine.Resources
}

// Round is what one process of a server gave.
type Round struct {
	Result  *loadgen.Result
	Number  int
	Rate    float64 // offered; 0 in a closed loop
	RampTo  float64 // the rate at its end, where that is another
	Server  Usage
	Machine Machine
}

// Usage is the CPU time of a server, with the load that it was spent on.
type Usage struct {
	machine.Scheduled
	Right  int64
	Active time.Duration
	Memory int64 // resident, at its peak
	// Database is the CPU time of the one that routebench runs for it, on the generator's CPUs.
	Database time.Duration
}

// MicrosEach is the CPU time for each right answer.
func (u Usage) MicrosEach() float64 {
	return float64(u.Ran) / float64(time.Microsecond) / float64(max(u.Right, 1))
}

// Machine is what else happened on the CPUs of the server and the generator.
type Machine struct {
	Others float64       // the share of their time that went to neither
	Stolen time.Duration // by the host of a virtual machine
	// For this long a CPU limit held back the server, and the generator that it held back most.
	ServerThrottled, GeneratorThrottled time.Duration
}

// Throughput is a round's right answers a second.
func Throughput(r Round) float64 { return r.Result.RequestsPerSecond }

// Answered is Throughput with the wrong answers, which a budget may allow.
func Answered(r Round) float64 {
	return r.Result.RequestsPerSecond * (1 + float64(r.Result.Wrong())/float64(max(r.Result.Right, 1)))
}

// GeneratorBusy is the share of a round for which the generator's busiest thread ran.
func GeneratorBusy(r Round) float64 { return r.Result.Busy }

// Cores is how many CPUs the server kept busy.
func Cores(r Round) float64 { return float64(r.Server.Ran) / float64(max(r.Server.Active, 1)) }

// databaseShare is how much of the generator's CPUs the database took.
func databaseShare(e Evidence) float64 {
	return Mean(e.Rounds, func(r Round) float64 { return float64(r.Server.Database) / float64(max(r.Server.Active, 1)) }) / float64(max(e.Threads, 1))
}

// Mean averages a figure over rounds.
func Mean(rounds []Round, of func(Round) float64) (sum float64) {
	for _, r := range rounds {
		sum += of(r) / float64(len(rounds))
	}
	return sum
}

// Pooled merges a histogram of every round.
func Pooled(rounds []Round, of func(Round) loadgen.Histogram) (all loadgen.Histogram) {
	for _, r := range rounds {
		all.Merge(of(r))
	}
	return all
}

// Span writes a time to two or three digits.
func Span(d time.Duration) string {
	value, unit := d.Seconds(), " s"
	if d < 995*time.Millisecond {
		value, unit = result.Milliseconds(d), " ms"
	}
	if value >= 10 {
		return strconv.FormatFloat(value, 'f', 0, 64) + unit
	}
	return strconv.FormatFloat(value, 'g', 2, 64) + unit
}
