package source

import (
	"fmt"
	"regexp"
)

// Change is a note that says how the table differs from the file.
type Change struct {
	What    string
	LeftOut bool
	Cases   []string // as the file has them, or their places
}

// Change is Add for a way in which the table differs from the file. Every case is kept.
func (n *Notes) Change(what string, line int, example string) {
	n.Add(what, line, example)
	t := n.topic(what)
	t.cases = append(t.cases, changeCase{line, example})
}

// LeaveOut is Change for a route that is not in the table at all.
func (n *Notes) LeaveOut(what string, line int, example string) {
	n.Change(what, line, example)
	n.topic(what).leftOut = true
}

// queryValue may be a key or a token, in a saved request. Changes go into results, so they hold none.
var queryValue = regexp.MustCompile(`([?&#][\w.%\[\]-]+)=[^&]*`)

type changeCase struct {
	line    int
	example string
}

// Changes gives the changes that were noted in the file of that name.
func (n *Notes) Changes(name string) []Change {
	var changes []Change
	for _, t := range n.topics {
		change := Change{What: Printable(t.what), LeftOut: t.leftOut}
		for _, c := range t.cases {
			if c.example == "" {
				c.example = fmt.Sprintf("%s:%d", name, c.line)
			}
			change.Cases = append(change.Cases, Printable(queryValue.ReplaceAllString(c.example, "$1=…")))
		}
		if len(change.Cases) > 0 {
			changes = append(changes, change)
		}
	}
	return changes
}
