package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"routebench/internal/analysis/gate"
	"routebench/internal/analysis/require"
	"routebench/internal/experiment"
	"routebench/internal/report"
	"routebench/internal/result"
	"routebench/internal/rounds"
)

// trial is one case on some subjects, in process or over TCP.
type trial struct {
	result.Case
	rounds int // that are planned
	steps  int // of the progress bar
	// play gives no rows where it was interrupted. Its error ends the command, and may come with rows.
	play func(ctx context.Context, look rounds.Look) (result.Case, []result.Row, error)
}

// drive measures one trial after another, for run, load and history alike.
func (m *measurement) drive(ctx context.Context, title string, trials []trial, look func(trial) rounds.Look, keep func(result.Case, []result.Row) error) error {
	steps := 0
	for _, t := range trials {
		steps += t.steps
	}
	m.app.Progress.Begin(title, steps)
	for _, t := range trials {
		measured, rows, err := t.play(ctx, look(t))
		if rows == nil {
			return err
		}
		if err := cmp.Or(keep(measured, rows), err); err != nil {
			return err
		}
	}
	return nil
}

// driveGated adds each trial to the document, with its changes against the baseline if there is one.
func (m *measurement) driveGated(ctx context.Context, title string, trials []trial, against experiment.Gate) error {
	m.document.Settings.Baseline = against.Baseline
	if against.Threshold > 0 {
		m.document.Gate = &result.Gate{Threshold: against.Threshold, Outcome: result.Inconclusive}
	}
	look := func(t trial) rounds.Look {
		judge := gate.Gate{
			Baseline: against.Baseline, Threshold: against.Threshold, Cases: len(trials), Rounds: t.rounds,
			Built: m.document.Subjects != nil, Untyped: m.document.Subject(against.Baseline).IsLookup(),
		}
		return func(rows []result.Row, look int) int {
			more := judge.Look(t.Case, rows, look)
			if more > 0 {
				m.app.Progress.Describe(fmt.Sprintf("%s: %d more rounds", t.Name, more))
			}
			return more
		}
	}
	if len(trials) > 1 {
		title += " in " + count(len(trials), "case")
	}
	return m.drive(ctx, title, trials, look, m.add)
}

var gateErrors = map[result.Outcome]error{result.Regression: ErrRegression, result.Inconclusive: ErrInconclusive}

// conclude gives the error that a whole result calls for, unless the job already has one.
func conclude(outcome *Outcome, err error) (*Outcome, error) {
	if err != nil {
		return outcome, err
	}
	if unbuilt := outcome.Document.StoppedByBuilds(); unbuilt != nil {
		return outcome, UnmeasuredError{fmt.Errorf("%s did not build", unbuilt[0].ID)}
	}
	gated, limits := gateError(outcome), require.Conclude(outcome.Document)
	if limits == result.Broken && !errors.Is(gated, ErrRegression) {
		return outcome, ErrLimitBroken
	}
	if err := cmp.Or(gated, unmeasured(outcome.Document)); err != nil || limits != result.Unknown {
		return outcome, err
	}
	return outcome, ErrLimitUnknown
}

func gateError(outcome *Outcome) error {
	document := outcome.Document
	regressed := document.Gate != nil && document.Gate.Outcome == result.Regression
	if row := gate.Unmeasured(document); row != nil && !regressed {
		return UnmeasuredError{fmt.Errorf("the baseline %s could not be measured in %s: %s", row.ID, row.Case, report.WhyUnranked(*row))}
	}
	gaps, _ := gate.Gaps(document)
	for _, row := range gaps {
		outcome.Notes = append(outcome.Notes, "Nothing was compared in "+row.Case+", where the baseline is "+report.WhyUnranked(row))
	}
	if document.Gate == nil {
		return nil
	}
	return gateErrors[document.Gate.Outcome]
}

func unmeasured(document *result.Document) error {
	answered := func(row result.Row) bool { return row.Status == result.OK || row.Gateable() }
	if document.Kind() == "check" {
		answered = func(row result.Row) bool { return row.Status != result.Failed && row.Status != result.Unavailable }
	}
	switch {
	case slices.ContainsFunc(document.Results, answered):
		return nil
	case slices.ContainsFunc(document.Results, func(row result.Row) bool { return row.Metrics != nil }):
		return UnmeasuredError{errors.New("nothing could be measured, since everything that was tested responded wrongly or failed")}
	}
	return UnmeasuredError{errors.New("nothing could be measured")}
}
