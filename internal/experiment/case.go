package experiment

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"routebench/internal/analysis/require"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/private"
	"routebench/internal/result"
	"routebench/internal/traffic"
	"routebench/internal/workload"
)

// Case is one work under one set of conditions.
type Case struct {
	Work
	Params result.Params
	Phases []Phase
	Policy Policy
	SLO    *require.Limit
	Limits []require.Limit
	Users  int           // 0 where requests have no sessions
	Think  time.Duration // the most in one flow

	Generator loadgen.Generator
	Timeout   time.Duration // including the scenario's delay
	Warmup    time.Duration // the longest; 0 leaves it to the kind of server
	Seed      uint64
	// AtRate is the requests a second for which servers are sized, or 0.
	AtRate float64
	// RanksByCPU ranks by the CPU time for a request at one rate for all.
	RanksByCPU bool
	// TimesStartUp says that each round's first start of a subject is timed.
	TimesStartUp bool
	// Twin is the same case with one route. Over TCP the HTTP stack hides the router, so each subject
	// plays this in the same rounds. What it spends on a request beyond its twin is the cost of routing.
	Twin *Case
	// Costed are the subjects whose routing cost is known from a table that holds this one.
	Costed []string

	timing timing
}

// Policy says how servers are treated.
type Policy struct {
	// AllRunning says that routebench starts none of the servers.
	AllRunning bool
	// Tolerant goes on after wrong responses, and keeps a server's figures whatever goes wrong.
	Tolerant bool
	// MaxErrors is the share of requests that may fail. Where it is nil, no response may be wrong, and few may be lost.
	MaxErrors *float64
	// OwnBudgets are the names of requests whose errors only their own limit judges.
	OwnBudgets []string
	Exempt     string // the ID of a server that is ok whatever its share
	// Careful names the sender, counts writes, repeats none, and warms up at no more than the case's rate.
	Careful bool
	// Private keeps what any server answers or prints out of saved files.
	Private bool
	// KeepsOnInterrupt is for a case that may run long. It shows its figures as it goes, and an interrupt keeps them.
	KeepsOnInterrupt bool
}

// mostLost is the share of requests that may time out or lose their connection, where there is no budget.
const mostLost = 0.01

// Budget is the share of requests that may fail.
func (p Policy) Budget() float64 { return *cmp.Or(p.MaxErrors, new(mostLost)) }

// Budgeted leaves out the requests that have budgets of their own.
func (p Policy) Budgeted(counts loadgen.Counts, byName loadgen.Tallies) loadgen.Counts {
	for name, tally := range byName {
		if slices.Contains(p.OwnBudgets, name) {
			counts.Add(tally.Scaled(-1))
		}
	}
	return counts
}

// OverBudget counts every kind of error against the budget. Without MaxErrors, one wrong response is too many.
// Requests that were never sent, or that routebench cut off, are no failures of the server's.
func (p Policy) OverBudget(counts loadgen.Counts) bool {
	return p.MaxErrors == nil && counts.Wrong() > 0 || float64(counts.Errors()-counts.Unanswered) > p.Budget()*float64(counts.Sent)
}

// OnTable is the case with another table.
func (c Case) OnTable(table workload.Case) Case {
	c.Work, c.Params.TableHash = tableWork(c.Scenario, table), table.Params.TableHash
	return c
}

// Describe gives the case as a result records it.
func (c Case) Describe() result.Case {
	described := result.Case{Description: c.Scenario.Description}
	if c.Table != nil {
		described = c.Table.Case
		described.Table = c.Table.Name
	}
	described.Name, described.Params, described.RankedBy = c.Scenario.Name, c.Params, result.RankingMetric("load", c.Params)
	if c.RanksByCPU {
		described.RankedBy = result.ServerCPUAtCommonRate
	}
	if c.Mix != nil {
		described.Notes = c.Mix.Notes
	}
	if c.Params.Rate > 0 && c.Params.RampTo == 0 {
		described.GatedBy = result.LatencyP50
	}
	described.Notes = slices.Clone(described.Notes)
	return described
}

// Direct gives requests as a host is sent them.
func (c Case) Direct(h host.Host, requests ...traffic.Request) []traffic.Request {
	if c.Policy.Careful {
		return traffic.WithUserAgent(h.Direct(requests))
	}
	return h.Direct(requests)
}

// NameOf leaves out a request's query and the values of a mix, and marks a path that is the user's.
func (c Case) NameOf(request *traffic.Request) string {
	if request.Weight > 0 {
		return request.Name
	}
	path, _, _ := strings.Cut(request.Target, "?")
	if c.Policy.Private {
		path = host.MarkPath(path)
	}
	return request.Verb() + " " + path
}

// Plan lacks the server's address and the generator's CPUs.
func (c Case) Plan(requests []traffic.Request) loadgen.Plan {
	return loadgen.Plan{
		Generator: c.Generator, Requests: requests, Connections: c.Params.Connections, Timeout: c.Timeout,
		Pipeline: c.Params.Pipeline, Streams: c.Params.Streams, NoKeepAlive: c.Params.NoKeepAlive, Timed: c.Own,
	}
}

// ArrivesAtRandom is true of the fixed rates that follow a closed loop too, since evenly spaced requests cost a server more.
func (c Case) ArrivesAtRandom() bool {
	return c.Params.Arrivals == Poisson || c.Params.Rate == 0 && c.SLO == nil
}

// CheckingGenerator is one that checks responses and can hold a rate.
func (c Case) CheckingGenerator() loadgen.Generator {
	if c.Generator == loadgen.Wrk {
		return ""
	}
	return c.Generator
}

// Preview prints the user's requests as the first URL would get them, with their secrets blanked.
func (e *Experiment) Preview() string {
	shown := *cmp.Or(e.Cases[0].Mix, &traffic.Mix{})
	if e.URLs != nil {
		shown.Requests, shown.Secrets = e.URLs[0].Direct(shown.Requests), append(e.URLs[0].Secrets(), shown.Secrets...)
	}
	if shown.Requests = traffic.WithUserAgent(shown.Requests); e.Cases[0].Mix == nil {
		shown.Requests[0].Name = private.Show(e.URLs[0].Public)
	}
	return shown.Preview()
}
