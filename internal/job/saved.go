package job

import (
	"errors"
	"fmt"

	"routebench/internal/analysis/compare"
	"routebench/internal/report"
	"routebench/internal/result"
)

// ReportSpec says how saved results are drawn.
type ReportSpec struct {
	Format  string
	Cases   []string // all where empty
	Verbose bool
}

// Report draws saved results.
func (a *App) Report(paths []string, spec ReportSpec) error {
	if len(paths) == 0 {
		return errors.New("name a result.json, or its folder, such as one in routebench-results")
	}
	var docs []*result.Document
	for _, path := range paths {
		doc, err := result.Open(path)
		if err != nil {
			return err
		}
		docs = append(docs, doc)
	}
	docs, err := report.PickCases(docs, spec.Cases)
	if err != nil {
		return err
	}
	return report.Write(a.Stdout, spec.Format, docs, a.textOptions(spec.Verbose))
}

// Compare shows what changed between two saved results.
func (a *App) Compare(oldPath, newPath string) error {
	before, err := result.Open(oldPath)
	if err != nil {
		return err
	}
	after, err := result.Open(newPath)
	if err != nil {
		return err
	}
	comparison, err := compare.New(before, after)
	if err != nil {
		return err
	}
	if _, err = fmt.Fprint(a.Stdout, report.Comparison(comparison, a.Text.Width)); err == nil && comparison.Empty() {
		return UnmeasuredError{errors.New("nothing could be compared; measure the same subjects twice with the same table and settings")}
	}
	return err
}
