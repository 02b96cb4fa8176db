package host

import "testing"

func TestAThreadThatWaitsInTheKernelIsAtWork(t *testing.T) {
	for stat, want := range map[string]bool{
		"7 (node) R 1": true, "7 (node) D 1": true, "7 (node) S 1": false, "7 (a) R (b) S 1": false, "": false,
	} {
		if got := isAtWork([]byte(stat)); got != want {
			t.Errorf("%q: got %v", stat, got)
		}
	}
}
