package experiment

import (
	"cmp"
	"math"
	"slices"
	"time"

	"routebench/internal/loadgen"
)

// Limits on rounds.
const (
	LeastRounds = 2
	LeastWindow = 10 * time.Millisecond
	// LeastContinuous holds at least one pause of a server that has one every 10 s.
	LeastContinuous = 12 * time.Second
	// TailSamples is how many requests must lie beyond a percentile for it to be shown.
	TailSamples = 5
)

const (
	defaultDuration = 5 * time.Second
	// A run of 2 to few subjects has time to spare, and often compares versions that differ little.
	few, durationForFew = 4, 8 * time.Second
	// A JIT gets fewer rounds, since each warms it anew.
	defaultRounds, roundsWithJIT = 12, 6

	continuousRounds = 3
	defaultRamp      = time.Minute
	// longestByDefault bounds how far a low rate lengthens the default, to get a p99.
	longestByDefault = 2 * time.Minute

	searches          = 3
	leastConfirmation = 10 * time.Second

	leastPacedTurn  = 100 * time.Millisecond
	requestsInATurn = 20

	commonRounds, commonTurns = 4, 4
)

// Kind is a way to play a round.
type Kind int

// The kinds of phase.
const (
	// Turns are shorter than the swings in the machine's speed, so that those reach all servers alike.
	Turns Kind = iota
	// Continuous loads each server alone and without interruption, since a pause does not fit into a turn.
	Continuous
	// Search finds the highest rate within an SLO.
	Search
	// CommonRate is turns at one rate, at which CPU time can be compared. Unless the case
	// is ranked by that, only the servers that the generator limited take part.
	CommonRate
	// Sizing is turns in which each server gets the load that it would have when deployed for the case's AtRate.
	Sizing
)

// Phase is some rounds that are played in one way.
type Phase struct {
	Kind          Kind
	First, Rounds int  // the number of its first round, and how many are planned
	Main          bool // a gate may add rounds to it; a case has one such phase
	Generator     loadgen.Generator
	Rate, RampTo  float64       // 0 in a closed loop
	Window        time.Duration // for one server in one round
	Slice         time.Duration // the shortest turn; with 0, one turn takes the whole window
	// Frozen stops a server between its turns. That is left out where latency is ranked, since
	// timers would fall due meanwhile and delay the next turn's requests.
	Frozen bool
	// BySecond records how a long turn in a closed loop went over time.
	BySecond bool
	// Then is further turns in each round, on the same processes. Their rates follow from the closed loop.
	Then []Phase
}

// timing is what the phases follow from, beside the number of servers.
type timing struct {
	duration, slice  time.Duration
	rounds           int
	anyJIT, compared bool
}

// Among plans the case for so many servers.
func (c Case) Among(servers int) Case {
	closed := c.closedLoop(servers)
	half := max(closed.Window/2, LeastWindow)
	switch {
	case c.SLO != nil:
		rounds := cmp.Or(c.timing.rounds, searches)
		window := max(c.timing.duration/time.Duration(rounds), leastConfirmation)
		c.Phases = []Phase{{Kind: Search, Main: true, Rounds: rounds, Window: window, Generator: c.Generator}, c.commonRate(closed)}
	case (c.timing.compared || c.RanksByCPU && servers > 1) && c.Describe().GatedBy != "":
		c.Phases = c.continuousThenTurns()
	case c.Params.Rate > 0:
		c.Phases = []Phase{c.continuous(servers)}
	case c.RanksByCPU:
		closed.Window, closed.Then = half, []Phase{c.paced(CommonRate, closed.Window)}
		c.Phases = []Phase{closed}
	default:
		c.Phases = []Phase{closed, c.commonRate(closed)}
	}
	if first := &c.Phases[0]; first.Kind == Turns && c.AtRate > 0 {
		first.Then = append(first.Then, c.paced(Sizing, half))
	}
	c.TimesStartUp, c.Twin = c.Table != nil && !c.Policy.AllRunning, nil
	if c.TimesStartUp && c.Main().Kind == Turns {
		twin := c.OnTable(oneRoute(c.Table.Timed))
		twin.TimesStartUp, twin.Costed, twin.AtRate, c.Twin = false, nil, 0, &twin
	}
	return c
}

// Main is the phase that ranks and gates rest on.
func (c Case) Main() Phase {
	return c.Phases[slices.IndexFunc(c.Phases, func(p Phase) bool { return p.Main })]
}

// Total is the measured time of one server.
func (c Case) Total() (total time.Duration) {
	for _, p := range c.Phases {
		if p.Kind != CommonRate {
			total += p.Window * time.Duration(p.Rounds)
		}
		for _, next := range p.Then {
			total += next.Window * time.Duration(p.Rounds)
		}
	}
	return total
}

