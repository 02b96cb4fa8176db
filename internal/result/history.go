package result

import (
	"fmt"
	"time"
)

// Revision is one release or commit in a history.
type Revision struct {
	Name    string    `json:"name"` // its version, or its whole commit
	ID      string    `json:"id"`   // of its rows, if it was measured
	Commit  string    `json:"commit,omitempty"`
	Date    time.Time `json:"date,omitzero"`
	Title   string    `json:"title,omitempty"`   // the commit's subject line
	Skipped string    `json:"skipped,omitempty"` // why it could not be built
}

// Short is the name as people say it.
func (r Revision) Short() string {
	if r.Name == r.Commit {
		return fmt.Sprintf("%.7s", r.Name)
	}
	return r.Name
}

// Step is a change between two revisions, which a fresh comparison of the two has confirmed.
type Step struct {
	Case   string `json:"case"`
	Params Params `json:"params"`
	From   string `json:"from"` // a revision's name
	To     string `json:"to"`
	Title  string `json:"title,omitempty"` // of To
	// Between counts the revisions between the two sides of a step, which could not be measured.
	Between int    `json:"between,omitempty"`
	Metric  string `json:"metric"`
	// Value is as in a Change, but for allocations, where it is the difference in their number.
	Value  float64 `json:"value"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Before float64 `json:"before"` // the figure of From, in that comparison
	After  float64 `json:"after"`
}

// Holds reports whether the step is one of the case's.
func (s Step) Holds(c Case) bool { return c.Name == s.Case && c.Params.Equal(s.Params) }

// Revision returns the one with this name, and its place in the history, or -1.
func (d *Document) Revision(name string) (Revision, int) {
	for i, revision := range d.Revisions {
		if revision.Name == name {
			return revision, i
		}
	}
	return Revision{Name: name}, -1
}
