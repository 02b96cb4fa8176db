package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"routebench/internal/load/host"
	"routebench/internal/loadgen"
)

var (
	// singleRequestFlags shape the request that a URL gets without a scenario or a mix.
	singleRequestFlags = []string{"method", "body", "expect-body"}
	checkFlags         = []string{"expect-status", "expect-contains", "expect-json"}
	scenarioFlags      = []string{"scenario", "delay", "suite", "routes", "traffic", "routes-format", "base-path", "count-column"}
	serverPodFlags     = []string{"server-node-selector", "server-cpu-request"}
	// ClusterFlags need --kubernetes.
	ClusterFlags = append([]string{"generators", "context", "namespace", "image", "toleration", "patch-file", "generator-node-selector", "generator-cpu-request"}, serverPodFlags...)
)

const mostGenerators, mostUsers = 1000, 1_000_000

// rule refuses a flag that was given, where it applies.
type rule struct {
	applies       bool
	flag, message string
}

// refuse finds the first fault that shows in the options alone.
func (o *Options) refuse() error {
	for _, r := range slices.Concat(o.machineRules(), o.targetRules(), o.accessRules(), o.loadRules()) {
		if r.applies && r.flag != "" {
			return fmt.Errorf(r.message, r.flag)
		}
	}
	for _, delay := range o.Delays {
		if delay < 0 || delay > time.Minute || delay%time.Millisecond != 0 { // which DELAY_MS cannot hold
			return fmt.Errorf("--delay must be whole milliseconds from 0 to a minute, not %v", delay)
		}
	}
	rounds := cmp.Or(o.Rounds, defaultRounds)
	if least := LeastWindow * time.Duration(rounds); o.Duration != 0 && o.Duration < least {
		return fmt.Errorf("-d must be at least %v for %d rounds; raise it, or lower --rounds", least, rounds)
	}
	return CheckAtRate(o.AtRate)
}

// CheckAtRate refuses an --at-rps for which no advice can be sized.
func CheckAtRate(rate float64) error {
	if !(rate > 0 && rate <= 1e12) {
		return errors.New("--at-rps must be a number above 0, such as 5000")
	}
	return nil
}

func (o *Options) machineRules() []rule {
	first, hasURL := o.first, o.URLs != nil
	return []rule{
		{o.Generators < 1 || o.Generators > mostGenerators, "generators", "--%s must be from 1 to " + strconv.Itoa(mostGenerators)},
		{o.ServerHost == "", first("server-host"), "--%s needs the name of a host, and is empty"},
		{len(o.GeneratorHosts) == 0, first("generator-hosts"), "--%s needs the names of hosts, and is empty"},
		{o.Given["patch-file"] == "", first("patch-file"), "--%s needs the name of a file, and is empty"},
		{!o.Kubernetes, first(ClusterFlags...), "--%s needs --kubernetes"},
		{o.Kubernetes, first("server-host", "generator-hosts"), "give either --kubernetes or hosts, not both; leave out --%s"},
		{o.Kubernetes, first("server-cpus", "generator-cpus"), "the cluster chooses the CPUs, so leave out --%s; --server-cpu-request and --generator-cpu-request say how many"},
		{hasURL && !o.given("subjects"), first(append(serverPodFlags, "server-host", "server-cpus")...), "routebench does not start the server at --url, so leave out --%s"},
		{o.ServerHost == "", first("server-address"), "--%s needs --server-host"},
		{!hasURL && o.ServerHost == "", first("generator-hosts"), "--%s needs --server-host for the subjects, or --url"},
		{o.remote() && !hasURL && o.NamesDB(), "scenario", "routebench runs a database only on this machine, so --%s db cannot go with other machines yet"},
		{o.remote() && o.Generator == loadgen.Wrk, "generator", "wrk runs only on this machine; leave out --%s"},
	}
}

func (o *Options) targetRules() []rule {
	first, hasURL, hasMix := o.first, o.URLs != nil, o.given("requests")
	preview := first("dry-run")
	if o.Kubernetes { // where it prints the manifests
		preview = ""
	}
	return []rule{
		{!hasMix, first("data", "env", "har-host", "users"), "--%s needs --requests"},
		{hasMix, first(slices.Concat(singleRequestFlags, scenarioFlags)...), "--requests says what is sent, so leave out --%s"},
		{!hasURL, first(append(singleRequestFlags, "insecure")...), "--%s needs --url"},
		{!hasURL && !hasMix, first(append(checkFlags, "header", "allow-writes", "max-errors", preview)...), "--%s needs --url or --requests"},
		{first(scenarioFlags...) != "", first(slices.Concat(singleRequestFlags, checkFlags, []string{preview})...), "a scenario has its own requests and answers, so leave out --%s"},
		{first("requests", "scenario", "suite", "routes") == "", first("allow-writes"), "--%s is for a log, a HAR file or a table; your own request is sent without it"},
		{hasURL && (!hasMix || o.Pids == nil), first("subjects"), "subjects are compared with a --url by CPU time, which needs --requests and --pid; add those, or leave out --%s"},
		{hasURL && o.given("subjects"), first("baseline", "slo"), "subjects and a --url are compared only by CPU time, so leave out --%s"},
		{len(o.Pids) != len(o.URLs), first("pid"), "--%s names the process of a --url, so give one for each, in the same order"},
		{o.remote(), first("pid"), "--%s reads a process on this machine, so it cannot go with generators on others"},
		{!hasURL && first("subjects", preview) == "", first("requests"), "--%s needs --url, or -s with the folder of a service that routebench is to start"},
		{o.Requests == "", first("requests"), "--%s needs the name of a file, and is empty"},
		{o.Mix.Users < 1 || o.Mix.Users > mostUsers, first("users"), "--%s must be from 1 to " + strconv.Itoa(mostUsers)},
		{o.Mix.Users < o.generators(), first("users"), "the generators divide the users among them, so --%s must be at least their number"},
		{o.Pipeline > 1, first("users"), "a user waits for each response, so leave out --pipeline or --%s"},
		{o.Mix.Data == "", first("data"), "--%s needs the name of a file, and is empty"},
		{hasURL && o.Pids == nil, first("at-rps"), "--%s works from the server's CPU time, so with --url it needs --pid; --rate sets the load"},
	}
}

