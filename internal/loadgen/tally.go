package loadgen

import (
	"errors"

	"routebench/internal/traffic"
)

// Tally is what became of the requests with one name. Its counts cover all phases, and its
// latency the window. A result's own counts are the sum of its tallies.
type Tally struct {
	Counts
	WrongStatuses map[int]int64 // 0 is what was not HTTP
	BodyBytes     int64         // of the correct responses
	Latency       Histogram
	Timings       [timings]Histogram // of the correct responses in the window, but for the gaps, which are those of any
}

// Judged counts a response, given the check that it failed, if any.
func (t *Tally) Judged(status int, failed error) FaultKind {
	switch {
	case failed == nil:
		t.Right++
		return ""
	case errors.Is(failed, traffic.ErrStatus):
		t.WrongStatus++
		t.countStatus(status, 1)
		return WrongStatus
	}
	t.WrongBody++
	return WrongBody
}

func (t *Tally) countStatus(status int, count int64) {
	if t.WrongStatuses == nil {
		t.WrongStatuses = map[int]int64{}
	}
	t.WrongStatuses[status] += count
}

// AddCounts leaves out the latencies.
func (t *Tally) AddCounts(other *Tally) {
	t.Add(other.Counts)
	t.BodyBytes += other.BodyBytes
	for status, count := range other.WrongStatuses {
		t.countStatus(status, count)
	}
}

func (t *Tally) addTimes(other *Tally) {
	t.Latency.Merge(other.Latency)
	for i := range t.Timings {
		t.Timings[i].Merge(other.Timings[i])
	}
}

// Tallies are by the requests' names.
type Tallies map[string]*Tally

// Of returns the tally of a name, which it starts if need be.
func (t *Tallies) Of(name string) *Tally {
	if *t == nil {
		*t = Tallies{}
	}
	if (*t)[name] == nil {
		(*t)[name] = &Tally{}
	}
	return (*t)[name]
}

// Add adds all of a tally to that of a name.
func (t *Tallies) Add(name string, tally *Tally) {
	t.Of(name).AddCounts(tally)
	t.Of(name).addTimes(tally)
}

// Book adds the tally of one request's name to the result.
func (r *Result) Book(request *traffic.Request, tally *Tally) {
	if request.Setup {
		r.Setups.Add(request.Name, tally)
		return
	}
	r.ByName.Add(request.Name, tally)
	r.Add(tally.Counts)
}

// empty keeps its memory.
func (t *Tally) empty() {
	timings := t.Timings
	for i := range timings {
		timings[i] = timings[i][:0]
	}
	*t = Tally{Latency: t.Latency[:0], Timings: timings}
}

func (s *shard) tallyOf(f *flight) *Tally { return &s.tallies[f.request.tally] }

// moveTallies puts them into the result, and keeps their memory for the next load.
func (s *shard) moveTallies() {
	for i := range s.requests {
		request := &s.requests[i]
		if tally := &s.tallies[request.tally]; tally.Sent+tally.Unsent > 0 {
			s.result.Book(request.Request, tally)
			tally.empty()
		}
		if request.Flow != "" && request.next == nil {
			s.result.Flows.Add(request.Flow, &s.flowTallies[request.flowTally])
			s.flowTallies[request.flowTally].empty()
		}
	}
}
