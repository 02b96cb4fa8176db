package subject

import (
	"os"
	"path/filepath"
	"strings"
)

// splitEntry parts an entry of -s at the first @ that follows a subject, since
// folders and revisions may hold one too.
func splitEntry(entry string, isSubject func(string) bool) (name, pick string, found bool) {
	for i, character := range entry {
		if character == '@' && isSubject(entry[:i]) {
			return entry[:i], entry[i+1:], true
		}
	}
	if isSubject(entry) {
		return entry, "", false
	}
	return strings.Cut(entry, "@")
}

func isFolder(entry string) bool {
	return strings.HasPrefix(entry, ".") || strings.ContainsAny(entry, "/"+string(filepath.Separator))
}

// IsPath tells a path after an @ from a version, or from a branch such as feature/x.
func IsPath(pick string) bool {
	return strings.HasPrefix(pick, ".") || strings.HasPrefix(pick, "~") || strings.HasPrefix(pick, "/") || filepath.IsAbs(pick)
}

// splitVariant parts ./mine:variant, but not a folder with a colon in its path.
func splitVariant(entry string) (dir, variant string) {
	dir = ExpandHome(entry)
	colon := strings.LastIndexByte(dir, ':')
	if colon > len(filepath.VolumeName(dir)) && !exists(dir) {
		dir, variant = dir[:colon], dir[colon+1:]
	}
	if filepath.Base(dir) == manifestName {
		dir = filepath.Dir(dir)
	}
	return dir, variant
}

// ExpandHome does what no shell does after a comma or an @.
func ExpandHome(path string) string {
	home, err := os.UserHomeDir()
	if err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		return filepath.Join(home, path[1:])
	}
	return path
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}
