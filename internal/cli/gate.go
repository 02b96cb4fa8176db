package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"routebench/internal/analysis/gate"
	"routebench/internal/report"
	"routebench/internal/result"
	"routebench/internal/subject"
)

// gateFlags are --baseline and --fail-over, which run and load share. A command
// calls register, then withBaseline before it begins, then look for each case.
type gateFlags struct {
	baseline  string
	threshold float64
}

func (f *gateFlags) register(a *app, command *cobra.Command) {
	command.Flags().StringVar(&f.baseline, "baseline", "", "show each other subject's change against `SUBJECT`")
	command.Flags().Func("fail-over", "exit with 1 where a subject is slower than the baseline by over `PERCENT`", func(text string) (err error) {
		f.threshold, err = gate.ParseThreshold(text)
		return err
	})
	_ = command.RegisterFlagCompletionFunc("baseline", a.completeSubjects)
}

// withBaseline finds the baseline among the subjects, or adds it to them.
func (f *gateFlags) withBaseline(ctx context.Context, a *app, subjects []*subject.Subject) ([]*subject.Subject, error) {
	f.baseline = strings.TrimSpace(f.baseline)
	if f.baseline == "" && f.threshold > 0 {
		return nil, errors.New("--fail-over needs --baseline, as in: -s ./mine --baseline ./mine@git:main --fail-over 5%")
	} else if f.baseline == "" {
		return subjects, nil
	}
	at := slices.IndexFunc(subjects, func(s *subject.Subject) bool {
		return strings.TrimRight(s.ID, `/\`) == strings.TrimRight(f.baseline, `/\`) // a shell completes folders with a slash
	})
	if at < 0 {
		added, err := a.selectSubjects(ctx, []string{f.baseline})
		if err != nil {
			return nil, fmt.Errorf("--baseline: %w%s", err, typedAs(subjects, f.baseline))
		}
		if len(added) != 1 || added[0].ID != f.baseline {
			return nil, fmt.Errorf("--baseline takes one subject, and %s is a group", f.baseline)
		}
		subjects, at = append(added, subjects...), 0
	}
	if f.baseline = subjects[at].ID; len(subjects) < 2 {
		return nil, fmt.Errorf("there is nothing to compare with the baseline %s; name another subject in -s", f.baseline)
	}
	return subjects, nil
}

// typedAs helps one who gave a manifest's name where the entry of -s is due.
func typedAs(subjects []*subject.Subject, name string) string {
	for _, s := range subjects {
		if s.FullName() == name {
			return " (write it as in -s: " + s.ID + ")"
		}
	}
	return ""
}

// look records the gate in the result, and returns the Look for one of so many
// cases. Without a baseline, that does nothing.
func (f *gateFlags) look(m *measurement, c result.Case, cases, rounds int) func(rows []result.Row, look int) (moreRounds int) {
	if m.document.Settings.Baseline = f.baseline; f.threshold > 0 {
		m.document.Gate = &result.Gate{Threshold: f.threshold, Outcome: result.Inconclusive}
	}
	g := gate.Gate{Baseline: f.baseline, Threshold: f.threshold, Cases: cases, Rounds: rounds}
	return func(rows []result.Row, look int) int {
		more := g.Look(c, rows, look)
		if more > 0 {
			m.progress.Describe(fmt.Sprintf("%s: %d more rounds", c.Name, more))
		}
		return more
	}
}

// gateOutcome gives the exit status that the baseline and the gate call for.
func (m *measurement) gateOutcome() error {
	document := m.document
	regressed := document.Gate != nil && document.Gate.Outcome == result.Regression
	if row := gate.Unmeasured(document); row != nil && !regressed {
		return exitError{exitUnmeasured, fmt.Errorf("the baseline %s could not be measured in %s: %s", row.ID, row.Case, report.WhyUnranked(*row))}
	}
	gaps, _ := gate.Gaps(document)
	for _, row := range gaps {
		m.note("Nothing was compared in %s, where the baseline is %s", row.Case, report.WhyUnranked(row))
	}
	switch {
	case regressed:
		return exitError{exitRegression, errors.New("the gate found a regression")}
	case document.Gate != nil && document.Gate.Outcome == result.Inconclusive:
		return exitError{exitInconclusive, errors.New("the gate is inconclusive")}
	}
	return nil
}
