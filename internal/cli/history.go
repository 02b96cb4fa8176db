package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"routebench/internal/job"
)

func (a *app) historyCommand() *cobra.Command {
	var f loadFlags
	var spec job.HistorySpec
	var overTCP []string
	command := &cobra.Command{
		Use:   "history SUBJECT@RANGE",
		Short: "Find the releases or commits at which a subject got slower or faster",
		Long: `Find the releases or commits at which a subject got slower or faster, as in

  routebench history chi@v5.0.7..v5.2.3
  routebench history ./bench@git:v1.0..main

A Go router is measured in process, as by run. A server is measured over TCP, as
by load, and so is a Go router if you give a flag that only load has.`,
		ValidArgsFunction: a.completeSubjects,
		RunE: func(command *cobra.Command, args []string) error {
			given := command.Flags().Changed
			if !given("subjects") {
				f.Subjects = nil
			}
			if f.Subjects = append(f.Subjects, args...); len(f.Subjects) != 1 {
				return errors.New("name one subject with a range, as in 'routebench history chi@v5.0.7..v5.2.3'")
			}
			err := firstBroken([]flagRule{
				{true, firstOf(given)("baseline", "fail-over", "profile"), "--%s is for two revisions; find them with history, then give that flag to 'routebench run -s SUBJECT@NEW --baseline SUBJECT@OLD'"},
				{given("append"), firstOf(given)("out"), "--append chooses the result's folder, so leave out --%s"},
				{spec.Append == "", firstOf(given)("append"), "--%s needs the name of a folder"},
				{spec.Procs < 1, firstOf(given)("procs"), "--%s must be from 1 to 1024"},
			})
			if err != nil {
				return err
			}
			if err := f.completeSettings(given); err != nil {
				return err
			}
			f.Command = a.recorded(command)
			spec.LoadSpec, spec.OverTCP = f.LoadSpec, firstOf(given)(overTCP...) != ""
			return a.History(command.Context(), spec)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&spec.Append, "append", "", "add the range's last revision to the series in `DIR`; 'routebench report DIR' draws the series")
	a.registerCommon(command, &f.Common)
	registerTables(command, &f.Tables)
	flags.Lookup("suite").Usage = "`LIST` of suites and cases, or all (default github/all)"
	flags.DurationVarP(&f.Settings.Duration, "duration", "d", 0, "measured `TIME` for each revision in each run (default as in run or load)")
	flags.IntVar(&f.Settings.Rounds, "rounds", 0, "`N` rounds in each run, each with fresh processes (default as in run or load)")
	flags.DurationVar(&f.Settings.Slice, "slice", 0, "`TIME` for which a subject runs before the next takes its turn (default as in run or load)")
	flags.IntVar(&spec.Procs, "procs", 0, "GOMAXPROCS `N` in process (default 1, and every CPU in the parallel suite)")
	shared := map[string]bool{}
	flags.VisitAll(func(flag *pflag.Flag) { shared[flag.Name] = true })
	f.registerTraffic(command)
	flags.VisitAll(func(flag *pflag.Flag) {
		if !shared[flag.Name] {
			overTCP = append(overTCP, flag.Name)
		}
	})
	for _, refused := range []string{"baseline", "fail-over", "profile"} {
		flags.String(refused, "", "")
		_ = flags.MarkHidden(refused)
	}
	_ = flags.MarkHidden("subjects")
	_ = command.MarkFlagDirname("append")
	return command
}
