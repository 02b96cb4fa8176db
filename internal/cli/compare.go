package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"routebench/internal/analysis/compare"
	"routebench/internal/report"
	"routebench/internal/result"
)

func (a *app) compareCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "compare OLD NEW",
		Short:   "Show what changed between two saved results",
		Example: "  routebench run --out before\n  routebench run --out after\n  routebench compare before after",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("compare takes two results, the old and the new: each a result.json or its folder")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return a.compare(args[0], args[1]) },
	}
}

func (a *app) compare(oldPath, newPath string) error {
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
	if _, err = fmt.Fprint(a.stdout, report.Comparison(comparison, a.textOptions(false).Width)); err == nil && comparison.Empty() {
		return exitError{exitUnmeasured, errors.New("nothing could be compared; measure the same subjects twice with the same table and settings")}
	}
	return err
}
