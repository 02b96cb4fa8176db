package figures

import (
	"cmp"
	"fmt"
	"slices"

	"routebench/internal/experiment"
	"routebench/internal/load/diagnose"
	"routebench/internal/loadgen"
	"routebench/internal/machine"
	"routebench/internal/result"
	"routebench/internal/rounds"
	"routebench/internal/traffic"
)

// reading is one log on its way to a row.
type reading struct {
	c         *experiment.Case
	log       *Log
	resources machine.Resources
	account   *loadgen.Result
	// rounds give the throughput and the diagnosis. Where turns follow a continuous run, those are apart.
	rounds, turns []diagnose.Round
	searches      []search
}

func read(c *experiment.Case, log *Log, resources machine.Resources) *reading {
	r := &reading{c: c, log: log, resources: resources, account: log.Account()}
	switch c.Phases[0].Kind {
	case experiment.Search:
		if r.searches = searchesIn(c, log); r.searches != nil && typical(r.searches).best.Rate > 0 {
			r.rounds = []diagnose.Round{typical(r.searches).best}
		}
	case experiment.Continuous:
		r.rounds, r.turns = log.Rounds(Continuous), log.Rounds(Turns)
	default:
		r.rounds = log.Rounds(Turns)
	}
	return r
}

// measured are all rounds whose latencies count.
func (r *reading) measured() []diagnose.Round { return slices.Concat(r.rounds, r.turns) }

// pairedRounds are those in which the server took turns with the others.
func (r *reading) pairedRounds() []diagnose.Round {
	if r.c.Phases[0].Kind == experiment.Turns {
		return r.rounds
	}
	return r.turns
}

func (r *reading) evidence(rounds []diagnose.Round) diagnose.Evidence {
	return diagnose.Evidence{
		Rounds: rounds, Params: r.c.Params, Delay: r.c.Delay, Think: meanThink(r.log.Requests), Timeout: r.c.Timeout, SLO: r.c.SLO, Resources: r.resources,
		Borrowed: r.log.Borrowed, MaxErrors: *cmp.Or(r.c.Policy.MaxErrors, new(0.0)),
	}
}

// Stalled reports whether the server was serialized or starved in every round of a closed loop.
func Stalled(c *experiment.Case, log *Log, resources machine.Resources) bool {
	r := read(c, log, resources)
	return diagnose.StalledThroughout(r.evidence(r.rounds))
}

// Verified is the row of a server that got no load.
func Verified(c *experiment.Case, log *Log) result.Row {
	return (&reading{c: c, log: log, account: log.Account()}).standing()
}

// Row gives a target's figures so far, without a rank.
func Row(c *experiment.Case, log *Log, resources machine.Resources) result.Row {
	r := read(c, log, resources)
	row := r.standing()
	if row.Load == nil {
		return row
	}
	dropped := !log.Alive()
	if c.Mix != nil || c.Table != nil && !dropped {
		row.Load.ByRequest = byRequest(r)
		row.Load.Setups, row.Load.Flows = setupsOf(r), flowsOf(r)
	}
	if dropped && (!c.Policy.Tolerant || r.rounds == nil) {
		return row
	}
	judged, _ := r.judged()
	row.Metrics, row.Load.Measured = result.Metrics{}, new(result.Accounting(judged))
	row.Load.Bodies = bodiesOf(r, "")
	row.Load.Unverified = c.Generator == loadgen.Wrk
	if last := LastConnectionError(log); last != "" {
		row.Notes = append(row.Notes, "the last connection error was: "+traffic.Conceal(last, log.Secrets))
	}
	if len(r.rounds) > 0 {
		r.addThroughput(&row)
		addLatency(r, &row)
		addTimings(r, &row)
		row.Load.Limited = limitedFigures(r)
		row.Load.Timeline = r.timeline()
	}
	r.addStartUps(row.Metrics)
	switch c.Phases[0].Kind {
	case experiment.Search:
		addSustainedRate(r, &row)
	case experiment.Continuous:
		r.completeFixedRate(&row)
	default:
		r.completeClosedLoop(&row)
	}
	addCosts(r, &row)
	return row
}

// LastConnectionError is "" where there was none.
func LastConnectionError(log *Log) (last string) {
	for _, run := range Events[*Run](log) {
		if at := slices.IndexFunc(run.Result.Faults, func(f loadgen.Fault) bool { return f.Kind == loadgen.ConnectionError }); at >= 0 {
			last = run.Result.Faults[at].Got
		}
	}
	return last
}

