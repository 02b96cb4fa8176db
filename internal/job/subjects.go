package job

import (
	"context"

	"routebench/internal/build"
	"routebench/internal/cache"
	"routebench/internal/subject"
)

// nameSubjects is selectSubjects without looking for what follows an @.
func (a *App) nameSubjects(entries []string, needs ...subject.Capability) ([]*subject.Subject, error) {
	catalog, err := subject.NewCatalog(a.Sources)
	if err != nil {
		return nil, err
	}
	return catalog.Select(entries, needs...)
}

// selectSubjects resolves -s. Groups leave out the subjects that lack one of needs.
func (a *App) selectSubjects(ctx context.Context, entries []string, needs ...subject.Capability) ([]*subject.Subject, error) {
	subjects, err := a.nameSubjects(entries, needs...)
	if err != nil {
		return nil, err
	}
	store, err := cache.Open()
	if err != nil {
		return nil, err
	}
	return subjects, build.Locate(ctx, store, subjects)
}

func (a *App) builder(elsewhere build.Platform) (*build.Builder, error) {
	store, err := cache.Open()
	return &build.Builder{Sources: a.Sources, Cache: store, Progress: a.Progress, Elsewhere: elsewhere, Rebuild: a.Rebuild}, err
}

func (a *App) build(ctx context.Context, subjects []*subject.Subject) ([]*build.Built, error) {
	return a.buildFor(ctx, build.Platform{}, subjects)
}

func (a *App) buildFor(ctx context.Context, elsewhere build.Platform, subjects []*subject.Subject) ([]*build.Built, error) {
	builder, err := a.builder(elsewhere)
	if err != nil {
		return nil, err
	}
	return builder.BuildAll(ctx, subjects), ctx.Err()
}
