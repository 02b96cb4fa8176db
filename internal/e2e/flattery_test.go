package e2e

import (
	"strings"
	"testing"

	"routebench/internal/result"
	"routebench/internal/testenv"
)

// The planted caches stand before a linear scan. One of 100 URLs is too small to help with 512.
func TestARouterThatRemembersTheTimedURLsGetsNoRank(t *testing.T) {
	t.Parallel()
	helped := map[string]bool{"": false, "cache": true, "cache-100": false, "cache-1000": true, "cache-10000": true}
	var subjects []string
	for name := range helped {
		subjects = append(subjects, testenv.Planted(name))
	}
	document := testenv.Run(t, "run", "-s", strings.Join(subjects, ","), "--suite", "github", "-d", "24ms", "--json").Document(t)
	for name, helped := range helped {
		for _, caseName := range []string{"github/static", "github/param", "github/all"} {
			want := helped && caseName != "github/static"
			row := testenv.Row(t, document, testenv.Planted(name), caseName)
			if row.Status != result.OK || row.Warned(result.CachesURLs) != want || (row.Rank == 0) != want {
				t.Errorf("%q in %s: status %s, rank %d, warnings %+v", name, caseName, row.Status, row.Rank, row.Warnings)
			}
		}
	}
}

// gateAgainstPlain gates a planted fault against the same router without it.
func gateAgainstPlain(t *testing.T, fault string, args ...string) (*result.Document, result.Row) {
	t.Helper()
	plain := testenv.Planted("")
	args = append(args, "-s", plain+","+testenv.Planted(fault), "--baseline", plain, "--fail-over", "5%", "--json")
	document := testenv.Run(t, append([]string{"run"}, args...)...).Document(t)
	return document, testenv.Row(t, document, testenv.Planted(fault), document.Cases[0].Name)
}

func TestANewCacheCannotHideASlowdownFromTheGate(t *testing.T) {
	t.Parallel()
	document, row := gateAgainstPlain(t, "cache", "--suite", "github/all", "-d", "24ms")
	if document.Gate.Outcome != result.Inconclusive || !strings.Contains(row.Change.Reason, result.CachesURLs) {
		t.Errorf("%s: %+v", document.Gate.Outcome, row.Change)
	}
}

func TestTheLiveHeapDoesNotDependOnRivals(t *testing.T) {
	t.Parallel()
	large := testenv.Planted("large-table")
	document := testenv.Run(t, "run", "-s", testenv.Planted("")+","+large, "--suite", "micro/param", "-d", "12ms", "--json").Document(t)
	notes := strings.Join(testenv.Row(t, document, large, "micro/param").Notes, "")
	if got := document.Cases[0].LiveHeapBytes; got != 4<<20 || !strings.Contains(notes, "larger live heap") {
		t.Errorf("a live heap of %d bytes, and the notes %q", got, notes)
	}
}

// The planted router pauses once in 200,000 requests.
func TestWorkTooRareToSeeIsStatedAndALongerRunCatchesIt(t *testing.T) {
	t.Parallel()
	out := t.TempDir() + "/short"
	document, row := gateAgainstPlain(t, "rare-work", "--suite", "micro/param", "-d", "12ms", "--rounds", "6", "--out", out)
	if row.RequestsPerProcess < 512 || row.RequestsPerProcess >= 200_000 || document.Cases[0].ProcessMS != 2 {
		t.Errorf("%d requests in %v ms", row.RequestsPerProcess, document.Cases[0].ProcessMS)
	}
	const limit = "Each process was timed for 2"
	for format, want := range map[string]string{"text": limit, "md": limit, "html": limit, "svg": limit, "gobench": limit, "csv": "requests_per_process"} {
		if outcome := testenv.Run(t, "report", out, "--format", format); !strings.Contains(outcome.Stdout, want) {
			t.Errorf("%s does not state the limit: %s", format, outcome.Stderr)
		}
	}
	testenv.Thorough(t)
	document, row = gateAgainstPlain(t, "rare-work", "--suite", "micro/param", "-d", "3s", "--rounds", "6")
	if document.Gate.Outcome != result.Regression {
		t.Errorf("%s after %d requests a process: %+v", document.Gate.Outcome, row.RequestsPerProcess, row.Change)
	}
}
