package build

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"routebench/internal/cache"
	"routebench/internal/subject"
)

var errRange = errors.New("this is a range, and a subject is one revision; 'routebench history' measures a range")

func findCommit(ctx context.Context, workTree, revision string) (string, error) {
	if revision == "" || revision[0] == '-' {
		return "", errors.New("git: takes a revision, as in @git:main")
	} else if strings.Contains(revision, "..") && !strings.HasPrefix(revision, ":/") {
		return "", errRange
	}
	object, err := git(ctx, workTree, "", "rev-parse", "--verify", revision)
	if err == nil {
		object, err = git(ctx, workTree, "", "rev-parse", "--verify", object+"^{commit}")
	}
	if err != nil {
		return "", fmt.Errorf("the repository %s has no revision %q; a fresh or shallow clone may need origin/BRANCH, or 'git fetch'", workTree, revision)
	}
	return object, nil
}

// tree is a commit of the repository, or of a submodule at this path in it.
type tree struct{ Path, Commit string }

// treesOf lists a commit and its submodules at any depth, and apart from them those that were never fetched.
func treesOf(ctx context.Context, workTree string, top tree) (trees []tree, absent []string) {
	dir := filepath.Join(workTree, top.Path)
	listing, err := git(ctx, dir, "", "ls-tree", "-r", "-z", top.Commit)
	if top.Path != "" && (err != nil || !exists(dir, ".git")) {
		return nil, []string{strings.TrimSuffix(top.Path, "/")}
	}
	trees = []tree{top}
	for entry := range strings.SplitSeq(listing, "\x00") {
		if link, isSubmodule := strings.CutPrefix(entry, "160000 commit "); isSubmodule {
			commit, path, _ := strings.Cut(link, "\t")
			inner, missing := treesOf(ctx, workTree, tree{top.Path + path + "/", commit})
			trees, absent = append(trees, inner...), append(absent, missing...)
		}
	}
	return trees, absent
}

// exportRevision copies a commit's files into the cache. It goes through an index of
// its own, because git archive leaves out what is marked export-ignore.
func exportRevision(ctx context.Context, o *subject.Origin, store cache.Cache, revision string) error {
	commit, err := findCommit(ctx, o.WorkTree, revision)
	if err != nil {
		return err
	}
	var trees []tree
	trees, o.Absent = treesOf(ctx, o.WorkTree, tree{Commit: commit})
	o.Revision = describeCommit(ctx, o.WorkTree, commit)
	entry, err := store.Entry(ctx, "git", cache.Key(trees), func(dir string) error {
		for i, t := range trees {
			repository, index := filepath.Join(o.WorkTree, t.Path), filepath.Join(dir, fmt.Sprint("index", i))
			if _, err := git(ctx, repository, index, "read-tree", t.Commit); err != nil {
				return err
			}
			if _, err := git(ctx, repository, index, "checkout-index", "--all", "--prefix="+filepath.ToSlash(dir)+"/tree/"+t.Path); err != nil {
				return err
			}
		}
		return nil
	})
	o.Export = filepath.Join(entry, "tree")
	return err
}
