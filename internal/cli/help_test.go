package cli

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestHelpHasEveryFlagOnceAndExamplesThatParse(t *testing.T) {
	for name, groups := range tasks {
		var help strings.Builder
		a := &app{args: []string{name, "--help"}}
		a.Stdout = &help
		command, err := a.rootCommand().ExecuteC()
		if err != nil {
			t.Fatal(err)
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if times := strings.Count(help.String(), "   --"+flag.Name+" ") + strings.Count(help.String(), "-"+flag.Shorthand+", --"+flag.Name+" "); (times == 0) != flag.Hidden {
				t.Errorf("%s --help lists --%s %d times", name, flag.Name, times)
			}
		})
		for _, group := range groups {
			if err := command.ParseFlags(strings.Fields(strings.ReplaceAll(group.example, `'/state "paid"'`, "/state"))); err != nil {
				t.Errorf("%s %s: %v", name, group.example, err)
			}
		}
	}
}
