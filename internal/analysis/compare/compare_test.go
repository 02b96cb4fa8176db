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
