package adapter

import "routebench/internal/syntax"

// Syntax says how a router writes paths. In each form, the word "name" stands
// for the parameter's name. An empty form means that the router has no way to
// say that, and a route that needs it is reported as unsupported.
type Syntax struct {
	// Param is a parameter that fills a segment: "{name}" or ":name".
	Param string
	// CatchAll takes the rest of the path: "{name...}", "*name" or "*". One
	// slash at the start of its value is ignored.
	CatchAll string
	// AfterText is a parameter that follows literal text and ends its segment,
	// as in /thumbnail.{ext}.
	AfterText string
	// BeforeText is a parameter that literal text follows within its segment,
	// as in /{id}.json.
	BeforeText string

	// Key is what a parameter is read by, where that is not its plain name: ":name".
	Key string
	// CatchAllKey is what a catch-all is read by, where that is not Key: "*".
	CatchAllKey string

	// Reserved lists the characters that the router reads as syntax. A route
	// with one in its literal text is unsupported, unless Escapes has it.
	Reserved string
	// Escapes says how a character is written in literal text: {':': `\:`}.
	Escapes map[rune]string
	// Encoded is for a router that matches the path as it was sent. Literal text
	// is then percent-encoded, before anything else is done to it.
	Encoded bool
	// Text is for rules that depend on the place. It gets each piece of literal
	// text last, and whether that follows or precedes a parameter in its segment.
	// It returns what to write, or false if the router cannot say that there.
	Text func(text string, afterParam, beforeParam bool) (string, bool)

	// Constraint is a parameter whose value must match a regular expression, for
	// which the word "regexp" stands: "{name:regexp}". [Constrained] says what
	// that holds. Without a form, the router gets the plain parameter and a warning.
	Constraint string
	// Constrain takes the place of Constraint where one form is not enough. It
	// returns what to write, or false if the router cannot check that there.
	Constrain func(Constrained) (string, bool)

	// Any is the Method of a route that takes every method: the router's own word
	// for that, such as "*", or else [Any]. Without it, such a route comes once for
	// each of HEAD, DELETE, GET, OPTIONS, PATCH, POST and PUT that its path lacks.
	Any string
	// AnyExclusive is for a router in which such a route replaces or clashes with
	// one of a single method on the same path. It then comes once for each method too.
	AnyExclusive bool
}

func (s Syntax) internal() syntax.Syntax {
	converted := syntax.Syntax{
		Param: s.Param, CatchAll: s.CatchAll, AfterText: s.AfterText, BeforeText: s.BeforeText,
		Key: s.Key, CatchAllKey: s.CatchAllKey,
		Reserved: s.Reserved, Escapes: s.Escapes, Encoded: s.Encoded, Text: s.Text,
		Constraint: s.Constraint, Any: s.Any, AnyExclusive: s.AnyExclusive,
	}
	if s.Constrain != nil {
		converted.Constrain = func(param syntax.Constrained) (string, bool) { return s.Constrain(Constrained(param)) }
	}
	return converted
}
