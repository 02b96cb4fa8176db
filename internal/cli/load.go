package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"routebench/internal/analysis/require"
	"routebench/internal/experiment"
	"routebench/internal/fleet/kube"
	"routebench/internal/importer/requests"
	"routebench/internal/job"
	"routebench/internal/traffic"
	"routebench/internal/workload/scenario"
)

func (a *app) loadCommand() *cobra.Command {
	spec := job.LoadSpec{Options: experiment.Defaults()}
	o := &spec.Options
	command := &cobra.Command{
		Use:   "load",
		Short: "Measure throughput and latency over TCP",
		Args:  onlyURLs,
		RunE: func(command *cobra.Command, urls []string) error {
			spec.Common.Command, o.Given, o.URLs = a.recorded(command), given(command), append(o.URLs, urls...)
			return a.print(a.Load(command.Context(), spec))
		},
	}
	a.registerCommon(command, &spec.Common, &o.Subjects, &o.Seed)
	flags := command.Flags()
	registerTraffic(command, o)
	flags.DurationVarP(&o.Duration, "duration", "d", 0, "measured `TIME` for each subject and case, all rounds together (default 5s, or 8s for 2 to 4 subjects; 36s under --rate; 30s under --slo)")
	flags.IntVar(&o.Rounds, "rounds", 0, "`N` rounds, each with fresh processes (default 12; 6 with a JIT; 3 under --rate or --slo)")
	flags.DurationVar(&o.Slice, "slice", o.Slice, "shortest `TIME` for which a server is measured before the next takes its turn")
	flags.StringVar(&o.SLO, "slo", "", "search for the highest rate within a latency `LIMIT`, such as p99=10ms")
	a.registerGate(command, &o.Gate)
	flags.Func("require", "exit with 1 where one of these `LIMITS` is broken, such as 'p99<20ms,errors<0.1%,rate>=5000'", func(text string) error {
		limits, err := require.Parse(text)
		o.Limits = append(o.Limits, limits...)
		return err
	})
	registerTables(command, &o.Tables)
	flags.Float64Var(&o.AtRate, "at-rps", o.AtRate, "measure the cores and memory that each server needs for `N` requests a second; the default is for --routes")
	registerOwnRequest(flags, o)
	registerAccess(flags, o)
	flags.StringVar(&o.Requests, "requests", "", "send the requests in `FILE`: a .http file, OpenAPI, a Postman collection, curl commands, vegeta's targets, a HAR file or an access log")
	flags.StringVar(&o.Mix.Data, "data", "", "fill in the variables of a .http file from the columns of this CSV `FILE`")
	flags.IntVar(&o.Mix.Users, "users", 0, "`N` users, each with its own setups, cookies and row of --data (default 1)")
	flags.StringVar(&o.Mix.Env, "env", "", "fill in the variables of a .http file from the editor's environment of this `NAME` (default the only one)")
	flags.StringVar(&o.Mix.HARHost, "har-host", "", "send a HAR file's requests to this `HOST` (default the commonest)")
	flags.BoolVar(&o.AllowWrites, "allow-writes", false, "also send a log's or HAR file's requests that may change data; or load --url with a table that has no GET route")
	flags.BoolVar(&o.DryRun, "dry-run", false, "send nothing; print your requests with secrets hidden, or the manifests under --kubernetes")
	flags.Func("max-errors", "let this `PERCENT` of your requests fail (by default, no answer may be wrong)", func(text string) error {
		share, err := require.ParseShare(text)
		o.MaxErrors = &share
		return err
	})
	registerMachines(flags, &spec)
	return command
}

// registerTraffic adds the flags that say what is sent to a server and how, which history shares.
func registerTraffic(command *cobra.Command, o *experiment.Options) {
	flags := command.Flags()
	flags.StringSliceVar(&o.Scenarios, "scenario", nil, "`LIST` of "+strings.Join(scenario.Names(true), ", ")+", or all (default hello; api with a table)")
	flags.IntSliceVarP(&o.Connections, "connections", "c", nil, "`LIST` of numbers of connections (default 100; 400 in json; 100,1000 in delay)")
	flags.Var((*delayList)(&o.Delays), "delay", "`LIST` of waits in the delay scenario (default 0,10ms,1s)")
	flags.Func("rate", "send `N` requests a second in total, and rank by p99; N..M ramps from one to the other", func(text string) (err error) {
		o.Rate, o.RampTo, err = parseRate(text)
		return err
	})
	flags.StringVar(&o.Arrivals, "arrivals", o.Arrivals, "`HOW` requests are spaced at a fixed rate: poisson, as independent users send them, or even")
	registerProtocol(flags, &o.Protocol)
	flags.IntVar(&o.Streams, "streams", 1, "keep `N` requests in flight on each connection of HTTP/2")
	flags.IntVar(&o.Pipeline, "pipeline", 1, "send `N` requests at a time on each connection")
	flags.BoolVar(&o.NoKeepAlive, "no-keepalive", false, "open a connection for every request")
	flags.DurationVar(&o.Timeout, "timeout", o.Timeout, "longest `TIME` to wait for an answer, on top of the scenario's delay")
	flags.DurationVar(&o.Warmup, "warmup", 0, "longest `TIME` to warm up (default 1s; 30s with a JIT)")
	flags.StringVar((*string)(&o.Generator), "generator", "", "`NAME` of the generator: epoll, portable or wrk (default epoll where it works)")
	flags.StringVar(&o.ServerCPUs, "server-cpus", "", "`CPUS` for the server, such as 0-3 (default half)")
	flags.StringVar(&o.GeneratorCPUs, "generator-cpus", "", "`CPUS` for the generator (default the rest)")
	completeListFlag(command, "scenario", append([]string{"all"}, scenario.Names(true)...))
	_ = command.RegisterFlagCompletionFunc("generator", cobra.FixedCompletions([]string{"epoll", "portable", "wrk"}, cobra.ShellCompDirectiveNoFileComp))
}

