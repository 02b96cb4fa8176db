package compare

import (
	"math"
	"strings"
	"testing"

	"routebench/internal/result"
	"routebench/internal/rounds"
)

func row(id, metric string, values ...float64) result.Row {
	var samples []result.Sample
	for i, value := range values {
		samples = append(samples, result.Sample{Round: i, Value: value})
	}
	name, _, _ := strings.Cut(id, "@")
	return result.Row{ID: id, Subject: name, Case: "github/all", Status: result.OK, Metrics: result.Metrics{metric: rounds.Summarize(samples)}}
}

func document(kind string, rows ...result.Row) *result.Document {
	return &result.Document{Command: []string{kind}, Results: rows}
}

func TestWelchsInterval(t *testing.T) {
	// The logarithms are 1, 2, 3 and 2, 4, 6: a difference of 2, a standard error of
	// √(5/3), and 50/17 degrees of freedom, for which t is 3.2187.
	e := math.Exp
	before, after := row("a", result.NsPerRequest, e(1), e(2), e(3)), row("a", result.NsPerRequest, e(2), e(4), e(6))
	c, _ := New(document("run", before), document("run", after))
	got := c.Cases[0].Pairs[0].Slowdown
	if math.Abs(math.Log(got.Value)-2) > 1e-9 || math.Abs(math.Log(got.High)-2-3.2187*math.Sqrt(5.0/3)) > 2e-3 {
		t.Errorf("got %v", got)
	}
}

func TestOnlyLikeMeasurementsAreCompared(t *testing.T) {
	for _, kinds := range [][2]string{{"run", "load"}, {"check", "check"}} {
		if _, err := New(document(kinds[0]), document(kinds[1])); err == nil {
			t.Errorf("%v were compared", kinds)
		}
	}
}

func TestWhatAnotherRoutebenchChoseIsListedAndStillCompared(t *testing.T) {
	type run struct {
		version string
		slice   float64
		heap    int64
	}
	for _, test := range []struct {
		before run
		listed string // or "" where the case is skipped
	}{
		{run{"v2", 0, 4}, "slice_ms"},
		{run{"v2", 9, 4}, ""},
		{run{"v1", 5, 8}, "tool_version live_heap_bytes"},
		{run{"v2", 5, 8}, ""},
	} {
		of := func(r run) *result.Document {
			d := document("run", row("a", result.NsPerRequest, 1, 2))
			d.ToolVersion, d.Settings.SliceMS = r.version, r.slice
			d.Cases = []result.Case{{Name: "github/all", RankedBy: result.NsPerRequest, LiveHeapBytes: r.heap}}
			return d
		}
		c, _ := New(of(test.before), of(run{"v2", 5, 4}))
		var fields []string
		for _, d := range c.Differences {
			fields = append(fields, d.Field)
		}
		if strings.Join(fields, " ") != test.listed || c.Empty() != (test.listed == "") {
			t.Errorf("%v: listed %v, skipped %v", test.before, fields, c.Skipped)
		}
	}
}
