package experiment

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"routebench/internal/analysis/require"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/machine"
	"routebench/internal/result"
	"routebench/internal/subject"
	"routebench/internal/traffic"
	"routebench/internal/workload/scenario"
)

// Experiment is a load test, ready to be played.
type Experiment struct {
	// It has both kinds of target only where the processes of the URLs are known.
	Subjects []*subject.Subject
	URLs     []*host.URL

	Cases []Case
	Gate  Gate
	// Resources are this machine's. Other machines tell theirs once they have started.
	Resources machine.Resources
}

// Compile reads what the options name, and refuses what could not be measured. It sends nothing, and starts no server.
func Compile(o Options, inputs Inputs) (*Experiment, error) {
	if err := o.refuse(); err != nil {
		return nil, err
	}
	e := &Experiment{Gate: o.Gate, Resources: machine.Resources{Remote: o.remote()}}
	request, err := o.ownRequest()
	if err != nil {
		return nil, err
	}
	if e.URLs, err = o.urls(request); err != nil {
		return nil, err
	}
	works, err := o.works(inputs, request, e.URLs)
	if err != nil {
		return nil, err
	}
	if err := e.chooseTargets(&o, inputs, works); err != nil {
		return nil, err
	}
	if !e.Resources.Remote {
		o.Generator = cmp.Or(o.Generator, loadgen.Default())
		unplaced := e.URLs
		if e.Subjects != nil { // beside which a URL must be on the server's CPUs
			unplaced = nil
		}
		if e.Resources, err = divideCPUs(o.ServerCPUs, o.GeneratorCPUs, unplaced); err != nil {
			return nil, err
		}
		if err := onServerCPUs(o.Pids, e); err != nil {
			return nil, err
		}
	}
	if e.Cases, err = o.cases(e, works); err != nil {
		return nil, err
	}
	return e, e.Fits(e.Resources.Limits)
}

// WithoutLoad gives the cases in which servers are only verified or served. They have no phases.
func WithoutLoad(o Options, inputs Inputs) (cases []Case, err error) {
	if err := o.refuse(); err != nil {
		return nil, err
	}
	works, err := o.works(inputs, traffic.Request{}, nil)
	for _, work := range works {
		c := Case{Work: work}
		c.Params = o.params(&c, 0)
		cases = append(cases, c)
	}
	return cases, err
}

// Servers is how many targets there are.
func (e *Experiment) Servers() int { return len(e.Subjects) + len(e.URLs) }

// Fits refuses more connections than the machines can open.
func (e *Experiment) Fits(limits machine.Limits) error {
	for _, c := range e.Cases {
		if err := limits.Allow(c.Params.Connections); err != nil {
			return err
		}
	}
	return nil
}

// Total is the measured time of all targets in all cases.
func (e *Experiment) Total() (total time.Duration) {
	for _, c := range e.Cases {
		total += c.Total() * time.Duration(e.Servers())
	}
	return total
}

func (e *Experiment) chooseTargets(o *Options, inputs Inputs, works []Work) (err error) {
	if e.URLs != nil && !o.given("subjects") {
		return e.Gate.amongURLs(e.URLs)
	}
	needs := []subject.Capability{subject.Respond}
	switch {
	case !slices.ContainsFunc(works, func(w Work) bool { return !w.Scenario.AdapterOnly }):
		needs = append(needs, subject.RunInProcess)
	case !slices.ContainsFunc(works, func(w Work) bool { return !w.Scenario.AdapterOnly && w.Table == nil }):
		needs = append(needs, subject.TakeTable)
	}
	e.Subjects, err = e.Gate.Select(inputs, o.Subjects, needs...)
	for _, s := range e.Subjects {
		switch {
		case s.Database != nil && o.remote():
			return fmt.Errorf("%s asks for a [database], and routebench runs one only on this machine; load it here", s.ID)
		case slices.ContainsFunc(e.URLs, func(u *host.URL) bool { return u.ID == s.ID }):
			return fmt.Errorf("a --url and a subject are both named %s; give the URL another name", s.ID)
		}
	}
	return err
}

