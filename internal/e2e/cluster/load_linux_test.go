package cluster

import (
	"encoding/pem"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"routebench/internal/result"
	"routebench/internal/testenv"
	"routebench/internal/testenv/shop"
)

const brief = " -d 300ms --rounds 2 --warmup 50ms"

func nodesOf(document *result.Document) (nodes []string) {
	for _, machine := range document.Machines {
		nodes = append(nodes, machine.Node)
	}
	return nodes
}

func addsUp(t *testing.T, document *result.Document, generators int) {
	t.Helper()
	for _, row := range document.Results {
		var sum float64
		for _, generator := range row.Load.Generators {
			sum += generator.RequestsPerSecond
		}
		whole := row.Metrics[result.RequestsPerSecond]
		least, most := whole.Value, whole.Value
		for _, sample := range whole.Samples {
			least, most = min(least, sample.Value), max(most, sample.Value)
		}
		if len(row.Load.Generators) != generators || sum < 0.99*least || sum > 1.01*most {
			t.Errorf("%s: the generators carried %+v of %v", row.ID, row.Load.Generators, whole.Value)
		}
	}
}

// The account has the manual's Role and no more, and the namespace takes only restricted pods.
func TestSubjectsOnKubernetes(t *testing.T) {
	inCluster(t)
	manual, _ := os.ReadFile(filepath.Join(testenv.Root(), "docs", "machines.md"))
	role := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(manual)
	context := account(t, namespace(t, "least", string(role[1])), "routebench")
	command := loadCommand(t, "--kubernetes --generators 4 -s gin,fiber,chi --out out --context "+context+brief)
	document := measured(t, command)
	addsUp(t, document, 4)
	nodes := nodesOf(document)
	if len(nodes) != 5 || slices.Contains(nodes[1:], nodes[0]) || nodes[1] == nodes[4] {
		t.Errorf("the server and the generators ran on %v", nodes)
	}
	for _, row := range document.Results {
		switch {
		case row.Metrics[result.ServerCPUPerRequest].Value == 0:
			t.Errorf("%s has no CPU time: %v", row.ID, row.Metrics)
		case row.Metrics[result.ServerRSS].Value == 0:
			t.Errorf("%s has no memory: %v", row.ID, row.Metrics)
		case row.Warned(result.SharedNode):
			t.Errorf("%s is said to share a node: %v", row.ID, row.Warnings)
		case !row.Warned(result.Unpinned):
			t.Errorf("%s is not said to be unpinned: %v", row.ID, row.Warnings)
		}
	}
	report := testenv.Run(t, "report", filepath.Join(command.Dir, "out")).Stdout
	for _, want := range []string{"Server:   on " + nodes[0], "Load:     4 generators on", "busy"} {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in\n%s", want, report)
		}
	}
}

// account gives the name of a context whose user has one Role.
func account(t *testing.T, namespace, role string) string {
	run(t, "kubectl", "create", "rolebinding", "bench", "--namespace", namespace, "--role", role, "--serviceaccount", namespace+":default")
	run(t, "kubectl", "config", "set-credentials", namespace, "--token", run(t, "kubectl", "create", "token", "default", "--namespace", namespace))
	run(t, "kubectl", "config", "set-context", namespace, "--cluster", "test", "--user", namespace, "--namespace", namespace)
	return namespace
}

func TestAServiceIsLoadedFromKubernetes(t *testing.T) {
	inCluster(t)
	var look sync.Once
	var pods []byte
	orders := (&shop.Shop{}).Handler()
	service := serve(t, func(w http.ResponseWriter, r *http.Request) {
		look.Do(func() { pods = []byte(run(t, "kubectl", "get", "jobs,pods", "--output=json")) })
		orders.ServeHTTP(w, r)
	})
	document := measured(t, testenv.ShopCommand(t, strings.Fields("--json --kubernetes --generators 8 --generator-cpu-request 100m --rate 400 -d 3s --timeout 10s --url "+service.URL)...))
	addsUp(t, document, 8)
	row := document.Results[0]
	if rate := row.Metrics[result.RequestsPerSecond].Value; row.Load.Requests.Sent != service.served.Load() || math.Abs(rate-400) > 40 || len(row.Load.ByRequest) != 5 {
		t.Errorf("%d were served; the row has %v a second, and %+v", service.served.Load(), rate, row.Load)
	}
	if !strings.Contains(string(pods), "leash") || strings.Contains(string(pods), "s3cret") {
		t.Errorf("the cluster held %s", pods)
	}
}

