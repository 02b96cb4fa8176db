package profile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"
)

// write saves a profile of stacks, each given from its leaf up.
func write(t *testing.T, sampleType string, stacks map[string]int64) string {
	p := &pprof.Profile{SampleType: []*pprof.ValueType{{Type: "count"}, {Type: sampleType}}}
	for stack, value := range stacks {
		sample := &pprof.Sample{Value: []int64{1, value}}
		for name := range strings.FieldsSeq(strings.ReplaceAll(stack, "worker.", "routebench/internal/worker.")) {
			function := &pprof.Function{ID: uint64(len(p.Function) + 1), Name: name}
			location := &pprof.Location{ID: function.ID, Line: []pprof.Line{{Function: function}}}
			p.Function, p.Location, sample.Location = append(p.Function, function), append(p.Location, location), append(sample.Location, location)
		}
		p.Sample = append(p.Sample, sample)
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "it's.pprof"))
	if err != nil || errors.Join(p.Write(file), file.Close()) != nil {
		t.Fatal("the profile cannot be written", err)
	}
	return file.Name()
}

func TestTopFunctions(t *testing.T) {
	const loop = " worker.(*httpConn).Call worker.(*workload).pass worker.obey"
	for _, test := range []struct {
		kind, sampleType string
		stacks           map[string]int64
		want             string
	}{
		{CPU, "cpu", map[string]int64{"mux.find" + loop: 2, "mux.find mux.find" + loop: 1, "runtime.gc": 1}, "75.0% mux.find 25.0% runtime.gc go tool"},
		{Mem, "alloc_space", map[string]int64{
			"runtime.makeslice mux.split" + loop: 3, "mux.background runtime.goexit": 1,
			"encoding/gob.encode worker.obey": 50, "worker.(*workload).serveSlices worker.obey": 50,
		}, "75.0% mux.split 25.0% mux.background go tool"},
		{Mutex, "delay", map[string]int64{"internal/sync.(*Mutex).Unlock sync.(*Mutex).Unlock mux.Serve" + loop: 1, "runtime.unlock mux.split" + loop: 9}, "100.0% mux.Serve go tool"},
		{Mutex, "delay", nil, "no contention go tool"},
	} {
		p := Profile{Kind: test.kind, Path: write(t, test.sampleType, test.stacks)}
		p.Err = p.read()
		_, body, _ := strings.Cut(p.String(), "\n")
		if got := strings.Join(strings.Fields(body), " "); !strings.HasPrefix(got, test.want) || !strings.HasSuffix(got, `it'\''s.pprof'`) {
			t.Errorf("%s: got %q, want %q", test.kind, got, test.want)
		}
	}
}

func TestSubjectsNeverShareAFile(t *testing.T) {
	profiler := Profiler{Dir: t.TempDir()}
	for _, test := range [][2]string{{"./mine", "mine_github-all"}, {"/home/me/mine", "mine_github-all-2"}, {"chi@git:a/b", "chi@git-a-b_github-all"}, {".", "github-all"}} {
		path := profiler.freePath(Profile{Subject: test[0], Case: "github/all", Kind: CPU})
		if err := os.WriteFile(path, nil, 0o644); err != nil || path != filepath.Join(profiler.Dir, test[1]+".cpu.pprof") {
			t.Errorf("%s got %s (%v)", test[0], path, err)
		}
	}
}
