package adapter

import "routebench/internal/route"

// Any suits [Syntax.Any] where the router has a function, and no word, for every method.
const Any = route.Any

// Constrained is a parameter whose value must match a regular expression.
type Constrained struct {
	Name string
	// Regexp is in Go's syntax, and is meant for the whole value. It has no
	// anchor and no capturing group, and may be a bare alternation: a|b. It cannot
	// match a slash, and writes a literal one of (){}<>|/:;* as a \x escape.
	Regexp string
	// Before and After are the literal text on each side, within the segment.
	Before, After string
}