func (r *reading) addThroughput(row *result.Row) {
	metrics, load := row.Metrics, row.Load
	for _, round := range r.measured() {
		row.Iterations += round.Result.Right
		load.WatchedSeconds += round.Result.Window.Seconds()
	}
	megabytes := func(r diagnose.Round) float64 { return r.Result.BytesPerSecond / 1e6 }
	metrics[result.RequestsPerSecond] = summarize(r.rounds, diagnose.Throughput)
	metrics[result.MegabytesPerSecond] = summarize(r.rounds, megabytes)
	if requests := diagnose.Mean(r.rounds, diagnose.Throughput); requests > 0 {
		load.ResponseBytes = diagnose.Mean(r.rounds, megabytes) * 1e6 / requests
	}
	load.GeneratorBusy = diagnose.Mean(r.rounds, diagnose.GeneratorBusy)
	load.Generators = generatorLoads(r.rounds)
	var peak int64
	for _, run := range Events[*Run](r.log) {
		peak = max(peak, run.Server.Memory)
	}
	if peak > 0 && r.log.Borrowed && !followsTheLoad(r) {
		row.Notes = append(row.Notes, "the process of its --pid worked little harder under load than before, so it has other work or is not its server; its CPU time and memory are left out")
	} else if peak > 0 {
		metrics[result.ServerRSS] = result.Exact(float64(peak))
		metrics[result.ServerCPUPerRequest] = summarize(r.rounds, cpuMicros)
		load.ServerBusy = min(1, diagnose.Mean(r.rounds, diagnose.Cores)/float64(r.resources.Workers))
	}
}

func generatorLoads(rounds []diagnose.Round) (loads []result.GeneratorLoad) {
	var all loadgen.Result
	for _, round := range rounds {
		all.Append(&loadgen.Result{Window: round.Result.Window, Active: round.Result.Active, ByGenerator: round.Result.ByGenerator})
	}
	for _, part := range all.ByGenerator {
		loads = append(loads, result.GeneratorLoad(part))
	}
	return loads
}

// timeline gives a round of turns one moment, if the requests are the user's own.
func (r *reading) timeline() (moments []result.Moment) {
	for _, round := range r.rounds {
		steps := round.WholeSteps()
		if round.Result.Steps == nil && r.c.Own {
			steps = []loadgen.Step{round.Result.AsStep()}
		}
		for i, step := range steps {
			at := func(percent float64) float64 { value, _ := r.milliseconds(step.Latency, percent); return value }
			moment := result.Moment{
				Round: round.Number, Second: float64(i) * steps[0].Length.Seconds(), Seconds: step.Length.Seconds(), Errors: step.Errors,
				RequestsPerSecond: step.Answers / step.Length.Seconds(), P50MS: at(50), P99MS: at(99), MaxMS: at(100),
			}
			if moment.Over = step.Latency.At(99) >= loadgen.Never; round.RampTo > 0 {
				moment.Offered = round.OfferedIn(i)
			}
			moments = append(moments, moment)
		}
	}
	return moments
}

func (r *reading) addStartUps(metrics result.Metrics) {
	samples := map[string][]result.Sample{}
	for _, start := range Events[StartUp](r.log) {
		for name, value := range map[string]float64{result.StartupMS: result.Milliseconds(start.Took), result.IdleRSS: float64(start.Resident)} {
			if value > 0 {
				samples[name] = append(samples[name], result.Sample{Round: start.Round, Value: value})
			}
		}
	}
	for name, taken := range samples {
		metrics[name] = rounds.Summarize(taken)
	}
}

func (r *reading) completeClosedLoop(row *result.Row) {
	if r.c.Delay > 0 && len(r.rounds) > 0 {
		ideal := float64(r.c.Params.AtOnce()) / r.c.Delay.Seconds()
		row.Metrics[result.ShareOfIdeal] = summarize(r.rounds, func(r diagnose.Round) float64 { return r.Result.RequestsPerSecond / ideal })
	}
	warn(row, diagnose.ClosedLoop(r.evidence(r.rounds)))
	addRoutingCost(r, row)
}

func (r *reading) completeFixedRate(row *result.Row) {
	if _, has := row.Metrics[result.LatencyP99]; !has {
		note := fmt.Sprintf("a p99 needs %.0f measured requests, and it had %d", experiment.LeastRequests(99), diagnose.Pooled(r.measured(), latency).Count())
		if needed := experiment.TimeForTail(99, r.c.Params.Rate); needed > r.c.Total() {
			note += fmt.Sprint("; give -d ", needed)
		}
		row.Notes = append(row.Notes, note)
	}
	warn(row, diagnose.FixedRate(r.evidence(r.rounds)))
}

func warn(row *result.Row, findings diagnose.Findings) {
	row.Warnings = append(row.Warnings, findings.Warnings...)
	row.Load.AtLeast, row.Load.Pauses = findings.AtLeast, findings.Pauses
}

func summarize(played []diagnose.Round, of func(diagnose.Round) float64) result.Metric {
	samples := make([]result.Sample, len(played))
	for i, round := range played {
		samples[i] = result.Sample{Round: round.Number, Value: of(round)}
	}
	return rounds.Summarize(samples)
}
