package job

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"routebench/internal/printable"
	"routebench/internal/scaffold"
	"routebench/internal/subject"
)

// New writes a subject folder. original, if not empty, names the built-in subject to copy.
func (a *App) New(ctx context.Context, plan scaffold.Plan, original string) error {
	if original != "" {
		subjects, err := a.selectSubjects(ctx, []string{original})
		if err != nil {
			return fmt.Errorf("--copy: %w", err)
		}
		plan.From = subjects[0]
		if plan.From.Folder != "" || plan.From.Name != original {
			return fmt.Errorf("--copy takes the plain name of one built-in subject, such as chi, and not %q", original)
		}
	}
	if err := scaffold.Write(a.Sources, plan); err != nil {
		return err
	}
	a.Note("%s", nextSteps(plan))
	return nil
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
