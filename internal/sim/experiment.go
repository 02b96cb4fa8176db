package sim

import (
	"context"
	"net"
	"testing"

	"routebench/internal/analysis/gate"
	"routebench/internal/analysis/require"
	"routebench/internal/experiment"
	"routebench/internal/importer/requests"
	"routebench/internal/load"
	"routebench/internal/load/diagnose"
	"routebench/internal/load/host"
	loadserver "routebench/internal/load/server"
	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/subject"
	"routebench/internal/traffic"
)

// Test is one command of 'routebench load' on models.
type Test struct {
	Options experiment.Options
	Mix     Mix
	Flow    Flow
	Require map[int]string // limits on the requests of single routes
	// Servers are named a, b and so on. All get the requests of the first.
	Servers []Server
	// Fresh gives each a new process in every round, as subjects get. Otherwise they run already, behind --url.
	Fresh bool
	// Checks is false where only the status of a response is checked.
	Checks bool
}

// Outcome is what a test came to.
type Outcome struct {
	*result.Document
	Processes [][]*Process // of each server
}

// site is a world as the engine sees it.
type site struct {
	loadserver.Here
	world *World
}

func (s site) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return s.world.Dial(ctx, network, address)
}

func (s site) Connect(ctx context.Context, plan loadgen.Plan) (loadgen.Pool, error) {
	return s.world.Connect(ctx, plan)
}

func (site) Monitor() func(...diagnose.Round) diagnose.Machine {
	return func(...diagnose.Round) diagnose.Machine { return diagnose.Machine{} }
}

// Load plays a test with the real experiment, engine, figures and verdicts.
func (w *World) Load(tb testing.TB, test Test) Outcome {
	var processes [][]*Process
	var addresses []string
	var hosts []*Host
	for i, model := range test.Servers {
		if test.Fresh {
			hosts = append(hosts, w.Host(result.Row{ID: nameOf(i), Subject: nameOf(i), Case: "requests", Status: result.OK}, model))
			continue
		}
		p := w.Serve(model)
		processes, addresses = append(processes, []*Process{p}), append(addresses, p.Address())
	}
	document := test.play(tb, site{loadserver.Here{Workers: test.Servers[0].Workers}, w}, addresses, hosts)
	for _, h := range hosts {
		processes = append(processes, h.Started())
	}
	return Outcome{document, processes}
}

// OnSockets plays a test on twins of its servers.
func (test Test) OnSockets(tb testing.TB, seed uint64) *result.Document {
	var addresses []string
	for _, model := range test.Servers {
		twin, err := Listen(model, seed)
		if err != nil {
			tb.Fatal(err)
		}
		defer twin.Close()
		addresses = append(addresses, twin.Address())
	}
	return test.play(tb, loadserver.Here{Workers: 1}, addresses, nil)
}

func nameOf(server int) string { return string(rune('a' + server)) }

func (test Test) play(tb testing.TB, at loadserver.Site, addresses []string, fresh []*Host) *result.Document {
	o := test.Options
	o.Requests, o.Given = "simulated.http", map[string]string{"requests": "", "subjects": ""}
	for i, address := range addresses {
		o.URLs = append(o.URLs, nameOf(i)+"=http://"+address)
		delete(o.Given, "subjects")
	}
	e, err := experiment.Compile(o, inputs{test: test})
	if err != nil {
		tb.Fatal(err)
	}
	c := e.Cases[0]
	var hosts []host.Host
	for _, url := range e.URLs {
		hosts = append(hosts, url.In(c.Scenario.Name, c.Params))
	}
	for _, h := range fresh {
		h.row.Params, hosts = c.Params, append(hosts, h)
	}
	judge := gate.Gate{
		Baseline: e.Gate.Baseline, Threshold: e.Gate.Threshold, Cases: 1, Rounds: c.Main().Rounds,
		Built: test.Fresh,
	}
	measured, rows := load.Measure(tb.Context(), c, hosts, at, nil, func(rows []result.Row, look int) int { return judge.Look(c.Describe(), rows, look) })
	require.Hold(rows, c.Limits, e.Gate.Baseline)
	document := &result.Document{Command: []string{"load"}, Cases: []result.Case{measured}, Results: rows}
	document.Settings.Baseline, document.Settings.MaxErrors = e.Gate.Baseline, c.Policy.MaxErrors
	if e.Gate.Threshold > 0 {
		document.Gate = &result.Gate{Threshold: e.Gate.Threshold, Outcome: gate.Conclude(document)}
	}
	return document
}

// inputs stands in for the files and folders that a command names.
type inputs struct {
	experiment.Inputs
	test Test
}

func (in inputs) Subjects([]string, ...subject.Capability) (subjects []*subject.Subject, _ error) {
	for i := range in.test.Servers {
		subjects = append(subjects, &subject.Subject{ID: nameOf(i)})
	}
	return subjects, nil
}

func (in inputs) Mix(string, requests.Options) (*traffic.Mix, error) {
	mix := &traffic.Mix{Requests: in.test.Servers[0].Requests(in.test.Mix)}
	for i := range mix.Requests {
		mix.Requests[i].Want.AnyBody = !in.test.Checks
		mix.Requests[i].Require = in.test.Require[i]
	}
	in.test.Flow.apply(mix.Requests)
	return mix, nil
}