func registerMachines(flags *pflag.FlagSet, spec *job.LoadSpec) {
	o, cluster := &spec.Options, &spec.Cluster
	cluster.Server.CPU, cluster.Generator.CPU = kube.OneCPU, kube.OneCPU
	flags.BoolVar(&o.Kubernetes, "kubernetes", false, "run the servers and the generators as Jobs, through kubectl")
	flags.IntVar(&o.Generators, "generators", 1, "`N` generator pods, which share the load")
	flags.StringVar(&cluster.Context, "context", "", "kubectl's context `NAME` (default the current one)")
	flags.StringVar(&cluster.Namespace, "namespace", "", "`NAME` of the Jobs' namespace (default the context's)")
	flags.StringVar(&cluster.Image, "image", kube.DefaultImage, "`IMAGE` of the pods; a server that is not in Go needs one with glibc, or with its toolchain")
	flags.Var(&cluster.Server.CPU, "server-cpu-request", "`N` CPUs for the server's pod, which has a worker for each")
	flags.Var(&cluster.Generator.CPU, "generator-cpu-request", "`N` CPUs for each generator's pod, which has a thread for each")
	flags.Func("server-node-selector", "`LABELS` of the server's node, such as pool=bench,zone=a", cluster.Server.Select)
	flags.Func("generator-node-selector", "`LABELS` of the generators' nodes", cluster.Generator.Select)
	flags.Func("toleration", "let the pods onto nodes with this `TAINT`, such as dedicated=bench:NoSchedule; repeat for more", func(text string) error {
		toleration, err := kube.ParseToleration(text)
		cluster.Tolerations = append(cluster.Tolerations, toleration)
		return err
	})
	flags.StringVar(&cluster.PatchFile, "patch-file", "", "change the Jobs with the strategic merge patch in `FILE`, as kubectl patch does")
	flags.StringVar(&o.ServerHost, "server-host", "", "run the servers on this `HOST`, through ssh")
	flags.StringSliceVar(&o.GeneratorHosts, "generator-hosts", nil, "run a generator on each of these `HOSTS`, through ssh")
	flags.StringVar(&spec.ServerAddress, "server-address", "", "`ADDRESS` of --server-host at which generators reach it (default the one that ssh reaches)")
}

func registerOwnRequest(flags *pflag.FlagSet, o *experiment.Options) {
	own := &o.Request
	flags.StringArrayVar(&o.URLs, "url", nil, "load the running server at `URL` or NAME=URL, in place of subjects; repeat to compare")
	flags.StringVarP(&own.Method, "method", "X", "", "`METHOD` for --url (default GET; POST with a body)")
	flags.StringArrayVarP(&own.Headers, "header", "H", nil, "send the `HEADER` 'Name: value' with your requests; repeat for more")
	flags.StringVar(&own.Body, "body", "", "send `TEXT`, or @FILE, as the body to --url")
	flags.Func("expect-status", "`STATUS` that your requests must get, such as 201, 2xx or 200,404 (default 200; 2xx with --requests)", func(text string) (err error) {
		own.Want.Statuses, err = traffic.ParseStatuses(text)
		return err
	})
	flags.StringVar(&own.WantBody, "expect-body", "", "`TEXT`, or @FILE, that --url must answer with (default any)")
	flags.Func("expect-contains", "`TEXT` that every answer must contain; repeat for more", func(text string) error {
		if own.Want.Contains = append(own.Want.Contains, traffic.Fixed(text)); text == "" {
			return errors.New("the text is empty, so every answer would pass; give some text")
		}
		return nil
	})
	flags.Func("expect-json", "JSON `POINTER` that every answer must have, perhaps with a value, as in '/state \"paid\"'; repeat for more", func(text string) error {
		field, err := requests.ParseField(text)
		own.Want.Fields = append(own.Want.Fields, field)
		return err
	})
	flags.IntSliceVar(&o.Pids, "pid", nil, "measure the CPU time and memory of the process with this `ID`, which serves --url; one for each URL")
}

func registerAccess(flags *pflag.FlagSet, o *experiment.Options) {
	flags.StringVar(&o.TLS.CACert, "cacert", "", "trust the authorities in this PEM `FILE`, in place of the system's")
	flags.StringVar(&o.TLS.Cert, "cert", "", "present the client certificate in this PEM `FILE`")
	flags.StringVar(&o.TLS.Key, "key", "", "PEM `FILE` with the private key of --cert (default the file of --cert)")
	flags.BoolVar(&o.TLS.Insecure, "insecure", false, "accept any certificate from an https --url")
	flags.StringArrayVar(&o.Sockets, "unix-socket", nil, "connect to the Unix socket at `PATH`, in place of the host of --url; one for each URL")
}
