package cli

import (
	"github.com/spf13/cobra"

	"routebench/internal/analysis/gate"
	"routebench/internal/job"
)

// registerGate adds --baseline and --fail-over, which run and load share.
func (a *app) registerGate(command *cobra.Command, g *job.Gate) {
	command.Flags().StringVar(&g.Baseline, "baseline", "", "show each other subject's change against `SUBJECT`")
	registerThreshold(command, &g.Threshold, "the baseline")
	_ = command.RegisterFlagCompletionFunc("baseline", a.completeSubjects)
}

func registerThreshold(command *cobra.Command, threshold *float64, against string) {
	command.Flags().Func("fail-over", "exit with 1 where a subject is slower than "+against+" by over `PERCENT`", func(text string) (err error) {
		*threshold, err = gate.ParseThreshold(text)
		return err
	})
}
