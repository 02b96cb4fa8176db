package sim

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"routebench/internal/analysis/require"
	"routebench/internal/experiment"
	"routebench/internal/report/view"
	"routebench/internal/result"
)

// verdict is what one scenario came to, and what to print where that is not wanted.
type verdict struct{ kind, outcome, about string }

type verdicts []verdict

func playAll[T any](tb testing.TB, first, count uint64, workers int, play func(testing.TB, uint64) T) []T {
	all := make([]T, count)
	var working sync.WaitGroup
	for worker := range uint64(workers) {
		working.Go(func() {
			for i := worker; i < count; i += uint64(workers) {
				all[i] = play(tb, first+i)
			}
		})
	}
	working.Wait()
	return all
}

func (all verdicts) with(outcomes ...string) verdicts {
	return slices.DeleteFunc(slices.Clone(all), func(v verdict) bool { return !slices.Contains(outcomes, v.outcome) })
}

func (all verdicts) String() string {
	var lines []string
	for _, v := range all {
		lines = append(lines, v.kind+": "+v.outcome+": "+v.about)
	}
	return strings.Join(lines, "\n")
}

func documentOf(tb testing.TB, s Scenario, test Test) (document *result.Document) {
	s.Run(tb, func(t *testing.T, w *World) { document = w.Load(t, test).Document })
	return document
}

// underLoad is a healthy server with default flags: in a closed loop, or at 10% to 70% of its capacity. It
// runs already or is started for each round. One that runs already has exactly the speed of its model.
func underLoad(seed uint64) (Scenario, Test, Offer, *rand.Rand) {
	s, random := Draw(seed), newRandom(seed, faultStream+200)
	var flow Flow
	if seed >= firstFlowSeed {
		s, flow = withFlow(s, random)
	}
	test := Test{Mix: s.Mix, Flow: flow, Fresh: random.IntN(2) == 0, Checks: true, Options: experiment.Defaults()}
	if !test.Fresh {
		s.Server.Spread = 0
	}
	test.Options.Connections = []int{64}
	if random.IntN(3) > 0 {
		test.Options.Rate = math.Ceil(between(random, 0.1, 0.7) * s.Server.Saturation(Offer{Mix: s.Mix}))
	}
	return s, test, Offer{Rate: test.Options.Rate, Mix: s.Mix, Flow: flow, Connections: 64, Machine: s.Machine, Samples: 20_000}, random
}

// From this seed on, the first requests of a mix are the steps of a flow.
const firstFlowSeed = 1 << 40

func inFlows(play func(testing.TB, uint64) verdict) func(testing.TB, uint64) verdict {
	return func(tb testing.TB, seed uint64) verdict { return play(tb, firstFlowSeed+seed) }
}

func withFlow(s Scenario, random *rand.Rand) (Scenario, Flow) {
	if len(s.Mix) == 1 {
		second := s.Server.Routes[0]
		second.Path = "/second"
		s.Server.Routes, s.Mix = append(s.Server.Routes, second), append(s.Mix, 0)
	}
	flow := Flow{2 + random.IntN(len(s.Mix)-1), oneOf(random, 0, 0, 20*ms, 500*ms)}
	for i := range flow.Steps {
		s.Mix[i] = s.Mix[0]
	}
	return s, flow
}

func gated(tb testing.TB, kind string, s Scenario, test Test, changed Server) verdict {
	test.Servers = []Server{s.Server, changed}
	document := documentOf(tb, s, test)
	about := fmt.Sprintf("rate %g, threshold %g, fresh %t, flow %v, %v", test.Options.Rate, test.Options.Gate.Threshold, test.Fresh, test.Flow, s)
	if document.Results[1].Change != nil {
		about = view.ChangeReason(document.Results[1]) + "; " + about
	}
	return verdict{kind, string(document.Gate.Outcome), about}
}

func drawGate(random *rand.Rand) experiment.Gate {
	return experiment.Gate{Baseline: "a", Threshold: oneOf(random, 0.05, 0.1, 0.2)}
}