func TestGeneratorsTrustWhatThisMachineTrusts(t *testing.T) {
	inCluster(t)
	service := newService(t, nil)
	service.EnableHTTP2 = true
	service.StartTLS()
	command := loadCommand(t, "--kubernetes --generators 2 --http2 -H Host:example.com --url "+service.URL+brief)
	refused(t, command, 3, "could be measured")

	roots := filepath.Join(t.TempDir(), "roots.pem")
	_ = os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: service.Certificate().Raw}), 0o600)
	command = loadCommand(t, "--kubernetes --generators 2 --http2 -H Host:example.com --url "+service.URL+brief)
	command.Env = append(command.Env, "SSL_CERT_FILE="+roots)
	if session := measured(t, command).Results[0].Load.Session; session.Protocol != "HTTP/2" || session.TLSVersion == "" {
		t.Errorf("it spoke %+v", session)
	}
}

// Neither image has the libraries that micromamba needs.
func TestAServerInAnotherLanguageTakesAnImage(t *testing.T) {
	inCluster(t)
	onPath := run(t, testenv.Program(t, "node"), "--print", "'Node.js ' + process.versions.node")
	document := measured(t, loadCommand(t, "--kubernetes --image local.test/node:1 -s node --timeout 10s"+brief))
	row := document.Results[0]
	if row.Version == "" || document.Subjects[0].Runtime != onPath || row.Warned(result.SystemRuntime) == (onPath == pinnedNode.Wanted()) {
		t.Errorf("version %q ran on %q, and is warned of %v", row.Version, document.Subjects[0].Runtime, row.Warnings)
	}
	row = testenv.Execute(t, loadCommand(t, "--kubernetes -s node"+brief)).Document(t).Results[0]
	if row.Status != result.Unavailable || !strings.Contains(row.Reason, "--image") || !strings.Contains(row.Reason, "glibc") {
		t.Errorf("without one it is %s: %s", row.Status, row.Reason)
	}
}

// The host has no uplink, and its user is not root.
func TestThePinnedRuntimeIsSentOverSSH(t *testing.T) {
	inCluster(t)
	for _, first := range []bool{true, false} {
		outcome := testenv.Execute(t, loadCommand(t, "--server-host a --generator-hosts b -s node --timeout 10s"+brief))
		document := sound(t, outcome, 0)
		if ran, row := document.Subjects[0].Runtime, document.Results[0]; ran != pinnedNode.Wanted() || row.Warned(result.SystemRuntime) {
			t.Errorf("it ran on %q, and is warned of %v", ran, row.Warnings)
		}
		if strings.Contains(outcome.Stderr, "Sending "+pinnedNode.Wanted()+" to the host a") != first {
			t.Errorf("only the first run is to send the runtime, and this one said:\n%s", outcome.Stderr)
		}
	}
}

func TestOneNodeAndALimitAreWarnedOf(t *testing.T) {
	inCluster(t)
	limited := namespace(t, "limited", `{apiVersion: v1, kind: LimitRange, metadata: {name: cpu}, spec: {limits: [{type: Container, default: {cpu: 300m}}]}}`)
	run(t, "kubectl", "taint", "node", "n2", "dedicated=bench:NoSchedule")
	defer run(t, "kubectl", "taint", "node", "n2", "dedicated-")
	document := measured(t, loadCommand(t, "--kubernetes -s chi -d 2s --rounds 2 --timeout 10s --namespace "+limited+" --toleration dedicated=bench:NoSchedule"+
		" --server-node-selector kubernetes.io/hostname=n2 --generator-node-selector kubernetes.io/hostname=n2 --server-cpu-request 200m --generator-cpu-request 0.2"))
	row := document.Results[0]
	switch {
	case !row.Warned(result.SharedNode):
		t.Errorf("no warning of the shared node in %v", row.Warnings)
	case !row.Warned(result.Throttled):
		t.Errorf("no warning of throttling in %v", row.Warnings)
	case !slices.Equal(nodesOf(document), []string{"n2", "n2"}):
		t.Errorf("it ran on %+v, want n2 twice", document.Machines)
	case document.Environment.CPUQuota != 0.3:
		t.Errorf("the CPU quota is %v, want 0.3", document.Environment.CPUQuota)
	}
}

func TestADryRunPrintsJobsThatTheClusterTakes(t *testing.T) {
	inCluster(t)
	manifests := testenv.Run(t, "load", "--kubernetes", "--generators", "4", "--dry-run", "--toleration", "a=true", "--generator-node-selector", "b=1").Stdout
	if made := feed(t, manifests, "kubectl", "create", "--dry-run=server", "--output=name", "--filename=-"); strings.Count(made, "job.batch/") != 2 {
		t.Errorf("%s made %s", manifests, made)
	}
}

