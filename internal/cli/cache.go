package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"routebench/internal/cache"
)

func (a *app) cacheCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "cache dir|clean",
		Short:     "Show or empty the folder of built subjects",
		Long:      "Show or empty the folder of built subjects. " + cache.Variable + " moves it.",
		ValidArgs: []string{"dir", "clean"},
		RunE: func(_ *cobra.Command, args []string) error {
			store, err := cache.Open()
			switch {
			case err != nil:
			case len(args) == 1 && args[0] == "dir":
				_, err = fmt.Fprintln(a.Stdout, store)
			case len(args) == 1 && args[0] == "clean":
				if err = store.Clean(); err == nil {
					a.Note("Emptied %s", store)
				}
			default:
				err = fmt.Errorf("say 'routebench cache dir' or 'routebench cache clean'")
			}
			return err
		},
	}
}
