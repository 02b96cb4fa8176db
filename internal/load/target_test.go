package load

import (
	"errors"
	"os"
	"testing"
	"time"

	"routebench/internal/build"
	"routebench/internal/cache"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/stats"
	"routebench/internal/subject"
	"routebench/internal/testenv"
)

func buildBundled(b *testing.B, names ...string) []*build.Built {
	sources := os.DirFS(testenv.Root())
	catalog, err := subject.NewCatalog(sources)
	if err != nil {
		b.Fatal(err)
	}
	subjects, selectErr := catalog.Select(names)
	store, cacheErr := cache.Open()
	if err := errors.Join(selectErr, cacheErr); err != nil {
		b.Fatal(err)
	}
	return (&build.Builder{Sources: sources, Cache: store}).BuildAll(b.Context(), subjects)
}

// Throughput in slices is to be within 5% of that in a long run. The machine's speed swings
// by far more, so the two alternate many times. Each slice follows a freeze and a rival's turn.
func BenchmarkTargetSlicedThroughput(b *testing.B) {
	for _, name := range []string{"h2o", "chi", "fasthttp", "node", "netty"} {
		b.Run(name, func(b *testing.B) {
			sliced, unbroken := slicedAndUnbroken(b, buildBundled(b, name, "gin"))
			ratio := stats.PairedRatio(sliced, unbroken, stats.Alpha)
			b.ReportMetric(100*(ratio.Value-1), "%-sliced-over-unbroken")
			b.ReportMetric(100*(ratio.High-ratio.Value), "%-margin")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func slicedAndUnbroken(b *testing.B, built []*build.Built) (sliced, unbroken []float64) {
	const batches, slicesEach = 80, 8
	ctx := b.Context()
	cpus, err := DivideCPUs("", "", nil)
	if err != nil {
		b.Fatal(err)
	}
	defer loadgen.Confine(cpus.Generator)()
	runner := &Runner{Settings: Settings{Slice: DefaultSlice, Timeout: DefaultTimeout, CPUs: cpus}}
	c := oneCase(b, Choice{Connections: []int{100}})
	var hosts []host.Host
	for _, each := range built {
		hosts = append(hosts, host.NewLocal(each, c.Duty, c.Params, host.Placement{Workers: cpus.Workers, CPUs: cpus.Server}))
	}
	targets := newTargets(c, hosts)
	instances := runner.newCaseRun(c).launchFrozen(ctx, targets)
	defer eachAtOnce(instances, func(in *instance) { in.close(ctx) })
	for _, t := range targets {
		if !t.alive() {
			b.Fatalf("%s did not start: %s", t.row.ID, t.row.Reason)
		}
	}
	send := func(in *instance, schedule loadgen.Schedule, total *loadgen.Result) {
		got, ok := in.load(ctx, in.measured(), schedule)
		if !ok {
			b.Fatal(in.row.Reason)
		}
		total.Append(got)
	}
	server, rival := instances[0], instances[1]
	for _, in := range instances {
		in.thawed(true, func() { in.warm(ctx) })
	}
	for range batches {
		var short, long loadgen.Result
		takeSlices := func() {
			for range slicesEach / 2 {
				rival.thawed(true, func() { send(rival, rival.closed(rival.slice()), new(loadgen.Result)) })
				server.thawed(true, func() { send(server, server.closed(server.slice()), &short) })
			}
		}
		takeSlices()
		server.thawed(true, func() {
			send(server, loadgen.Schedule{Settle: settle, LeadIn: time.Second / 2, Window: time.Second}, &long)
		})
		takeSlices()
		sliced, unbroken = append(sliced, short.RequestsPerSecond), append(unbroken, long.RequestsPerSecond)
	}
	return sliced, unbroken
}
