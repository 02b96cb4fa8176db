package history

import (
	"errors"
	"slices"

	"routebench/internal/result"
)

// Join makes one history of those that --append wrote. Each row is a ratio to the one
// anchor within its own run, so they may come from different machines.
func Join(documents []*result.Document) (*result.Document, error) {
	documents = slices.SortedStableFunc(slices.Values(documents), func(a, b *result.Document) int { return a.Started.Compare(b.Started) })
	joined := *documents[len(documents)-1]
	joined.Revisions, joined.Subjects, joined.Cases, joined.Results = nil, nil, nil, nil
	joined.Steps, joined.Creep, joined.Unclear = []result.Step{}, nil, nil
	ids := map[string]string{} // by revision, since the subject's folder may have been written in several ways
	for _, d := range documents {
		if d.Revisions[0].Name != documents[0].Revisions[0].Name {
			return nil, errors.New("its results start from different revisions, so they are no series; name one of them")
		}
		for _, revision := range d.Revisions {
			if ids[revision.Name] == "" {
				ids[revision.Name], joined.Revisions = revision.ID, append(joined.Revisions, revision)
			}
			own := d.Subject(revision.ID)
			own.ID = ids[revision.Name]
			for _, row := range d.Results {
				if row.ID == revision.ID {
					row.ID, joined.Subjects = own.ID, putBy(joined.Subjects, func(s result.Subject) bool { return s.ID == own.ID }, own)
					joined.Results = putBy(joined.Results, func(r result.Row) bool { return r.ID == row.ID && d.CaseOf(r).Holds(row) }, row)
				}
			}
		}
		for _, c := range d.Cases {
			joined.Cases = putBy(joined.Cases, func(known result.Case) bool { return known.Name == c.Name && known.Params.Equal(c.Params) }, c)
		}
		joined.Steps, joined.Creep, joined.Unclear = putSteps(joined.Steps, d.Steps), putSteps(joined.Creep, d.Creep), putSteps(joined.Unclear, d.Unclear)
	}
	slices.SortStableFunc(joined.Revisions[1:], func(a, b result.Revision) int { return a.Date.Compare(b.Date) })
	joined.Settings.Baseline, joined.Joined = joined.Revisions[0].ID, len(documents)
	return &joined, nil
}

// putBy lets an item take the place of the one that is the same, or adds it.
func putBy[T any](items []T, same func(T) bool, item T) []T {
	if at := slices.IndexFunc(items, same); at >= 0 {
		items[at] = item
		return items
	}
	return append(items, item)
}

// putSteps keeps the latest of those that start at one revision.
func putSteps(steps, later []result.Step) []result.Step {
	for _, step := range later {
		steps = putBy(steps, func(known result.Step) bool {
			return known.From == step.From && known.Metric == step.Metric && known.Case == step.Case && known.Params.Equal(step.Params)
		}, step)
	}
	return steps
}