func TestSubjectsOverSSH(t *testing.T) {
	inCluster(t)
	document := measured(t, loadCommand(t, "--server-host a --generator-hosts b,c -s gin,fiber"+brief))
	if addsUp(t, document, 2); !slices.Equal(nodesOf(document), []string{"a", "b", "c"}) {
		t.Errorf("it ran on %v", nodesOf(document))
	}
}

func TestEveryKindOfLoadOverSSH(t *testing.T) {
	inCluster(t)
	for name, flags := range map[string]string{
		"a table":          "-s gin,chi --suite gplus" + brief,
		"the service":      "-s gin --scenario service --tls --http2 -c 4 --streams 4" + brief,
		"a delay":          "-s chi --delay 10ms -c 20" + brief,
		"a gate at a rate": "-s chi,gin --baseline chi --rate 2000 -d 1s --rounds 2",
	} {
		t.Run(name, func(t *testing.T) {
			row := measured(t, loadCommand(t, "--server-host a --generator-hosts b,c --timeout 10s "+flags)).Results[0]
			_, costed := row.Metrics[result.RoutingCPUPerRequest]
			switch {
			case name == "a table" && !costed && !row.AtLeast():
				t.Errorf("no cost of routing in %v", row.Metrics)
			case name == "a delay" && row.Load.PeakInFlight == 0:
				t.Errorf("no request was in flight: %+v", row.Load)
			}
		})
	}
}

func TestGeneratorsDivideUsersAndFinishTheirFlows(t *testing.T) {
	inCluster(t)
	members := &shop.Members{}
	command := testenv.CheckoutCommand(t, shop.Checkout, strings.Fields("--json --generator-hosts b,c --timeout 10s --users 5 --rate 300 -d 1s --url "+serve(t, members.Handler().ServeHTTP).URL)...)
	flow := measured(t, command).Results[0].Load.Flows[0]
	if served, left := members.Ledger(); served["login"] != 5 || left > 0 || flow.Completed != int64(served["create"]) || flow.Completed < 100 {
		t.Errorf("%+v is reported; the server got %v, and has %d orders left", flow, served, left)
	}
}

func TestThisMachineGeneratesWhereNoOtherDoes(t *testing.T) {
	inCluster(t)
	document := measured(t, loadCommand(t, "--server-host bench@a --server-address 10.77.0.11 --server-cpus 0 --generator-cpus 1 -s chi"+brief))
	if !slices.Equal(nodesOf(document), []string{"a", "localhost"}) || document.Results[0].Warned(result.Unpinned) {
		t.Errorf("it ran on %v, and is warned of %v", nodesOf(document), document.Results[0].Warnings)
	}
}

func TestWrongAnswersAreFoundOnOtherMachines(t *testing.T) {
	inCluster(t)
	service := newService(t, nil)
	service.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, strings.HasPrefix(r.RemoteAddr, "10.77.0.13:"))
	})
	service.Start()
	row := testenv.Execute(t, loadCommand(t, "--generator-hosts b,c --expect-body false --url "+service.URL+brief)).Document(t).Results[0]
	if row.Status != result.Wrong || row.Load.Requests.WrongBody == 0 {
		t.Errorf("it is %s, with %+v", row.Status, row.Load)
	}
}

func TestASkippedDelayIsFoundUnderLoad(t *testing.T) {
	inCluster(t)
	var asked atomic.Int64
	service := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) == 1 { // as a long way would
			time.Sleep(50 * time.Millisecond)
		}
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprint(w, "Hello World")
	})
	row := testenv.Execute(t, loadCommand(t, "--generator-hosts b --delay 50ms --url "+service.URL+brief)).Document(t).Results[0]
	if row.Status != result.Wrong || asked.Load() < 2 {
		t.Errorf("it is %s: %s", row.Status, row.Reason)
	}
}

func TestASlowNetworkIsNotChargedToTheServer(t *testing.T) {
	inCluster(t)
	run(t, "tc", strings.Fields("-netns n1 qdisc add dev eth0 root tbf rate 100mbit burst 64k latency 500ms")...)
	defer run(t, "tc", strings.Fields("-netns n1 qdisc del dev eth0 root")...)
	row := measured(t, loadCommand(t, "--server-host a --generator-hosts b -s chi --scenario large -c 16 -d 2s --rounds 2 --timeout 10s")).Results[0]
	if row.Warned(result.Serialized) || !row.Warned(result.NetworkBound) && !row.Warned(result.Noisy) {
		t.Errorf("it is warned of %v", row.Warnings)
	}
}
