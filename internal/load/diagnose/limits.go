package diagnose

import (
	"fmt"
	"math"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/result"
)

const (
	saturated = 0.9  // the share of its time at which the generator is a limit
	exhausted = 0.98 // and at which it is one however busy the server is
	// saturatedTogether is lower, since a database and the generator also wait for each other.
	saturatedTogether = 0.8
	// mostLag is how late the generator may send a tenth of its requests.
	mostLag = 2 * time.Millisecond
)

func (f *Findings) generatorBound(e Evidence) {
	busy, server := Mean(e.Rounds, GeneratorBusy), Mean(e.Rounds, Cores)/float64(e.Workers)
	if database := databaseShare(e); database > 0 && server < saturated && busy+database >= saturatedTogether {
		f.AtLeast = true
		f.warn(result.DatabaseBound, fmt.Sprintf("used only %.0f%% of its CPUs at full load, while the database and the generator used %.0f%% of theirs", 100*server, 100*min(busy+database, 1)),
			"its throughput is only a lower bound", "compare CPU time for a request, or give those two more CPUs with --generator-cpus")
		return
	}
	if busy < saturated || busy < exhausted && server > busy {
		return
	}
	f.AtLeast = true
	f.warn(result.GeneratorBound, fmt.Sprintf("the generator was busy %.0f%% of the time", 100*busy),
		"the server may be able to do more", "compare CPU time for a request, or "+moreGenerator(e))
}

func moreGenerator(e Evidence) string {
	if e.Remote {
		return "add generators with --generators or --generator-hosts; each of their threads needs 8 of -c"
	}
	return "give the generator more CPUs with --generator-cpus"
}

// leastLink is under what the slowest network between servers carries, in bytes a second.
const leastLink = 5e6

func bytesPerSecond(r Round) float64 { return r.Result.BytesPerSecond }

// fillsLink reports whether answers may have queued on their way, since neither end was short of CPU time.
func fillsLink(e Evidence) bool {
	const spare = 0.6
	server := Mean(e.Rounds, func(r Round) float64 { return Cores(r) + float64(r.Server.Waited)/float64(max(r.Server.Active, 1)) })
	generator := Mean(e.Rounds, func(r Round) float64 { return r.Result.Busy + r.Result.Kept })
	return e.Remote && !e.Borrowed && Mean(e.Rounds, bytesPerSecond) >= leastLink && server/float64(e.Workers) < spare && generator < spare &&
		medianLatency(e) > 3*service(e)/2+timerTick/2
}

func (f *Findings) networkBound(e Evidence) {
	if fillsLink(e) {
		f.warn(result.NetworkBound, fmt.Sprintf("answers queued at %.0f Mbit/s, while the server and the generators had time to spare", Mean(e.Rounds, bytesPerSecond)*8/1e6),
			"the limit is the network if that is near its speed, and otherwise a lock or a small pool in the server", "compare CPU time for a request, or use a faster network")
	}
}

func medianLatency(e Evidence) time.Duration {
	return Pooled(e.Rounds, func(r Round) loadgen.Histogram { return r.Result.Latency.Correct() }).At(50)
}

func hasSpareCPU(e Evidence) bool {
	return Mean(e.Rounds, Cores)/float64(e.Workers) < saturated && Mean(e.Rounds, GeneratorBusy) < saturated
}

// limitedByConnections applies Little's law. Where the connections carried nearly all that they could if every
// response were as quick as the quickest, none was idle, and no time went to a queue, a pause or an outage.
func limitedByConnections(e Evidence) bool {
	const nearlyAll = 0.8
	quickest := service(e) + min(timerTick/2, service(e)/4)
	return hasSpareCPU(e) && Mean(e.Rounds, Throughput)*quickest.Seconds() >= nearlyAll*float64(e.Params.AtOnce())
}

