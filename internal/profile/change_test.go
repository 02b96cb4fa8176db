package profile

import (
	"testing"

	"routebench/internal/result"
)

func TestAChangeIsInCostForARequestAndBeyondNoise(t *testing.T) {
	costing := func(ns float64) result.Row {
		return result.Row{Metrics: result.Metrics{result.NsPerRequest: result.Exact(ns)}}
	}
	// The share of match falls by a sixth, though its cost is the same.
	before := Profile{Kind: CPU, samples: 600, Functions: []Function{{"match", 0.9}, {"jitter", 0.1}}}
	after := Profile{Kind: CPU, samples: 600, Functions: []Function{{"match", 0.75}, {"clean", 0.15}, {"jitter", 0.1}}}
	change, _ := Compare(before, after, costing(100), costing(120))
	if len(change.Functions) != 1 || change.Functions[0] != (FunctionChange{"clean", 0, 18}) {
		t.Errorf("%+v", change.Functions)
	}
}