// AskedRounds is what --rounds gave, or 0.
func (c Case) AskedRounds() int { return c.timing.rounds }

func (t timing) roundsOfTurns() int {
	if t.anyJIT {
		return cmp.Or(t.rounds, roundsWithJIT)
	}
	return cmp.Or(t.rounds, defaultRounds)
}

// closedLoop has fewer rounds than were asked for where each must last longer.
func (c Case) closedLoop(servers int) Phase {
	p := Phase{Kind: Turns, Main: true, Rounds: c.timing.roundsOfTurns(), Generator: c.Generator, Slice: c.timing.slice, Frozen: true, BySecond: c.Own}
	total, least := cmp.Or(c.timing.duration, defaultDuration), max(c.Delay, c.Think)
	switch {
	case c.Policy.AllRunning && servers == 1: // which is spared the gaps, in which it would rest
		p.Slice = 0
	case !c.Policy.AllRunning && servers > 1 && servers <= few:
		total = cmp.Or(c.timing.duration, durationForFew)
	}
	if c.Generator == loadgen.Wrk { // which loses what is in flight when it stops
		p.Slice, least = 0, max(time.Second, 20*c.Delay)
	}
	if least > 0 {
		p.Rounds = max(min(p.Rounds, int(total/least)), LeastRounds)
	}
	p.Window = max(total/time.Duration(p.Rounds), least)
	return p
}

// commonRate takes a third as long as the closed loop.
func (c Case) commonRate(closed Phase) Phase {
	slice := max(closed.Window*time.Duration(closed.Rounds)/3/(commonRounds*commonTurns), time.Millisecond)
	return Phase{Kind: CommonRate, Rounds: commonRounds, Generator: c.CheckingGenerator(), Window: commonTurns * slice, Slice: slice, Frozen: true}
}

func (c Case) paced(kind Kind, window time.Duration) Phase {
	return Phase{Kind: kind, Generator: c.CheckingGenerator(), Window: window, Slice: leastPacedTurn, Frozen: true}
}

// continuous prefers few long rounds to many short ones. A ramp is one, and so is a long run of a lone server.
func (c Case) continuous(servers int) Phase {
	p := Phase{Kind: Continuous, Main: true, Rounds: cmp.Or(c.timing.rounds, continuousRounds), Generator: c.Generator, Rate: c.Params.Rate, RampTo: c.Params.RampTo}
	soak := servers == 1 && c.timing.duration > continuousRounds*LeastContinuous
	if p.RampTo > 0 || soak {
		p.Rounds = cmp.Or(c.timing.rounds, 1)
	}
	switch total := c.timing.duration; {
	case total > 0:
		p.Rounds = max(min(int(total/LeastContinuous), p.Rounds), 1)
		p.Window = total / time.Duration(p.Rounds)
	case p.RampTo > 0:
		p.Window = defaultRamp
	default:
		p.Window = max(LeastContinuous, c.timeForP99()/time.Duration(p.Rounds))
	}
	return p
}

// continuousThenTurns compares servers at a fixed rate, and gives each phase half of the time. The continuous run
// shows what only that can, such as a growing queue. Without the turns, medians would differ by the machine's speed.
func (c Case) continuousThenTurns() []Phase {
	rate, rounds := c.Params.Rate, c.timing.roundsOfTurns()
	half := cmp.Or(c.timing.duration, max(2*LeastContinuous, c.timeForP99())) / 2
	return []Phase{
		{Kind: Continuous, Rounds: 1, Generator: c.Generator, Rate: rate, Window: half},
		{Kind: Turns, Main: true, First: 1, Rounds: rounds, Generator: c.Generator, Rate: rate, Window: half / time.Duration(rounds), Slice: leastPacedTurn},
	}
}

// TimeForATurn is how long a rate takes to send the requests of the shortest turn.
func TimeForATurn(rate float64) time.Duration {
	return time.Duration(requestsInATurn / rate * float64(time.Second))
}

func (c Case) timeForP99() time.Duration {
	return min(TimeForTail(99, c.Params.Rate), longestByDefault)
}

// LeastRequests is how many it takes to show a percentile.
func LeastRequests(percent float64) float64 { return math.Round(TailSamples / (1 - percent/100)) }

// TimeForTail is how long a rate takes to give a percentile, in whole seconds and with some to spare.
func TimeForTail(percent, rate float64) time.Duration {
	return time.Duration(math.Ceil(1.05*LeastRequests(percent)/rate)) * time.Second
}
