package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"routebench/internal/result"
	"routebench/internal/testenv"
)

// lost lists what the old JSON holds and the current JSON does not.
func lost(path string, old, current any) (missing []string) {
	switch old := old.(type) {
	case map[string]any:
		fields, _ := current.(map[string]any)
		for key, value := range old {
			missing = append(missing, lost(path+"."+key, value, fields[key])...)
		}
	case []any:
		items, isList := current.([]any)
		if !isList || len(items) != len(old) {
			return []string{path}
		}
		for i := range old {
			missing = append(missing, lost(fmt.Sprintf("%s[%d]", path, i), old[i], items[i])...)
		}
	default:
		if !reflect.DeepEqual(old, current) {
			return []string{path}
		}
	}
	return missing
}

func decoded(t *testing.T, data []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestLostNoticesAChangedOrDroppedField(t *testing.T) {
	old := decoded(t, []byte(`{"rows":[{"kept":1,"changed":2,"dropped":3}]}`))
	if got := lost("", old, decoded(t, []byte(`{"rows":[{"kept":1,"changed":4,"added":5}]}`))); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}

// These files were written by a release. They are never edited.
func TestResultsOfFormat1OpenWhole(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"run", "load", "check"} {
		path := filepath.Join(testenv.Root(), "internal", "e2e", "testdata", "format1", command+".json")
		document, err := result.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		written, _ := os.ReadFile(path)
		var again bytes.Buffer
		if err := document.Encode(&again); err != nil {
			t.Fatal(err)
		}
		if missing := lost(command, decoded(t, written), decoded(t, again.Bytes())); len(missing) > 0 {
			t.Errorf("lost %v", missing)
		}
		for _, format := range []string{"text", "html", "md", "csv"} {
			if outcome := testenv.Run(t, "report", path, "--format", format); outcome.Status != 0 || !strings.Contains(outcome.Stdout, "servemux") {
				t.Errorf("%s as %s: exit status %d, %s", command, format, outcome.Status, outcome.Stderr)
			}
		}
	}
}

// Its row with the largest change failed for its allocations, with a time that could not be told from the baseline's.
func TestAFailedGateOfFormat1LeadsWithWhyItFailed(t *testing.T) {
	t.Parallel()
	printed := testenv.Run(t, "report", filepath.Join(testenv.Root(), "internal", "e2e", "testdata", "format1", "run.json")).Stdout
	if !strings.HasPrefix(printed, "Gate failed: gorilla allocates more than chi.") {
		t.Error(printed)
	}
}

func TestAGateGivesOneReasonOnceForAllItsCases(t *testing.T) {
	t.Parallel()
	printed := testenv.Run(t, "report", filepath.Join(testenv.Root(), "internal", "e2e", "testdata", "format1", "run.json")).Stdout
	if strings.Count(printed, "lost its rank") != 2 || !strings.Contains(printed, "servemux in routes/all and routes/traffic: lost its rank") {
		t.Error(printed)
	}
}
