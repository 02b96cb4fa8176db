package job

import (
	"context"

	"routebench/internal/build"
	"routebench/internal/cache"
	"routebench/internal/subject"
)

// selectSubjects resolves -s. Groups leave out the subjects that lack one of needs.
func (a *App) selectSubjects(ctx context.Context, entries []string, needs ...subject.Capability) ([]*subject.Subject, error) {
	catalog, err := subject.NewCatalog(a.Sources)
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

func (a *App) build(ctx context.Context, subjects []*subject.Subject) ([]*build.Built, error) {
	store, err := cache.Open()
	if err != nil {
		return nil, err
	}
	builder := build.Builder{Sources: a.Sources, Cache: store, Progress: a.Progress}
	return builder.BuildAll(ctx, subjects), ctx.Err()
}
