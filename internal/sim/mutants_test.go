package sim

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A mutant breaks one rule of the product by replacing a piece of its source.
type mutant struct{ rule, caughtBy, file, sound, broken string }

var mutants = []mutant{
	{"a pass needs evidence", "WorseBuilds", "analysis/gate/judge.go", "case change.High <= proof:", "case true:"},
	{"each request is judged", "WorseBuilds", "analysis/gate/load.go", "worsen(whole, request.Change, result.GroundRequest)", ""},
	{"errors are judged", "WorseBuilds", "analysis/gate/load.go", "j.threshold == 0 {\n\t\treturn nil", "true {\n\t\treturn nil"},
	{"unchecked bodies keep their size", "WorseBuilds", "analysis/gate/load.go", "ratio > 0.5 && ratio < 2", "ratio > 0"},
	{"a faulty baseline is still compared", "WorseBuilds", "analysis/gate/judge.go", "case !sound:", "case faulty:\n\t\treturn &result.Change{Outcome: result.Pass}, false\n\tcase !sound:"},
	{"a failure needs evidence", "IdenticalBuilds", "analysis/gate/judge.go", "case change.Low > j.threshold:", "case change.Value > j.threshold:"},
	{"a rare request is sent more often", "RareRequests", "load/figures/byrequest.go", "wantedInARound, mostExtra = 8, 0.1", "wantedInARound, mostExtra = 0, 0.1"},
	{"a limit needs evidence", "BrokenLimits", "analysis/require/require.go", "case within && shown &&", "case within && (shown || true) &&"},
	{"a failed request has no finite latency", "BrokenLimits", "loadgen/account.go", "s.record(f, Never)", "s.record(f, s.plan.Timeout)"},
	{"unsent requests count", "BrokenLimits", "analysis/require/require.go", "float64(of.Measured.Sent + of.Measured.Unsent)", "float64(of.Measured.Sent)"},
	{"a server that loses requests meets no limit", "DeadOrHungServers", "analysis/require/require.go", "switch within = !figure.Over &&", "row.Status = result.OK\n\tswitch within = !figure.Over &&"},
	{"arrivals are random", "Capacity", "loadgen/arrivals.go", "if s.Poisson {", "if false {"},
	{"a rate must keep its limit", "Capacity", "load/figures/search.go", "func Holds(c *experiment.Case, r diagnose.Round) bool {", "func Holds(c *experiment.Case, r diagnose.Round) bool {\n\tif r.Result.Unsent == 0 && r.Result.Latency.At(50) <= c.SLO.Latency() {\n\t\treturn true\n\t}"},
}

func (m mutant) source(tb testing.TB) (path, text string) {
	path, _ = filepath.Abs(filepath.Join("..", m.file))
	data, err := os.ReadFile(path)
	if text = strings.ReplaceAll(string(data), "\r\n", "\n"); err != nil || strings.Count(text, m.sound) != 1 {
		tb.Fatalf("%s: %s must hold %q once: %v", m.rule, m.file, m.sound, err)
	}
	return path, strings.Replace(text, m.sound, m.broken, 1)
}

func TestEveryMutantStillApplies(t *testing.T) {
	for _, m := range mutants {
		m.source(t)
	}
}

// The quick scenarios are to catch each broken rule. This is a benchmark because each mutant is a build.
func BenchmarkTargetBrokenRules(b *testing.B) {
	for _, m := range mutants {
		path, text := m.source(b)
		mutated, overlay := filepath.Join(b.TempDir(), "mutant.go"), filepath.Join(b.TempDir(), "overlay.json")
		replacements, _ := json.Marshal(map[string]any{"Replace": map[string]string{path: mutated}})
		for file, data := range map[string][]byte{mutated: []byte(text), overlay: replacements} {
			if err := os.WriteFile(file, data, 0o600); err != nil {
				b.Fatal(err)
			}
		}
		test := "TestVerdictsOnRandomScenarios/" + m.caughtBy
		output, _ := exec.CommandContext(b.Context(), "go", "test", "-vet=off", "-overlay", overlay, "-run", test, ".").CombinedOutput()
		if !strings.Contains(string(output), "--- FAIL: "+test) {
			b.Errorf("%s is not caught:\n%s", m.rule, output)
		}
	}
	b.ReportMetric(float64(len(mutants)), "rules")
	b.ReportMetric(0, "ns/op")
}
