package cli

import (
	"github.com/spf13/cobra"

	"routebench/internal/job"
)

func (a *app) checkCommand() *cobra.Command {
	var spec job.CheckSpec
	command := &cobra.Command{
		Use:   "check",
		Short: "Verify subjects and compare their behaviour, without timing",
		Example: `  routebench check -s all --suite all
  routebench check --routes openapi.yaml
  routebench check --from gorilla -s chi --routes openapi.yaml`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			spec.Command = a.recorded(command)
			return a.Check(command.Context(), spec)
		},
	}
	a.registerCommon(command, &spec.Common)
	registerTables(command, &spec.Tables)
	command.Flags().StringVar(&spec.From, "from", "", "show only what would change in a move from `SUBJECT`")
	registerProtocol(command.Flags(), &spec.Protocol)
	_ = command.RegisterFlagCompletionFunc("from", a.completeSubjects)
	return command
}
