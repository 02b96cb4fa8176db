package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"routebench/internal/importer"
	"routebench/internal/verify"
	"routebench/internal/workload"
)

// tableFlags choose between built-in suites and the user's own routes.
type tableFlags struct {
	suites []string
	user   userRoutes
}

func (f *tableFlags) register(command *cobra.Command) {
	command.Flags().StringSliceVar(&f.suites, "suite", nil, "`LIST` of suites and cases, or all (default github)")
	f.user.register(command.Flags())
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

func (f *tableFlags) given() bool { return f.suites != nil || f.user.given() }

// tables is what tableFlags chose: built-in cases, or else a user's routes.
type tables struct {
	builtIn []workload.Case
	user    *importer.Routes
}

func (f *tableFlags) load(a *app, seed uint64) (t tables, err error) {
	switch {
	case f.suites != nil && f.user.given():
		err = errors.New("give either --suite or --routes, not both")
	case f.user.given():
		t.user, err = f.user.load(a)
	case f.suites == nil:
		t.builtIn, err = workload.Select([]string{"github"}, seed)
	default:
		t.builtIn, err = workload.Select(f.suites, seed)
	}
	return t, err
}

// cases lists the cases. Those of a user's routes depend on what the subjects serve.
func (t tables) cases(ctx context.Context, a *app, checker *verify.Checker) []workload.Case {
	if t.user == nil {
		return t.builtIn
	}
	a.note("Verifying each subject on your %s", count(len(t.user.Table), "route"))
	return checker.UserCases(ctx, t.user.Table, t.user.Traffic)
}
