package loadgen

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"routebench/internal/importer/requests"
	"routebench/internal/testenv"
	"routebench/internal/traffic"
)

const order = `{"id":"3f2b8c1e-9d47-4a60-b5e3-71c08a2d6f94","state":"paid","total":1299,"lines":[{"sku":"lamp","count":1}]}`

const threeSteps = `### create
POST /orders
Content-Type: application/json

{"sku": "lamp"}

### read
# @expect-json /id {{create.response.body.$.id}}
GET /orders/{{create.response.body.$.id}}

### cancel
DELETE /orders/{{create.response.body.$.id}}
`

const threeStepsInK6 = `
import http from "k6/http";
import { check } from "k6";
const orders = __ENV.URL + "/orders", tags = { name: "order" };
export default function () {
  const created = http.post(orders, '{"sku": "lamp"}', { headers: { "Content-Type": "application/json" } });
  check(created, { created: (r) => r.status === 200 });
  const id = created.json("id");
  check(http.get(orders + "/" + id, { tags }), { read: (r) => r.status === 200 && r.json("id") === id });
  check(http.del(orders + "/" + id, null, { tags, responseType: "none" }), { cancelled: (r) => r.status === 200 });
}
`

func flowOnMinimalServer(t testing.TB) (flow, fixed trial) {
	fixed = minimalServer(t, 0, strings.Replace(reply(200, order), "\r\n", "\r\nContent-Type: application/json\r\n", 1))
	mix, err := requests.Load("-", requests.Options{Stdin: strings.NewReader(threeSteps)})
	if err != nil {
		t.Fatal(err)
	}
	flow, fixed.Requests = fixed, nil
	flow.Requests, flow.Timed = mix.Requests, true
	for _, step := range mix.Requests {
		sent := step.Drawn(traffic.Draw{})
		fixed.Requests = append(fixed.Requests, traffic.Request{Method: sent.Method, Target: sent.Target, Header: sent.Header, Body: sent.Body, Want: traffic.Expected{Status: 200, AnyBody: true}})
	}
	return flow, fixed
}

func k6(b *testing.B, plan trial) spent {
	summary := filepath.Join(b.TempDir(), "summary.json")
	command := exec.Command(testenv.Program(b, "k6"), "run", "--quiet", "--no-usage-report", "--address", "", "--vus", "100", "--duration", "10s",
		"--summary-export", summary, "--env", "URL=http://"+plan.Address, "-")
	var output bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(threeStepsInK6), &output
	err := onCPUs(plan.CPUs, command.Run)
	var figures struct {
		Metrics map[string]struct{ Count, Rate, Fails float64 }
	}
	if text, _ := os.ReadFile(summary); err != nil || json.Unmarshal(text, &figures) != nil || figures.Metrics["checks"].Fails > 0 {
		b.Fatal(err, &output, string(text))
	}
	return spentOf(figures.Metrics["http_reqs"].Count, figures.Metrics["http_reqs"].Rate, command.ProcessState.UserTime(), command.ProcessState.SystemTime())
}

// The targets are at most 1.5 times the CPU time of three fixed requests, and at least 10 times k6's requests for a CPU-second.
func BenchmarkTargetFlowCost(b *testing.B) {
	flow, fixed := flowOnMinimalServer(b)
	flow.Window, fixed.Window = 2*time.Second, 2*time.Second
	micros, ourFlow := func(s spent) float64 { return s.micros }, func() spent { return ours(b, flow) }
	b.Run("fixed", func(b *testing.B) {
		figures := takeTurns(12, ourFlow, func() spent { return ours(b, fixed) })
		reportRatio(b, figures[0], figures[1], micros, "x-fixed")
		b.ReportMetric(median(each(figures[0], micros)), "µs/req")
	})
	b.Run("k6", func(b *testing.B) {
		figures := takeTurns(5, ourFlow, func() spent { return k6(b, flow) })
		reportRatio(b, figures[1], figures[0], micros, "x-k6")
		b.ReportMetric(median(each(figures[1], micros)), "k6-µs/req")
	})
}
