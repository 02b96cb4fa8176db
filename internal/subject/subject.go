// Package subject finds the routers and servers that a user names, and builds
// each alone, with its own dependencies, into the cache. Built-in subjects and
// users' folders take the same path.
package subject

import (
	"io/fs"
	"slices"
)

// Subject is a folder with a manifest, as one entry of -s chose it.
type Subject struct {
	Manifest        // with the variant applied
	ID       string // what the user typed, made unique
	Variant  string
	Files    fs.FS
	Folder   string // absolute; empty for a built-in subject

	pick      string // what followed the @; Locate turns it into the rest
	origin    origin
	copied    bool   // Files are the origin's, as the folder holds its own router
	goCommand string // empty for the go on PATH
}

// IsGo reports whether the subject is an adapter, and so can be timed in process.
func (m Manifest) IsGo() bool { return m.Module != "" }

// Serves reports whether the subject has a scenario.
func (m Manifest) Serves(scenario string) bool { return slices.Contains(m.Scenarios, scenario) }

// FullName is the name with its variant, as in nim:prefork.
func (s *Subject) FullName() string {
	if s.Variant == "" {
		return s.Name
	}
	return s.Name + ":" + s.Variant
}
