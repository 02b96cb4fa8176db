package pattern

import (
	"regexp"
	"strings"
)

// borrowedForm is a whole segment as Next.js, Play or Express 4 writes a parameter.
var borrowedForm = regexp.MustCompile(`^(?:\[(\w+)\]|\[\[?\.{3}(\w+)\]\]?|\$(\w+)<(.+?)>|\(\.\*\))(/|$)`)

func (s *scanner) borrowed() {
	found := borrowedForm.FindStringSubmatch(s.rest)
	s.rest = s.rest[len(strings.TrimSuffix(found[0], "/")):]
	switch {
	case found[1] != "":
		s.add(s.constrained(found[1], "", asRegexp))
	case found[3] != "":
		s.add(s.constrained(found[3], found[4], asRegexp))
	default:
		s.add(token{kind: catchAll, text: found[2], optional: strings.HasPrefix(found[0], "[[")})
	}
}
