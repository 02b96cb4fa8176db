// Package subject finds the routers and servers that a user names, reads their
// manifests, and says what each can do. Built-in subjects and users' folders take
// the same path.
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

	Pick      string // what followed the @; build.Locate turns it into the two below
	Origin    Origin
	GoCommand string // empty for the go on PATH
}

// Origin is the router's source, as an @ picked it: a version or a folder.
type Origin struct {
	Version      string // exact
	Dir          string // holds the router's module
	HoldsSubject bool   // the subject is its own router, so its Files are those of Dir

	// For a revision: the repository's work tree, and the copy that stands in for it.
	WorkTree, Export string
	Revision         Revision
}

// Picked reports whether an @ chose the source.
func (o Origin) Picked() bool { return o.Version != "" || o.Dir != "" }

// Revision is what git knows of a folder.
type Revision struct {
	Version, Commit string
	Dirty           bool
}

// Serves reports whether the subject has a scenario.
func (m Manifest) Serves(scenario string) bool { return slices.Contains(m.Scenarios, scenario) }

// FullName is the name with its variant, as in nim:prefork.
func (s *Subject) FullName() string {
	if s.Variant == "" {
		return s.Name
	}
	return s.Name + ":" + s.Variant
}
