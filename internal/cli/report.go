package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"routebench/internal/job"
	"routebench/internal/report"
)

func (a *app) reportCommand() *cobra.Command {
	var spec job.ReportSpec
	command := &cobra.Command{
		Use:   "report RESULT...",
		Short: "Draw saved results as text, a page, Markdown, JUnit or another format",
		Long:  "Draw saved results to standard output. A RESULT is a result.json, or the folder that holds one.",
		Example: `  routebench report before after --format html > both.html
  routebench report mine --format svg --case github/all > ranking.svg
  routebench report mine --format gobench | benchstat -col /subject -
  routebench report mine --format junit > routebench.xml`,
		RunE: func(_ *cobra.Command, paths []string) error {
			if spec.Cases != nil && report.Judges(spec.Format) {
				return fmt.Errorf("--format %s gives the outcome of the whole result, and --case could hide a failure; leave it out", spec.Format)
			}
			return a.Report(paths, spec)
		},
	}
	flags := command.Flags()
	flags.StringVar(&spec.Format, "format", "text", "`FORMAT`: "+strings.Join(report.Formats, ", "))
	flags.StringSliceVar(&spec.Cases, "case", nil, "draw only this `LIST` of cases (github/all), suites (github) or scenarios (hello)")
	flags.BoolVarP(&spec.Verbose, "verbose", "v", false, "print every problem, not a few of each kind")
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(report.Formats, cobra.ShellCompDirectiveNoFileComp))
	return command
}