func identicalBuilds(tb testing.TB, seed uint64) verdict {
	s, test, _, random := underLoad(seed)
	test.Options.Gate = drawGate(random)
	if random.IntN(4) == 0 {
		s = withRareRequest(s)
		test.Mix = s.Mix
	}
	return gated(tb, fmt.Sprintf("threshold %g, closed %t", test.Options.Gate.Threshold, test.Options.Rate == 0), s, test, s.Server)
}

// rareRequest would come less than once in a round by itself.
func rareRequest(tb testing.TB, seed uint64) verdict {
	s, test, offer, _ := underLoad(seed)
	s = withRareRequest(s)
	s.Mix[len(s.Mix)-1] /= 20
	test.Mix, test.Options.Gate = s.Mix, experiment.Gate{Baseline: "a", Threshold: 0.2}
	test.Options.Rate = math.Ceil(min(s.Server.Saturation(offer)/3, 200))
	return gated(tb, "identical", s, test, s.Server)
}

// least finds the smallest factor from 1 to most, to about 1% of its logarithm's range, at which a change is bad enough.
func least(most float64, enough func(factor float64) bool) float64 {
	low, high := 1.0, most
	for range 7 {
		if middle := math.Sqrt(low * high); enough(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

func everyRoute(server Server, change func(*Route)) Server {
	for i := range server.Routes {
		server = server.WithRoute(i, change)
	}
	return server
}

// withRareRequest adds a last route, which gets 0.5% of the requests.
func withRareRequest(s Scenario) Scenario {
	var total float64
	for _, weight := range s.Mix {
		total += weight
	}
	rare := s.Server.Routes[0]
	rare.Path = "/rare"
	s.Server.Routes, s.Mix = append(s.Server.Routes, rare), append(s.Mix, total/199)
	return s
}

var regressions = []string{"slower", "more misses", "a slow request", "a slow rare request", "more errors", "empty bodies", "a flaky baseline"}

// worseBuild is only just as bad as a gate must not pass, by the oracle.
func worseBuild(tb testing.TB, seed uint64) verdict {
	s, test, offer, random := underLoad(seed)
	test.Options.Gate = drawGate(random)
	kind, route := regressions[seed%uint64(len(regressions))], random.IntN(len(s.Mix))
	worse := func(factor float64) Server { return s.Server.Slower(factor) }
	figure, rise, most := func(truth Truth) time.Duration { return truth.Mean() }, 1+2*test.Options.Gate.Threshold, 4.0
	switch kind {
	case "more errors":
		before := oneOf(random, 0, 0, 0.005, 0.02)
		if before > 0 || random.IntN(2) == 0 {
			test.Options.MaxErrors = new(0.05)
		}
		s.Server = everyRoute(s.Server, func(r *Route) { r.ErrorShare = before })
		return gated(tb, kind, s, test, everyRoute(s.Server, func(r *Route) { r.ErrorShare += 0.01 }))
	case "empty bodies":
		test.Checks, s.Server = false, everyRoute(s.Server, func(r *Route) { r.Size += 100 })
		return gated(tb, kind, s, test, everyRoute(s.Server.Slower(0.5), func(r *Route) { r.Size = 0 }))
	case "more misses":
		worse = func(factor float64) Server {
			return everyRoute(s.Server, func(r *Route) {
				r.Time.MissShare, r.Time.MissMean = r.Time.MissShare+(factor-1)/5, cmp.Or(r.Time.MissMean, 10*r.Time.Mean)
			})
		}
	case "a slow rare request":
		s, route = withRareRequest(s), len(s.Mix)
		test.Mix, offer.Mix = s.Mix, s.Mix
		fallthrough
	case "a slow request":
		worse = func(factor float64) Server { return s.Server.Slower(factor, route) }
		figure, rise, most = func(truth Truth) time.Duration { return truth.ByRoute[route].Mean() }, 3, 1000
	}
	badEnough := scale(figure(s.Server.Truth(offer)), rise)
	changed := worse(least(most, func(factor float64) bool { return figure(worse(factor).Truth(offer)) >= badEnough }))
	if kind == "a flaky baseline" {
		s.Server = everyRoute(s.Server, func(r *Route) { r.ErrorShare = between(random, 0.0002, 0.01) })
	}
	return gated(tb, kind, s, test, changed)
}

func limited(tb testing.TB, kind string, s Scenario, test Test, limit string) verdict {
	var err error
	if kind == "step" {
		test.Require = map[int]string{1: limit}
	} else if test.Options.Limits, err = require.Parse(limit); err != nil {
		tb.Error(err)
	}
	test.Servers = []Server{s.Server}
	document := documentOf(tb, s, test)
	return verdict{kind, string(require.Conclude(document)), fmt.Sprintf("%s, rate %g, fresh %t, flow %v, %v", limit, test.Options.Rate, test.Fresh, test.Flow, s)}
}

var limitedFigures = []string{"p50", "p90", "p99", "errors", "errors", "rate", "unsent", "hung"}

// limitAt is a limit that the truth exceeds by a factor.
func limitAt(factor float64) func(testing.TB, uint64) verdict {
	return func(tb testing.TB, seed uint64) verdict {
		s, test, offer, random := underLoad(seed)
		kind := limitedFigures[seed%uint64(len(limitedFigures))]
		offer.Samples = 0
		if factor > 1 && random.IntN(2) == 0 { // a short run, which could not show that a limit is kept
			test.Options.Rate = math.Ceil(min(s.Server.Saturation(offer)/2, 100))
			test.Options.Duration, offer.Rate = 6*time.Second, test.Options.Rate
		}
		switch kind {
		case "errors":
			share := between(random, 0.001, 0.05)
			s.Server = s.Server.With(Fault{Kind: oneOf(random, Fail, Drop), Share: share})
			return limited(tb, kind, s, test, fmt.Sprintf("errors<%f%%", 100*share/factor))
		case "unsent": // for long enough that the backlog outlasts the timeout
			test.Options.Rate, test.Options.Duration = math.Ceil(s.Server.Saturation(offer)*factor*1.1), 12*time.Second
			return limited(tb, kind, s, test, "errors<1%")
		case "hung":
			s.Server, test.Options.MaxErrors = s.Server.With(Fault{Kind: Hang, Share: 0.01 * factor * factor * factor}), new(0.1)
			return limited(tb, kind, s, test, "p99<3s")
		case "rate":
			test.Options.Rate, offer.Rate = 0, 0
			return limited(tb, kind, s, test, fmt.Sprintf("rate>=%f", s.Server.Truth(offer).Throughput*factor))
		}
		if test.Flow.Steps > 0 && random.IntN(2) == 0 {
			percent := oneOf(random, 50.0, 90, 99)
			return limited(tb, "step", s, test, fmt.Sprint("p", percent, "<", scale(s.Server.Truth(offer).ByRoute[1].Percentile(percent), 1/factor)))
		}
		percent := map[string]float64{"p50": 50, "p90": 90, "p99": 99}[kind]
		return limited(tb, kind, s, test, fmt.Sprint("p", percent, "<", scale(s.Server.Truth(offer).Percentile(percent), 1/factor)))
	}
}

// deadOrHung has a limit that is over the timeout, and a server that stops for good while it is measured.
func deadOrHung(tb testing.TB, seed uint64) verdict {
	s, test, _, random := underLoad(seed)
	fault := Fault{Kind: oneOf(random, Die, Hang, Delay), For: 30 * time.Second, Share: oneOf(random, 1, 0.5)}
	if !test.Fresh { // the processes of a subject live for a round only
		fault.From = during(random, 100*ms, 4*time.Second)
	}
	s.Server = s.Server.With(fault)
	return limited(tb, string(fault.Kind), s, test, oneOf(random, "p99<3s", "p50<10s", "max<1m", "errors<1%", "rate>=1"))
}

func searchedCapacity(tb testing.TB, seed uint64) verdict {
	s, test, offer, random := underLoad(seed)
	s.Server = s.Server.Slower(max(s.Server.Saturation(offer)/800, 1)) // a faster one would only cost more
	percent := oneOf(random, 90.0, 99, 99)
	offer.Rate, offer.Samples = s.Server.Saturation(offer)/20, 50_000
	limit := scale(s.Server.Truth(offer).Percentile(percent), between(random, 1.5, 8)).Round(ms) + ms
	test.Options.Rate, test.Options.SLO, test.Servers = 0, fmt.Sprintf("p%g=%v", percent, limit), []Server{s.Server}
	test.Options.Timeout = max(test.Options.Timeout, 2*limit)
	row := documentOf(tb, s, test).Results[0]
	if !test.Fresh && len(row.Load.Curve) < 4 && row.Load.Curve[0].Offered > 100 {
		tb.Errorf("the curve lacks the climb: %+v, %v", row.Load.Curve, s)
	}
	share := row.Metrics[result.SustainedRate].Value / s.Server.Capacity(offer, percent, limit)
	v := verdict{fmt.Sprint("fresh ", test.Fresh), "within", fmt.Sprintf("%.0f%%, %s, %v", 100*share, test.Options.SLO, s)}
	switch {
	case share < 0.8:
		v.outcome = "low"
	case share > 1.05:
		v.outcome = "high"
	}
	return v
}

// target is the share of scenarios that may, or must, have some outcome.
type target struct {
	name        string
	play        func(testing.TB, uint64) verdict
	quick       uint64 // how many scenarios the test plays
	most, least map[string]float64
}

type shares = map[string]float64

var targets = []target{
	{"WorseBuilds", worseBuild, 70, shares{"pass": 0.01}, nil},
	{"IdenticalBuilds", identicalBuilds, 50, shares{"regression": 0.02}, shares{"pass": 0.85}},
	{"RareRequests", rareRequest, 20, shares{"regression": 0.02}, shares{"pass": 0.85}},
	{"BrokenLimits", limitAt(1.2), 120, shares{"met": 0.01}, nil},
	{"KeptLimits", limitAt(0.5), 32, shares{"broken": 0.02}, shares{"met": 0.85}}, // or never meeting one would do
	{"DeadOrHungServers", deadOrHung, 60, shares{"met": 0}, nil},
	{"Capacity", searchedCapacity, 30, nil, shares{"within": 0.9}},
	{"WorseBuildsInFlows", inFlows(worseBuild), 28, shares{"pass": 0.01}, nil},
	{"IdenticalBuildsInFlows", inFlows(identicalBuilds), 16, shares{"regression": 0.02}, shares{"pass": 0.85}},
	{"BrokenLimitsInFlows", inFlows(limitAt(1.2)), 40, shares{"met": 0.01}, nil},
	{"KeptLimitsInFlows", inFlows(limitAt(0.5)), 16, shares{"broken": 0.02}, shares{"met": 0.85}},
	{"DeadOrHungServersInFlows", inFlows(deadOrHung), 20, shares{"met": 0}, nil},
	{"CapacityInFlows", inFlows(searchedCapacity), 10, nil, shares{"within": 0.9}},
}

// A few scenarios give a share only roughly, so the test allows for two standard deviations.
func TestVerdictsOnRandomScenarios(t *testing.T) {
	for _, target := range targets {
		t.Run(target.name, func(t *testing.T) {
			t.Parallel()
			all, count := verdicts(playAll(t, 0, target.quick, 1, target.play)), float64(target.quick)
			slack := func(share float64) float64 { return 2 * math.Sqrt(count*share*(1-share)) }
			for outcome, share := range target.most {
				if got := all.with(outcome); float64(len(got)) > count*share+slack(share) {
					t.Errorf("%d of %d:\n%v", len(got), len(all), got)
				}
			}
			for outcome, share := range target.least {
				if got := all.with(outcome); float64(len(got)) < count*share-slack(share) {
					t.Errorf("only %d of %d are %q:\n%v", len(got), len(all), outcome, all)
				}
			}
		})
	}
}

func BenchmarkTargetSimulatedVerdicts(b *testing.B) {
	for _, target := range targets {
		b.Run(target.name, func(b *testing.B) {
			all := verdicts(playAll(b, firstUntunedSeed, targetScenarios, runtime.GOMAXPROCS(0), target.play))
			byKind := map[string]map[string]int{}
			for _, v := range all {
				if byKind[v.kind] == nil {
					byKind[v.kind] = map[string]int{}
				}
				byKind[v.kind][v.outcome]++
			}
			for _, outcomes := range byKind {
				for outcome := range outcomes {
					b.ReportMetric(percent(len(all.with(outcome)), len(all)), "%-"+outcome)
				}
			}
			b.Log(byKind)
			b.ReportMetric(0, "ns/op")
		})
	}
}
