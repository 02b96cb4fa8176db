package cli

import (
	"github.com/spf13/cobra"
)

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "Show the subjects, groups and suites, and what can run here",
		Args:  noArguments,
		RunE:  func(command *cobra.Command, _ []string) error { return a.List(command.Context()) },
	}
}
