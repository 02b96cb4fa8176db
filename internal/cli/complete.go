package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"routebench/internal/subject"
)

func (a *app) completeSubjects(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	catalog, err := subject.NewCatalog(a.Sources)
	if err != nil || strings.HasPrefix(typed, ".") || strings.HasPrefix(typed, "/") {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return completeList(typed, append(catalog.Names(), catalog.Groups()...))
}

// completeList completes the last entry of a comma-separated list.
func completeList(typed string, words []string) ([]string, cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndexByte(typed, ',')+1]
	var completions []string
	for _, word := range words {
		if strings.HasPrefix(earlier+word, typed) {
			completions = append(completions, earlier+word)
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}

// completeListFlag completes a flag that takes a list of fixed words.
func completeListFlag(command *cobra.Command, flag string, words []string) {
	_ = command.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completeList(typed, words)
	})
}
