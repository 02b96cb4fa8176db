package job

import (
	"errors"
	"math/rand/v2"
	"testing"

	"routebench/internal/analysis/gate"
	"routebench/internal/report/view"
	"routebench/internal/result"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomRow(random *rand.Rand, id, caseName string, document *result.Document) result.Row {
	row := result.Row{ID: id, Case: caseName, Status: oneOf(random, result.OK, result.OK, result.OK, result.OK, result.Wrong, result.Failed, result.Unsupported, result.Unavailable)}
	row.Metrics = oneOf(random, nil, result.Metrics{result.LatencyP50: result.Exact(1)})
	if row.Status == result.Failed {
		row.Problems = []result.Problem{{Kind: oneOf(random, result.ProblemBuild, result.ProblemCrash)}}
	}
	if id == document.Settings.Baseline || document.Kind() == "check" {
		return row
	}
	if outcome := oneOf(random, "", result.Pass, result.Pass, result.Regression, result.Inconclusive); document.Gate != nil && outcome != "" {
		row.Change = &result.Change{Metric: result.LatencyP50, Outcome: outcome}
	}
	if standing := oneOf(random, "", "", result.Met, result.Met, result.Broken, result.Unknown); standing != "" {
		row.Required = []result.Requirement{{Limit: "p50<2ms", Standing: standing}}
	}
	return row
}

func randomDocument(random *rand.Rand) *result.Document {
	document := &result.Document{Command: []string{oneOf(random, "load", "load", "check")}}
	if document.Kind() == "check" {
		document.Settings.RandomTables = oneOf(random, 0, 100)
	}
	if document.Kind() == "load" || document.Settings.RandomTables > 0 {
		document.Settings.Baseline = oneOf(random, "", "old", "old")
	}
	if document.Kind() == "load" && document.Settings.Baseline != "" {
		document.Gate = oneOf(random, nil, &result.Gate{}, &result.Gate{})
	}
	for _, caseName := range []string{"hello", "json"}[:1+random.IntN(2)] {
		for _, id := range []string{"old", "new"} {
			row := randomRow(random, id, caseName, document)
			if document.Settings.RandomTables > 0 {
				row.Hunt = &result.Hunt{Tables: oneOf(random, 3, 100, 100), Stopped: random.IntN(8) == 0}
			}
			document.Results = append(document.Results, row)
		}
	}
	if document.Gate != nil {
		document.Gate.Outcome = gate.Conclude(document)
	}
	return document
}

func TestTheOutcomeInReportsIsThatOfTheCommand(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(1, 1)), map[view.Outcome]bool{}
	for range 5000 {
		document := randomDocument(random)
		_, err := conclude(&Outcome{Document: document}, nil)
		if err == nil && document.Settings.RandomTables > 0 {
			err = lackOfEvidence(document)
		}
		got := view.OutcomeOf(document)
		seen[got] = true
		agrees := map[view.Outcome]bool{
			view.Passed: err == nil, view.Unjudged: err == nil,
			view.Failed:       errors.Is(err, ErrRegression) || errors.Is(err, ErrLimitBroken),
			view.Inconclusive: errors.Is(err, ErrInconclusive) || errors.Is(err, ErrLimitUnknown) || errors.Is(err, ErrHuntInconclusive),
			view.Unmeasured:   errors.As(err, new(UnmeasuredError)),
		}[got]
		for _, j := range view.Judgements(document) {
			agrees = agrees && (err != nil || j.Outcome.Succeeds())
		}
		if !agrees {
			t.Fatalf("the command ends with %v, and reports say %s and %+v, of %+v", err, got, view.Judgements(document), document)
		}
	}
	if len(seen) != 5 {
		t.Errorf("only these outcomes came: %v", seen)
	}
}
