package cli

import (
	"github.com/spf13/cobra"

	"routebench/internal/job"
	"routebench/internal/workload"
)

// registerTables adds the flags that choose between built-in suites and the user's own routes.
func registerTables(command *cobra.Command, tables *job.Tables) {
	command.Flags().StringSliceVar(&tables.Suites, "suite", nil, "`LIST` of suites and cases, or all (default github)")
	registerUserRoutes(command.Flags(), &tables.User)
	_ = command.RegisterFlagCompletionFunc("suite", func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		words := []string{"all"}
		for _, s := range workload.All() {
			words = append(words, s.Name)
			for _, name := range s.Cases() {
				words = append(words, s.Name+"/"+name)
			}
		}
		return completeList(typed, words)
	})
}
