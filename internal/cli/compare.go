package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

func (a *app) compareCommand() *cobra.Command {
	var threshold float64
	command := &cobra.Command{
		Use:     "compare OLD NEW",
		Short:   "Show what changed between two saved results",
		Example: "  routebench run --out before\n  routebench run --out after\n  routebench compare before after --fail-over 20%",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("compare takes two results, the old and the new: each a result.json or its folder")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return a.Compare(args[0], args[1], threshold) },
	}
	registerThreshold(command, &threshold, "the old result")
	return command
}
