package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"routebench/internal/printable"
	"routebench/internal/scaffold"
	"routebench/internal/subject"
)

func (a *app) newCommand() *cobra.Command {
	var plan scaffold.Plan
	var original string
	command := &cobra.Command{
		Use:   "new DIR",
		Short: "Write a subject folder for your own router or server",
		Example: `  routebench new mine
  routebench new bench --router .
  routebench new --copy chi old-chi
  routebench new --server myserver`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("new takes one folder, as in 'routebench new mine'")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if plan.Dir = args[0]; original != "" {
				subjects, err := a.selectSubjects(command.Context(), []string{original})
				if err != nil {
					return fmt.Errorf("--copy: %w", err)
				}
				if plan.From = subjects[0]; plan.From.Folder != "" || plan.From.Name != original {
					return fmt.Errorf("--copy takes the plain name of one built-in subject, such as chi, and not %q", original)
				}
			}
			if err := scaffold.Write(a.sources, plan); err != nil {
				return err
			}
			a.note("%s", nextSteps(plan))
			return nil
		},
	}
	command.Flags().BoolVar(&plan.Server, "server", false, "write a manifest and an example for a server in any language")
	command.Flags().StringVar(&plan.Router, "router", "", "depend on the Go module in `DIR`, which need not be published")
	command.Flags().StringVar(&original, "copy", "", "start from a copy of the built-in `SUBJECT`")
	command.MarkFlagsMutuallyExclusive("server", "copy")
	_ = command.MarkFlagDirname("router")
	_ = command.RegisterFlagCompletionFunc("copy", a.completeSubjects)
	return command
}

func nextSteps(plan scaffold.Plan) string {
	entry := filepath.Clean(plan.Dir)
	if !filepath.IsAbs(entry) && !strings.HasPrefix(entry, ".") {
		entry = "./" + entry
	}
	edit, measure := "Put your router in "+filepath.Join(plan.Dir, "main.go"), "run -s "+printable.ShellWord(entry+",popular")
	if plan.Server || plan.From != nil && !plan.From.Can(subject.RunInProcess) {
		edit, measure = "Put your server's commands in "+filepath.Join(plan.Dir, "subject.toml"), "load -s "+printable.ShellWord(entry+",servemux")
	}
	return fmt.Sprintf("Wrote %s, which runs as it is. %s, then:\n\n  routebench check -s %s\n  routebench %s", plan.Dir, edit, printable.ShellWord(entry), measure)
}
