package accesslog

import (
	"net/url"
	"strings"
)

// parseCombined reads the common, combined and vhost formats of nginx and
// Apache: the request is the first quoted field, and the status follows it.
func parseCombined(line string) (logged, bool) {
	start := strings.IndexByte(line, '"')
	if start < 0 || line[0] == '{' {
		return logged{}, false
	}
	// Before the time may stand a quoted user or a list of forwarded addresses.
	if !strings.HasSuffix(line[:start], "] ") {
		if time := strings.Index(line, `] "`); time >= 0 {
			start = time + 2
		}
	}
	request, rest, closed := cutQuoted(line[start+1:])
	field, _, _ := strings.Cut(strings.TrimLeft(rest, " \t"), " ")
	status, ok := parseStatus(field)
	if !closed || !ok {
		return logged{}, false
	}
	if strings.Contains(request, `\`) {
		request = unescape.Replace(request)
	}
	method, target := splitRequestLine(request)
	return answered(method, target, status), true
}

// unescape turns the \xHH with which both servers log a raw byte into a percent escape.
var unescape = strings.NewReplacer(`\x`, "%", `\"`, `"`, `\\`, url.PathEscape(`\`))

// cutQuoted ends a field at the first quote that no backslash escapes.
func cutQuoted(text string) (field, rest string, closed bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[:i], text[i+1:], true
		}
	}
	return "", "", false
}
