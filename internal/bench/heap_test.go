package bench

import (
	"testing"

	"routebench/internal/route"
	"routebench/internal/workload"
)

func TestTheLiveHeapFollowsTheCase(t *testing.T) {
	for name, mebibytes := range map[string]int64{"micro/param": 4, "github/all": 4, "scale/1000": 16, "scale/10000": 128} {
		if got := liveHeap(caseNamed(t, name)); got != mebibytes<<20 {
			t.Errorf("%s: got %d MiB", name, got>>20)
		}
	}
	if got := liveHeap(workload.Case{Table: make(route.Table, 200_000)}); got != 128<<20 {
		t.Errorf("a huge table takes %d MiB of every subject", got>>20)
	}
}
