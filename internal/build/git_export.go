package build

import (
	"context"
	"errors"
	"fmt"
	"os"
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
type tree struct {
	Path, Commit string
	gitDir       string
}

// git works on the tree's repository, whose own work tree may have moved or gone.
func (t tree) git(ctx context.Context, dir, index string, args ...string) (string, error) {
	return git(ctx, dir, index, append([]string{"--git-dir=" + t.gitDir, "--work-tree=."}, args...)...)
}

// treesOf lists a commit and its submodules at any depth, and apart from them those that were never fetched.
func treesOf(ctx context.Context, workTree string, top tree) (trees []tree, absent []string) {
	trees = []tree{top}
	listing, _ := top.git(ctx, workTree, "", "ls-tree", "-r", "-z", "--full-tree", top.Commit)
	for entry := range strings.SplitSeq(listing, "\x00") {
		link, isSubmodule := strings.CutPrefix(entry, "160000 commit ")
		if !isSubmodule {
			continue
		}
		commit, path, _ := strings.Cut(link, "\t")
		if found, fetched := top.submodule(ctx, workTree, path, commit); fetched {
			inner, missing := treesOf(ctx, workTree, found)
			trees, absent = append(trees, inner...), append(absent, missing...)
		} else {
			absent = append(absent, top.Path+path)
		}
	}
	return trees, absent
}

// submodule looks where it is checked out, and where git keeps it by its name.
func (t tree) submodule(ctx context.Context, workTree, path, commit string) (_ tree, fetched bool) {
	places := []string{filepath.Join(workTree, t.Path, path, ".git")}
	paths, _ := t.git(ctx, workTree, "", "config", "-z", "--blob", t.Commit+":.gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for setting := range strings.SplitSeq(paths, "\x00") {
		if key, isThis := strings.CutSuffix(setting, ".path\n"+path); isThis {
			kept, _ := t.git(ctx, workTree, "", "rev-parse", "--absolute-git-dir")
			places = append(places, filepath.Join(kept, "modules", strings.TrimPrefix(key, "submodule.")))
		}
	}
	for _, place := range places {
		found := tree{t.Path + path + "/", commit, place}
		if _, err := found.git(ctx, workTree, "", "cat-file", "-e", commit); err == nil {
			return found, true
		}
	}
	return tree{}, false
}

// exportRevision copies a commit's files into the cache. It goes through an index of
// its own, because git archive leaves out what is marked export-ignore.
func exportRevision(ctx context.Context, o *subject.Origin, store cache.Cache, revision string) error {
	commit, err := findCommit(ctx, o.WorkTree, revision)
	if err != nil {
		return err
	}
	var trees []tree
	trees, o.Absent = treesOf(ctx, o.WorkTree, tree{Commit: commit, gitDir: filepath.Join(o.WorkTree, ".git")})
	o.Revision = describeCommit(ctx, o.WorkTree, commit)
	entry, err := store.Entry(ctx, "git", cache.Key(trees), func(dir string) error {
		for i, t := range trees {
			target, index := filepath.Join(dir, "tree", t.Path), filepath.Join(dir, fmt.Sprint("index", i))
			if err := os.MkdirAll(target, 0o755); err != nil {
				return err
			}
			if _, err := t.git(ctx, target, index, "read-tree", t.Commit); err != nil {
				return err
			}
			if _, err := t.git(ctx, target, index, "checkout-index", "--all"); err != nil {
				return err
			}
		}
		return nil
	})
	o.Export = filepath.Join(entry, "tree")
	return err
}
