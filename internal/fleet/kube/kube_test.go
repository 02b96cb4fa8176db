package kube

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
)

func TestUsersTextStaysTextInAManifest(t *testing.T) {
	options := Options{Image: "x\n  privileged: true", Namespace: "007", Generators: 2, Generator: Needs{CPU: 1500}}
	var text strings.Builder
	if err := options.Generator.Select("spot=true"); err != nil {
		t.Fatal(err)
	}
	if err := New(options, time.Minute).WriteManifests(&text, false); err != nil {
		t.Fatal(err)
	}
	var read struct {
		Metadata map[string]any
		Spec     struct {
			Template struct {
				Spec struct {
					NodeSelector map[string]any `yaml:"nodeSelector"`
					Containers   []map[string]any
				}
			}
		}
	}
	err := yaml.Unmarshal([]byte(text.String()), &read)
	pod := read.Spec.Template.Spec
	if err != nil || read.Metadata["namespace"] != "007" || pod.NodeSelector["spot"] != "true" || pod.Containers[0]["image"] != options.Image {
		t.Errorf("%v in\n%s", err, &text)
	}
}

func TestFlagsAreReadAsKubectlWritesThem(t *testing.T) {
	for text, want := range map[string]string{"2": "2", "0.5": "500m", "2000m": "2", "1.25": "1250m", "0": "", "-1": "", "NaN": "", "two": ""} {
		var cpu CPU
		if err := cpu.Set(text); (err != nil) != (want == "") || err == nil && cpu.String() != want {
			t.Errorf("%s: %v, %v", text, &cpu, err)
		}
	}
	for text, want := range map[string]Toleration{
		"a.io/b=c:NoSchedule": {"a.io/b", "Equal", "c", "NoSchedule"}, "gpu": {"gpu", "Exists", "", ""}, "gpu:NoExecute": {"gpu", "Exists", "", "NoExecute"},
		"gpu:Never": {}, "": {},
	} {
		if got, err := ParseToleration(text); got != want || (err != nil) != (want == Toleration{}) {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
}

func TestAPodsFateIsTheClustersOwnReason(t *testing.T) {
	for status, want := range map[string]string{
		`{"reason": "Evicted", "message": "The node was low on memory. "}`:                                          "Evicted: The node was low on memory",
		`{"conditions": [{"type": "DisruptionTarget", "status": "True", "reason": "PreemptionByScheduler"}]}`:       "PreemptionByScheduler",
		`{"containerStatuses": [{"name": "agent", "state": {"terminated": {"reason": "OOMKilled"}}}]}`:              "it ran out of memory",
		`{"containerStatuses": [{"name": "proxy", "state": {"terminated": {"reason": "OOMKilled"}}}], "phase": ""}`: "",
	} {
		var p pod
		if err := json.Unmarshal([]byte(status), &p.Status); err != nil || p.fate() != want {
			t.Errorf("%s: %q, %v", status, p.fate(), err)
		}
	}
}

func FuzzFlags(f *testing.F) {
	for _, seed := range []string{"500m", "a=b,c=", "a=b:NoSchedule"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var needs Needs
		var again CPU
		if needs.CPU.Set(text) == nil && (again.Set(needs.CPU.String()) != nil || again != needs.CPU) {
			t.Errorf("%q came back as %d", text, again)
		}
		if needs.Select(text) == nil && len(needs.NodeSelector) == 0 {
			t.Errorf("%q selects nothing", text)
		}
		if toleration, err := ParseToleration(text); err == nil && toleration.Key == "" {
			t.Errorf("%q tolerates every taint", text)
		}
	})
}