// cases makes one of each work for each number of connections.
func (o *Options) cases(e *Experiment, works []Work) (cases []Case, err error) {
	slo, err := o.slo()
	if err != nil {
		return nil, fmt.Errorf("--slo: %w", err)
	}
	for _, work := range works {
		for _, connections := range distinctOr(o.Connections, work.Scenario.Connections...) {
			c := Case{Work: work, SLO: slo, Generator: o.Generator, Timeout: o.Timeout + work.Delay, Warmup: o.Warmup, Seed: o.Seed}
			c.Limits, c.Users, c.Think = slices.Concat(o.Limits, limitsOf(work.Requests)), o.users(work.Requests), traffic.LongestThink(work.Requests)
			c.Params = o.params(&c, connections)
			c.Policy = o.policy(&c, e)
			c.AtRate = o.atRate()
			// A database would decide a ranking by throughput or latency, and so would a running service's other work.
			c.RanksByCPU = e.Subjects != nil && (c.Scenario == scenario.DB || e.URLs != nil) && slo == nil && o.RampTo == 0
			c.timing = timing{
				duration: o.Duration, rounds: o.Rounds, slice: o.Slice, compared: e.Gate.Baseline != "",
				anyJIT: slices.ContainsFunc(e.Subjects, func(s *subject.Subject) bool { return s.JIT }),
			}
			c = c.Among(e.Servers())
			if err := o.refuseCase(&c, e.URLs); err != nil {
				return nil, err
			}
			cases = append(cases, c)
		}
	}
	return cases, nil
}

// limitsOf gives those of single requests.
func limitsOf(requests []traffic.Request) (limits []require.Limit) {
	for _, request := range requests {
		if request.Require == "" {
			continue
		}
		own, _ := require.Parse(request.Require) // its reader has checked it
		for _, limit := range own {
			limit.Request = request.Name
			limits = append(limits, limit)
		}
	}
	return limits
}

// users gives each generator at least one, since two machines cannot share a session.
func (o *Options) users(requests []traffic.Request) int {
	if o.Mix.Users == 0 && traffic.NeedsSessions(requests) {
		return o.generators()
	}
	return o.Mix.Users
}

func (o *Options) generators() int { return max(o.Generators, len(o.GeneratorHosts)) }

// atRate is 0 where no sizing is wanted. A user's own routes get one unasked.
func (o *Options) atRate() float64 {
	switch {
	case o.given("at-rps"):
		return o.AtRate
	case o.Tables.Own() && o.URLs == nil && o.RampTo == 0:
		return cmp.Or(o.Rate, o.AtRate)
	}
	return 0
}

func (o *Options) slo() (*require.Limit, error) {
	if o.SLO == "" && !o.given("slo") {
		return nil, nil
	}
	limits, err := require.Parse(o.SLO)
	if err != nil || len(limits) > 1 || limits[0].Percent == 0 || limits[0].Percent == 100 || !limits[0].IsOfTheWhole() {
		return nil, fmt.Errorf("%q is not a latency limit; write a percentile below 100 and a time, as in p99=10ms", o.SLO)
	}
	return &limits[0], nil
}

func (o *Options) params(c *Case, connections int) (params result.Params) {
	switch {
	case c.Table != nil:
		params = c.Table.Params
	case c.Mix != nil:
		params.MixHash = c.Mix.Hash()
	case c.Scenario.Waits:
		params.DelayMS = new(result.Milliseconds(c.Delay))
	}
	params.Connections, params.Rate, params.RampTo, params.NoKeepAlive = connections, o.Rate, o.RampTo, o.NoKeepAlive
	// A URL says itself whether it has TLS, and is the same case with the flag as without.
	params.TLS, params.HTTP2 = o.Protocol.TLS() && o.URLs == nil, o.Protocol.HTTP2()
	if o.Pipeline > 1 {
		params.Pipeline = o.Pipeline
	}
	if c.Users > 1 {
		params.Users = c.Users
	}
	if o.Streams > 1 {
		params.Streams = o.Streams
	}
	if o.Arrivals == Poisson && (o.Rate > 0 || c.SLO != nil) {
		params.Arrivals = Poisson
	}
	if c.SLO != nil {
		params.SLO = fmt.Sprintf("p%g=%v", c.SLO.Percent, c.SLO.Latency())
	}
	return params
}

func (o *Options) policy(c *Case, e *Experiment) Policy {
	running := e.URLs != nil
	p := Policy{AllRunning: running && e.Subjects == nil, KeepsOnInterrupt: running || c.Own || o.Rate > 0}
	if running || c.Own {
		p.Tolerant, p.Careful, p.Private, p.MaxErrors = true, true, true, o.MaxErrors
		if o.MaxErrors == nil {
			p.MaxErrors, p.Exempt = require.ErrorBudget(o.Limits), e.Gate.Baseline
			for _, limit := range c.Limits {
				if limit.Figure == require.Errors && limit.Request != "" {
					p.OwnBudgets = append(p.OwnBudgets, limit.Request)
				}
			}
		}
	}
	return p
}

func distinctOr[T comparable](values []T, usual ...T) (unique []T) {
	if len(values) == 0 {
		return usual
	}
	for _, value := range values {
		if !slices.Contains(unique, value) {
			unique = append(unique, value)
		}
	}
	return unique
}
