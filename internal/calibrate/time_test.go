package calibrate

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"routebench/internal/result"
	"routebench/internal/testenv"
)

func BenchmarkTargetDefaultRun(b *testing.B) {
	measure(b, "run", "-d", "12ms")
	outcome := testenv.Run(b, "run", "--json")
	document := outcome.Document(b)
	b.ReportMetric(outcome.Took.Seconds(), "s")
	b.ReportMetric(outcome.Took.Seconds()/float64(len(document.Results)), "s/subject-and-case")
	for _, floor := range document.Cases[len(document.Cases)-1].Floors {
		b.ReportMetric(floor.Metrics[result.NsPerRequest].Value, "floor-ns-"+floor.RequestType)
		b.ReportMetric(floor.Metrics[result.AllocsPerRequest].Value, "floor-allocs-"+floor.RequestType)
	}
}

// Every cache starts empty, and the time includes compiling routebench itself.
func BenchmarkTargetFirstRun(b *testing.B) {
	env := append(os.Environ(), "GOCACHE="+b.TempDir(), "GOMODCACHE="+b.TempDir(), "ROUTEBENCH_CACHE="+b.TempDir(), "GOFLAGS=-modcacherw -buildvcs=false")
	b.Cleanup(func() {
		clean := exec.Command("go", "clean", "-modcache")
		clean.Env = env
		testenv.Execute(b, clean)
	})
	goRun := func(args ...string) float64 {
		command := exec.Command("go", append([]string{"run", "."}, args...)...)
		command.Dir, command.Env = testenv.Root(), env
		outcome := testenv.Execute(b, command)
		if outcome.Status != 0 || strings.Contains(outcome.Stdout, "✗") {
			b.Fatalf("%+v", outcome)
		}
		return outcome.Took.Seconds()
	}
	compile := goRun("--version")
	b.ReportMetric(compile, "s-compiling-routebench")
	b.ReportMetric(compile+goRun("run", "--out", b.TempDir()), "s-in-all")

	second := testenv.Command(b, "run")
	second.Env = env
	notes, _ := second.StderrPipe()
	started := time.Now()
	if err := second.Start(); err != nil {
		b.Fatal(err)
	}
	line, _ := bufio.NewReader(notes).ReadString('\n')
	b.ReportMetric(time.Since(started).Seconds(), "s-to-second-start")
	if _, _ = second.Process.Kill(), second.Wait(); !strings.HasPrefix(line, "Measuring") {
		b.Fatalf("the second run began with %q", line)
	}
}

func BenchmarkTargetCheckKubernetes(b *testing.B) {
	api := testenv.RealAPI(b, "kubernetes.json")
	for _, group := range []string{"go", "all"} {
		b.Run(group, func(b *testing.B) {
			testenv.Run(b, "check", "-s", group, "--suite", "gplus/all")
			outcome := testenv.Run(b, "check", "-s", group, "--routes", api, "--json")
			b.ReportMetric(outcome.Took.Seconds(), "s")
			b.ReportMetric(float64(len(outcome.Document(b).Subjects)), "subjects")
		})
	}
}
