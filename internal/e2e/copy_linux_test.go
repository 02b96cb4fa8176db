package e2e

import (
	"testing"

	"routebench/internal/testenv"
)

// The planted subject is over ten times slower when it runs from the cache's own file, as an unlucky place in memory might make it.
func TestAnUnluckyFileFailsNoGate(t *testing.T) {
	t.Parallel()
	outcome := testenv.Run(t, "run", "-s", testenv.Planted("unlucky-file"), "--baseline", testenv.Planted(""),
		"--fail-over", "300%", "--suite", "github/all", "-d", "30ms", "--rounds", "6")
	if outcome.Status != 0 {
		t.Errorf("status %d:\n%s%s", outcome.Status, outcome.Stdout, outcome.Stderr)
	}
}
