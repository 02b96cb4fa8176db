package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"routebench/internal/job"
)

// registerCommon adds the flags that run, load and check share.
func (a *app) registerCommon(command *cobra.Command, common *job.Common) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVarP(&common.Subjects, "subjects", "s", []string{"popular"}, "`LIST` of names, groups and subject folders")
	flags.Uint64Var(&common.Seed, "seed", 1, "seed `N` for the requests and the order of turns")
	flags.StringVar(&common.Out, "out", "", "write result.json and report.html into `DIR` (default a new folder in routebench-results)")
	flags.BoolVar(&common.JSON, "json", false, "print the result document in place of the tables")
	flags.BoolVarP(&common.Verbose, "verbose", "v", false, "print every problem, not a few of each kind")
	a.registerRebuild(command)
	flags.Lookup("subjects").DefValue = "popular"
	_ = command.RegisterFlagCompletionFunc("subjects", a.completeSubjects)
}

func (a *app) registerRebuild(command *cobra.Command) {
	command.Flags().BoolVar(&a.Rebuild, "rebuild", false, "rebuild the subjects even if they are cached")
}

// recorded is the command line as a result keeps it: the command first, and no secrets.
func (a *app) recorded(command *cobra.Command) []string {
	args := hideSecrets(a.args)
	if at := slices.Index(args, command.Name()); at >= 0 {
		args = slices.Delete(args, at, at+1)
	}
	return append([]string{command.Name()}, args...)
}

// noArguments catches the commonest slip: a subject or file without its flag.
func noArguments(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return fmt.Errorf("%q has no flag before it, and lists take commas without spaces; see '%s --help'", args[0], command.CommandPath())
}
