package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"routebench/internal/build"
	"routebench/internal/cache"
	"routebench/internal/subject"
)

// selectSubjects resolves -s. Groups leave out the subjects that lack one of needs.
func (a *app) selectSubjects(ctx context.Context, entries []string, needs ...subject.Capability) ([]*subject.Subject, error) {
	catalog, err := subject.NewCatalog(a.sources)
	if err != nil {
		return nil, err
	}
	subjects, err := catalog.Select(entries, needs...)
	if err != nil {
		return nil, err
	}
	store, err := cache.Open()
	if err != nil {
		return nil, err
	}
	return subjects, build.Locate(ctx, store, subjects)
}

func (a *app) build(ctx context.Context, subjects []*subject.Subject) ([]*build.Built, error) {
	store, err := cache.Open()
	if err != nil {
		return nil, err
	}
	builder := build.Builder{Sources: a.sources, Cache: store, Progress: a.progress}
	return builder.BuildAll(ctx, subjects), ctx.Err()
}

func (a *app) completeSubjects(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	catalog, err := subject.NewCatalog(a.sources)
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
