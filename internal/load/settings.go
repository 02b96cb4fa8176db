package load

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"routebench/internal/load/host"
	"routebench/internal/loadgen"
)

// The defaults and limits of Settings.
const (
	DefaultDuration = 5 * time.Second
	// DefaultDurationForFew is for 2 to few subjects. Such a run has time to spare,
	// and often compares versions that differ little.
	DefaultDurationForFew = 8 * time.Second
	few                   = 4
	DefaultRounds         = 12
	// DefaultRoundsWithJIT is lower, since each round warms every JIT anew.
	DefaultRoundsWithJIT = 6
	LeastRounds          = 2
	DefaultSlice         = 60 * time.Millisecond
	DefaultTimeout       = 2 * time.Second
	leastWindow          = 10 * time.Millisecond
)

// Settings are a run's choices.
type Settings struct {
	Duration  time.Duration // for each subject and case, all rounds together; 0 leaves it to the case
	Rounds    int           // 0 leaves it to the case
	Slice     time.Duration // the shortest turn in a closed loop
	Timeout   time.Duration // on top of the scenario's delay
	Warmup    time.Duration // the longest; 0 leaves it to the kind of server
	Generator loadgen.Generator
	CPUs      CPUs
	Limits    Limits
	Seed      uint64
	Subjects  int  // how many routebench starts itself
	AnyJIT    bool // some subject compiles as it runs
	Compares  bool // there is a baseline
	// MaxErrors is the share of a foreign server's requests that may fail. Where it is nil, no answer may be wrong.
	MaxErrors  *float64
	Unbudgeted string // the ID of one that is ok whatever its share
}

// Timing is how long a case is measured, for each subject.
type Timing struct {
	Rounds int
	Window time.Duration // of one round
	Watch  time.Duration // that comes before the rounds
}

// Total is the measured time of all rounds.
func (t Timing) Total() time.Duration { return t.Watch + time.Duration(t.Rounds)*t.Window }

// Validate refuses a case that could not be run, before anything is started.
func (r *Runner) Validate(c Case, urls []*host.URL) error {
	if r.Rounds != 0 && r.Rounds < LeastRounds || r.Rounds > 10000 {
		return fmt.Errorf("--rounds must be from %d to 10000; fewer give no interval", LeastRounds)
	}
	rounds := cmp.Or(r.Rounds, DefaultRounds)
	least := leastWindow * time.Duration(rounds)
	switch {
	case r.Duration != 0 && r.Duration < least:
		return fmt.Errorf("-d must be at least %v for %d rounds; raise it, or lower --rounds", least, rounds)
	case r.Timeout <= 0 || r.Warmup < 0:
		return errors.New("--timeout and --warmup must be above zero")
	case r.Slice < time.Millisecond:
		return errors.New("--slice must be at least 1ms")
	case r.Generator == loadgen.Wrk && c.SLO != nil:
		return errors.New("wrk cannot hold a fixed rate, which --slo needs; use the built-in generator")
	case r.Generator == loadgen.Wrk && c.Params.TLS:
		return errors.New("wrk would choose a cipher of its own for each subject; leave out --generator")
	}
	requests := c.Requests
	if len(urls) > 0 {
		requests = urls[0].Direct(requests)
	}
	plan := r.plan(c, traffic{r.Generator, c.Params.Connections, &requests})
	plan.HTTP2 = c.Params.HTTP2
	schedule := loadgen.Schedule{Rate: c.Params.Rate, RampTo: c.Params.RampTo, Window: least}
	if err := cmp.Or(plan.Validate(), schedule.Validate(r.Generator), r.Limits.allow(c.Params.Connections)); err != nil {
		return err
	}
	if total := r.Timing(c).Total(); c.Params.Rate > 0 && max(c.Params.Rate, c.Params.RampTo)*total.Seconds() < LeastRounds {
		return fmt.Errorf("--rate %g sends fewer than %d requests in %v; raise it, or -d", c.Params.Rate, LeastRounds, total)
	}
	if r.Generator == loadgen.Wrk {
		return loadgen.FindWrk()
	}
	return nil
}

// plan lacks the server's address.
func (s Settings) plan(c Case, traffic traffic) loadgen.Plan {
	return loadgen.Plan{
		Generator: traffic.generator, CPUs: s.CPUs.Generator, Threads: s.CPUs.Threads,
		Requests: *traffic.requests, Connections: traffic.connections,
		Pipeline: c.Params.Pipeline, Streams: c.Params.Streams, NoKeepAlive: c.Params.NoKeepAlive, Timeout: s.Timeout + c.Delay,
	}
}

// measured is the traffic of a round.
func (in *instance) measured() traffic {
	return traffic{in.Generator, in.Case.Params.Connections, &in.requests}
}

// verifying is the same from a generator that checks answers and can hold a rate.
func (in *instance) verifying() traffic {
	traffic := in.measured()
	if traffic.generator == loadgen.Wrk {
		traffic.generator = ""
	}
	return traffic
}
