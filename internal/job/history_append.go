package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"routebench/internal/analysis/history"
	"routebench/internal/build"
	"routebench/internal/report"
	"routebench/internal/result"
	"routebench/internal/subject"
)

// openSeries joins the results that --append wrote into a folder. It returns nil where there are none.
func openSeries(dir string) (*result.Document, error) {
	entries, _ := os.ReadDir(dir)
	var documents []*result.Document
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name(), result.DocumentName)
		if _, err := os.Stat(path); err != nil {
			continue
		}
		document, err := result.Open(path)
		if err != nil {
			return nil, err
		}
		if !document.Partial && len(document.Revisions) > 0 {
			documents = append(documents, document)
		}
	}
	if documents == nil {
		return nil, nil
	}
	series, err := history.Join(documents)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return series, nil
}

func holdsOneResult(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, result.DocumentName))
	return err == nil
}

// planAppend measures today's revision with the series' anchor, with its latest revision,
// to find a step since then, and with its last step, to find creep. It names the result's folder.
func planAppend(ctx context.Context, lineage *build.Lineage, s *subject.Subject, dir string) (p plan, out string, err error) {
	if holdsOneResult(dir) {
		return p, "", fmt.Errorf("%s holds one result and no series; give --append a folder of its own", dir)
	}
	series, err := openSeries(dir)
	if err != nil {
		return p, "", err
	}
	one := func(name string) (result.Revision, error) {
		revisions, err := lineage.Between(ctx, name, name)
		if err != nil {
			return result.Revision{}, err
		}
		return revisions[0], nil
	}
	today, err := one(lineage.To)
	if err != nil {
		return p, "", err
	}
	marks := slices.Repeat([]string{cmp.Or(lineage.From, today.Name)}, 3)
	if series != nil {
		if name := series.Subjects[0].Name; name != s.FullName() {
			return p, "", fmt.Errorf("%s is the series of %s; give --append another folder", dir, name)
		}
		marks = landmarks(series, today)
	}
	places := make([]int, len(marks))
	for i, name := range marks {
		revision, err := one(name)
		if err != nil {
			return p, "", fmt.Errorf("the series needs its earlier revisions: %w", err)
		}
		if i == 0 || name != marks[i-1] {
			p.revisions = append(p.revisions, revision)
		}
		places[i] = len(p.revisions) - 1
	}
	since, err := lineage.Between(ctx, marks[2], today.Name)
	if errors.Is(err, build.ErrUnrelated) && series != nil { // the branch was rewritten
		since, err = []result.Revision{{}, today}, nil
	}
	if err != nil {
		return p, "", err
	}
	p.revisions, p.creepFrom, p.stepsFrom = append(p.revisions, since[1:]...), places[1], places[2]
	p.sample = slices.Compact(append(places, len(p.revisions)-1))
	return p, filepath.Join(dir, time.Now().UTC().Format("2006-01-02-150405.000")+"-"+today.Short()), nil
}

// landmarks names the anchor, the end of the last step in time, and the last revision that was measured before today's.
func landmarks(series *result.Document, today result.Revision) []string {
	marks := slices.Repeat([]string{series.Revisions[0].Name}, 3)
	for _, revision := range series.Revisions {
		if revision.Name == today.Name || revision.Date.After(today.Date) {
			break
		}
		if slices.ContainsFunc(series.Results, func(row result.Row) bool { return row.ID == revision.ID && row.Change != nil }) {
			marks[2] = revision.Name
		}
		if slices.ContainsFunc(slices.Concat(series.Steps, series.Unclear), func(step result.Step) bool { return step.To == revision.Name && step.Metric != result.AllocsPerRequest }) {
			marks[1], marks[2] = revision.Name, revision.Name
		}
	}
	return marks
}

func (a *App) drawSeries(dir string) error {
	series, err := openSeries(dir)
	if err != nil {
		return err
	}
	err = result.Folder(dir).Write(result.PageName, func(w io.Writer) error { return report.HTML(w, []*result.Document{series}) })
	if err == nil {
		a.Note("The whole series is in %s", filepath.Join(dir, result.PageName))
	}
	return err
}