func (f *Findings) connectionBound(e Evidence) {
	if f.AtLeast || !limitedByConnections(e) {
		return
	}
	f.warn(result.ConnectionBound, fmt.Sprintf("%d connections carry at most %.0f requests a second when a response takes %s",
		e.Params.Connections, float64(e.Params.AtOnce())/service(e).Seconds(), Span(service(e))),
		"-c limited this rate, and the server may sustain a higher one", "raise -c")
}

// thinkBound applies Little's law to the flows of a closed loop, of which there is one for each request that may be in flight.
func (f *Findings) thinkBound(e Evidence) {
	thinking := Mean(e.Rounds, Throughput) * e.Think.Seconds() / float64(e.Params.Connections*e.Params.Depth())
	if thinking > 0.5 && !f.AtLeast && hasSpareCPU(e) {
		f.warn(result.ConnectionBound, fmt.Sprintf("its flows spent %.0f%% of their time in @think", 100*min(thinking, 1)),
			"-c limited the throughput, and the server may be able to do more", "raise -c, or give --rate")
	}
}

// FellShort reports whether too little of a fixed rate was answered. It allows for
// one request more or less, and for a pause that pushed answers past the window's end.
func FellShort(r Round) bool {
	var paused time.Duration
	if last := len(r.Result.Silences) - 1; last >= 0 && r.Result.Silences[last].To+r.Result.Silences[last].Length() > r.Result.Window {
		paused = r.Result.Silences[last].Length()
	}
	inFlight := 3 * math.Sqrt(Answered(r)*r.Result.FromSend.Correct().At(50).Seconds()) // differs by chance between the window's edges
	return Answered(r) < 0.97*r.Rate-(1+inFlight+r.Rate*paused.Seconds()-0.97*r.Result.OverRate)/r.Result.Window.Seconds()
}

func (f *Findings) rateMissed(e Evidence) {
	all := Round{Result: &loadgen.Result{}, Rate: e.Params.Rate}
	short := 0
	for _, r := range e.Rounds {
		all.Result.Append(r.Result)
		if FellShort(r) {
			short++
		}
	}
	missed := 2*short >= len(e.Rounds)
	symptom := fmt.Sprintf("answered %.0f of the %.0f requests offered a second", Answered(all), all.Rate)
	switch {
	case !missed:
	case limitedByConnections(e):
		f.warn(result.RateMissed, symptom, "every connection was in use and no request queued in the server, so -c is the limit", "raise -c")
	case f.Has(result.ErrorOnset) || float64(all.Result.ConnectionError) > tailShare*float64(all.Result.Sent): // a lower rate may not help
		f.warn(result.RateMissed, symptom, "", "")
	default:
		f.warn(result.RateMissed, symptom, "", "lower --rate")
	}
	lag, busy := all.Result.Lag.At(90), Mean(e.Rounds, GeneratorBusy)
	switch late := lag > mostLag; {
	case late && busy+databaseShare(e) <= idle:
		f.warn(result.Noisy, fmt.Sprintf("the generator had time to spare, yet sent a tenth of the requests %s late or more", Span(lag)),
			result.MachineDisturbed, machineRemedy(e))
	case late || missed && busy >= saturated:
		f.warn(result.GeneratorBound, fmt.Sprintf("the generator was busy %.0f%% of the time and sent a tenth of the requests %s late or more", 100*busy, Span(lag)),
			"the load was not even", "lower --rate, or "+moreGenerator(e))
	}
}

// streamLimit is the server's, or 0 where no request waited for it.
func streamLimit(e Evidence) (limit int) {
	for _, r := range e.Rounds {
		limit = max(limit, r.Result.StreamLimit)
	}
	return limit
}

func (f *Findings) streamBound(e Evidence) {
	if limit := streamLimit(e); limit > 0 {
		f.warn(result.StreamLimit, fmt.Sprintf("allows only %d of the %d streams on a connection", limit, e.Params.Streams),
			"the other requests waited in the generator, and that is part of their latency", "lower --streams, and raise -c")
	}
}