func (o *Options) loadRules() []rule {
	first, wrk := o.first, o.Generator == loadgen.Wrk
	return []rule{
		{o.RampTo > 0, first("at-rps"), "a ramp has no single rate to scale from; give --rate one rate, or leave out --%s"},
		{o.RampTo > 0, first("fail-over"), "a ramp has no single figure to gate; give --rate one rate, or leave out --%s"},
		{!(o.Rate > 0), first("rate"), "--%s must be above zero; leave it out to send as fast as the server answers"},
		{o.given("fail-over"), first("slo"), "--fail-over gates throughput, or latency under --rate, so leave out --%s"},
		{o.given("slo"), first("rate"), "--slo searches for the rate, so leave out --%s"},
		{o.Rounds < 1 || o.Rounds > 10000, first("rounds"), "--%s must be from 1 to 10000"},
		{o.Rounds == 1 && (o.Rate == 0 && o.SLO == "" || o.Gate.Baseline != ""), "rounds", "--%s must be at least 2 where servers take turns; fewer give no interval"},
		{o.Arrivals != Poisson && o.Arrivals != Even, first("arrivals"), "--%s must be poisson or even"},
		{first("rate", "slo") == "", first("arrivals"), "--%s spaces the requests of --rate or --slo, so give one of those"},
		{o.Duration == 0 && o.given("duration"), "d", "-%s must be above zero"},
		{o.Timeout <= 0 || o.Warmup < 0, "timeout", "--%s and --warmup must be above zero"},
		{o.Slice < time.Millisecond, "slice", "--%s must be at least 1ms"},
		{first("rate", "slo") != "", first("slice"), "under --rate and --slo a server is measured without interruption, so leave out --%s"},
		{o.Pipeline < 1, "pipeline", "--%s must be at least 1"},
		{o.Streams < 1, "streams", "--%s must be at least 1"},
		{!o.Protocol.HTTP2(), first("streams"), "only HTTP/2 has streams; add --http2, or use --pipeline in place of --%s"},
		{wrk, first("slo"), "wrk cannot hold a fixed rate, which --%s needs; use the built-in generator"},
		{wrk && o.Protocol.TLS() && o.URLs == nil, "generator", "wrk would choose a cipher of its own for each subject; leave out --%s"},
	}
}

// refuseCase finds what shows only once the requests and the phases are known.
func (o *Options) refuseCase(c *Case, urls []*host.URL) error {
	requests := c.Requests
	if len(urls) > 0 {
		requests = urls[0].Direct(requests)
	}
	plan, main := c.Plan(requests), c.Main()
	plan.HTTP2 = c.Params.HTTP2
	schedule := loadgen.Schedule{Rate: main.Rate, RampTo: main.RampTo, Window: LeastWindow}
	if err := cmp.Or(plan.Validate(), schedule.Validate(c.Generator)); err != nil {
		return err
	}
	switch generators := o.generators(); {
	case c.Params.Connections < generators:
		return fmt.Errorf("%d generators divide the connections, so -c must be at least that, and it is %d", generators, c.Params.Connections)
	case o.Rate > 0 && max(o.Rate, o.RampTo)*c.Total().Seconds() < LeastRounds:
		return fmt.Errorf("--rate %g sends fewer than %d requests in %v; raise it, or -d", o.Rate, LeastRounds, c.Total())
	case c.Generator == loadgen.Wrk:
		return loadgen.FindWrk()
	}
	return nil
}

func (o *Options) refuseURL(url *host.URL) error {
	switch {
	case o.Protocol.TLS() && !url.Secure():
		return fmt.Errorf("--tls cannot go with %s; write https:// in its place", url.Public)
	case o.Requests != "" && url.HasQuery():
		return fmt.Errorf("the requests have queries of their own, so remove the query from %s", url.Public)
	case o.remote() && url.IsLoopback():
		return fmt.Errorf("to each generator, %s means its own machine; write the address by which they reach the server", url.Public)
	}
	return nil
}
