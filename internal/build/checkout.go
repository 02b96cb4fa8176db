package build

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"routebench/internal/subject"
)

// searchDepth is how far below the top of a checkout a module is looked for.
const searchDepth = 4

func checkoutAt(path string) (string, error) {
	root, err := filepath.Abs(subject.ExpandHome(path))
	if err == nil && !isFolder(root) {
		err = fmt.Errorf("%s is not a folder; a path after @ starts from the current folder", path)
	}
	return root, err
}

func findCheckout(s *subject.Subject, module goModule, path string) (string, error) {
	root, err := checkoutAt(path)
	if err != nil {
		return "", err
	}
	return findRouter(s, module, root, "", path)
}

// findRouter finds the router's folder in a tree: at the usual place, at the top,
// or at one place below it. Errors name the tree as shownAs.
func findRouter(s *subject.Subject, module goModule, root, usual, shownAs string) (string, error) {
	holdsRouter := func(dir string) bool { return ModuleAt(dir) == s.Module }
	if module.ownRouter {
		holdsRouter = func(dir string) bool {
			manifest, err := subject.ReadManifest(os.DirFS(dir), "")
			return err == nil && (manifest.Name == s.Name || dir == root && manifest.Module == s.Module)
		}
	}
	for _, dir := range []string{filepath.Join(root, usual), root} {
		if holdsRouter(dir) {
			return dir, nil
		}
	}
	found := slices.DeleteFunc(foldersBelow(root), func(dir string) bool { return !holdsRouter(filepath.Join(root, dir)) })
	switch other := ModuleAt(root); {
	case len(found) == 1:
		return filepath.Join(root, found[0]), nil
	case len(found) > 1:
		return "", fmt.Errorf("%s holds the router more than once, in %s and in %s; name one of them", shownAs, found[0], found[1])
	case module.ownRouter:
		return "", fmt.Errorf("%s holds no subject named %s; as the subject links no module %s from elsewhere, @ picks a copy of its folder; "+
			"to pick a router's checkout, set module in subject.toml to that router's module path", shownAs, s.Name, s.Module)
	case other != "":
		return "", fmt.Errorf("%s is a checkout of the module %s, not of %s; name a checkout of that module", shownAs, other, s.Module)
	}
	return "", fmt.Errorf("%s holds no go.mod for %s; if it is that router, run 'go mod init %s' in it", shownAs, s.Module, s.Module)
}

func foldersBelow(root string) []string {
	var folders []string
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || path == "." {
			return nil
		}
		name := entry.Name()
		if name[0] == '.' || name == "vendor" || name == "node_modules" || strings.Count(path, "/") >= searchDepth {
			return fs.SkipDir
		}
		folders = append(folders, path)
		return nil
	})
	return folders
}

// ModuleAt is the module path that a folder's go.mod declares, or empty.
func ModuleAt(dir string) string {
	data, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	return modfile.ModulePath(data)
}

// enclosingModule is the nearest folder above dir that holds a go.mod, or empty.
func enclosingModule(dir string) string {
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		if exists(parent, "go.mod") {
			return parent
		}
	}
	return ""
}
