package loadgen

// Tally is what became of the requests with one name. Its counts cover all phases, and its
// latency the window.
type Tally struct {
	Right, WrongBody, TimedOut, ConnectionError int64 // one that was never answered has timed out
	WrongStatuses                               StatusCounts
	Latency                                     Sketch
}

// StatusCounts counts answers by their status, which is 0 for what is not HTTP.
type StatusCounts map[int]int64

// Add adds other to c.
func (c *StatusCounts) Add(other StatusCounts) {
	for status, count := range other {
		c.count(status, count)
	}
}

func (c *StatusCounts) count(status int, count int64) {
	if *c == nil {
		*c = StatusCounts{}
	}
	(*c)[status] += count
}

// Errors is how many requests got no right answer.
func (t *Tally) Errors() int64 {
	errors := t.WrongBody + t.TimedOut + t.ConnectionError
	for _, count := range t.WrongStatuses {
		errors += count
	}
	return errors
}

// Tallies are by the requests' names.
type Tallies map[string]*Tally

// Add adds other to t.
func (t *Tallies) Add(other Tallies) {
	for name, tally := range other {
		t.add(name, tally)
	}
}

// AddCounts leaves out the latencies.
func (t *Tallies) AddCounts(other Tallies) {
	for name, tally := range other {
		counts := *tally
		counts.Latency = nil
		t.add(name, &counts)
	}
}

func (t *Tallies) add(name string, other *Tally) {
	if *t == nil {
		*t = Tallies{}
	}
	sum := (*t)[name]
	if sum == nil {
		sum = &Tally{}
		(*t)[name] = sum
	}
	sum.Right, sum.WrongBody = sum.Right+other.Right, sum.WrongBody+other.WrongBody
	sum.TimedOut, sum.ConnectionError = sum.TimedOut+other.TimedOut, sum.ConnectionError+other.ConnectionError
	sum.WrongStatuses.Add(other.WrongStatuses)
	sum.Latency.Merge(other.Latency)
}

// tallyOf is a spare one for a request without a name.
func (s *shard) tallyOf(f *flight) *Tally { return &s.tallies[f.request.tally] }

// moveTallies puts them into the result, and keeps their memory for the next load.
func (s *shard) moveTallies() {
	for i := range s.requests {
		request := &s.requests[i]
		tally := &s.tallies[request.tally]
		if request.Name != "" && tally.Right+tally.Errors() > 0 {
			s.result.ByName.add(request.Name, tally)
		}
		*tally = Tally{Latency: tally.Latency[:0]}
	}
}
