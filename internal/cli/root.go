// Package cli turns flags into a job's spec, one file a command, and a job's error
// into an exit status.
package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"routebench/internal/job"
	"routebench/internal/progress"
)

// app is the jobs, with the command line that chooses one.
type app struct {
	job.App
	args          []string
	json, verbose bool
}

// Main runs one command line and returns its exit status.
func Main(sources fs.FS, args []string) int {
	a := &app{args: args, App: job.App{
		Sources: sources, Version: version(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Progress: progress.New(os.Stderr, terminalWidth(os.Stderr) > 0), Text: textOptions(os.Stdout),
	}}
	ctx, stop := a.interruptible(context.Background())
	defer stop()
	return a.exitStatus(ctx, a.rootCommand().ExecuteContext(ctx))
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "routebench",
		Short:         "Verified benchmarks of HTTP routers and web frameworks",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	cobra.EnableCommandSorting = false
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", ".LocalFlags.FlagUsagesWrapped 80", 1))
	root.SetArgs(a.args)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, command.CommandPath())
	})
	root.AddCommand(
		a.runCommand(),
		a.loadCommand(),
		a.checkCommand(),
		a.historyCommand(),
		a.routesCommand(),
		a.requestsCommand(),
		a.reportCommand(),
		a.compareCommand(),
		a.listCommand(),
		a.newCommand(),
		a.serveCommand(),
		a.cacheCommand(),
	)
	for _, command := range root.Commands() {
		if tasks[command.Name()] != nil {
			command.SetUsageFunc(usageByTask)
		}
	}
	return root
}
