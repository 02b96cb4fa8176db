package pattern

import (
	"fmt"
	"strings"
	"unicode"

	"routebench/internal/route"
)

// Format writes a route's path so that the Mixed syntax reads it back as it is:
// literal text that would be taken for a mark is percent-encoded.
func Format(r route.Route) string {
	var path strings.Builder
	before := '/'
	constraints := r.Constraints()
	text := r.Loose().Pattern() // names are plain, so only literal text is changed
	for i, c := range text {
		if c == '}' {
			if constraints[0] != "" {
				path.WriteString(":" + constraints[0])
			}
			constraints = constraints[1:]
		}
		mark := strings.ContainsRune(`%*<?#\| "`+"`", c) || c == ':' && (!gluesColon(before) || i == len(text)-1) ||
			c == '(' && before == ']' || c == '[' && before == '/'
		if mark || !unicode.IsPrint(c) || (c == ',' || c == ';') && !joinsParts(text[i+1:]) {
			for _, b := range []byte(string(c)) {
				fmt.Fprintf(&path, "%%%02X", b)
			}
		} else {
			path.WriteRune(c)
		}
		before = c
	}
	return path.String()
}

// joinsParts tells the comma of {lat},{lon} from one that could end a cell of CSV.
func joinsParts(after string) bool { return strings.HasPrefix(after, "{") }
