package accesslog

import (
	"regexp"
	"strconv"
	"strings"
)

// metric is a sample of Prometheus, whose labels look like a request's fields.
var metric = regexp.MustCompile(`^[\w:]*\{.*"[, ]*\}\s+\d\S*(?:\s+\d\S*)?(?: # .*)?$`)

// parseLogfmt reads key=value pairs, among which other words may stand.
func (p *parser) parseLogfmt(line string) (logged, bool) {
	var r record
	for rest := line; ; {
		before, after, found := strings.Cut(rest, "=")
		if !found {
			break
		}
		var value string
		value, rest = cutValue(after)
		r.offer(p.names.meaningOf(before[strings.LastIndexAny(before, " \t{[(,|")+1:]), value)
	}
	entry, complete := r.request()
	return entry, complete && (!strings.Contains(line, "}") || !metric.MatchString(line))
}

// cutValue ends a value at its closing quote, or else at a space.
func cutValue(text string) (value, rest string) {
	if inside, quoted := strings.CutPrefix(text, `"`); quoted {
		value, rest, _ = cutQuoted(inside)
		if !strings.Contains(value, `\`) {
			return value, rest
		}
		if plain, err := strconv.Unquote(`"` + value + `"`); err == nil {
			value = plain
		}
		return value, rest
	}
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		end = len(text)
	}
	return strings.Trim(text[:end], ",;'}:"), text[end:]
}
