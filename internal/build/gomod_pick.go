package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"routebench/internal/subject"
)

// pickRouter points the module at the router's version or folder. That decides
// its own dependencies, so that pins made for another version do not.
func (m *goModule) pickRouter(s *subject.Subject) (err error) {
	if s.Origin.Picked() {
		m.routerDir = s.Origin.Dir
	}
	if m.ownRouter || m.routerDir == "" && s.Origin.Version == "" {
		return nil
	}
	for _, require := range m.file.Require {
		if require.Indirect || s.Folder == "" {
			err = errors.Join(err, m.file.DropRequire(require.Mod.Path))
		}
	}
	for _, replace := range m.file.Replace {
		if replace.Old.Path == s.Module {
			err = errors.Join(err, m.file.DropReplace(s.Module, replace.Old.Version))
		}
	}
	m.file.Cleanup()
	if s.Origin.Version != "" {
		return errors.Join(err, m.file.AddRequire(s.Module, s.Origin.Version))
	}
	return errors.Join(err, m.file.AddRequire(s.Module, Unreleased(s.Module)), m.file.AddReplace(s.Module, "", m.routerDir, ""), m.adoptSiblings(s))
}

// adoptSiblings follows the router's own replacements by folders, which Go
// ignores in a dependency, and without which a release would be built in their place.
func (m *goModule) adoptSiblings(s *subject.Subject) error {
	path := filepath.Join(m.routerDir, "go.mod")
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("the folder that replaces %s is not a module: %w; correct the replace line in %s", s.Module, err, filepath.Join(s.Folder, "go.mod"))
	}
	router, err := modfile.Parse(path, data, nil)
	if err != nil {
		return err
	}
	home := m.routerDir
	if relative, exported := within(s.Origin.Export, home); exported {
		home = filepath.Join(s.Origin.WorkTree, relative)
	}
	for _, replace := range folderReplacements(router, home) {
		dir := atRevision(s, replace.New.Path)
		if replace.Old.Path != s.Module && exists(dir, "go.mod") {
			err = errors.Join(err, m.file.AddReplace(replace.Old.Path, replace.Old.Version, dir, ""))
		}
	}
	return err
}

// Unreleased is the version under which a module is required when a folder replaces it.
func Unreleased(modulePath string) string {
	_, major, _ := module.SplitPathVersion(modulePath)
	return module.ZeroPseudoVersion(module.PathMajorPrefix(major))
}
