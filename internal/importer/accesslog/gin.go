package accesslog

import (
	"strconv"
	"strings"
)

// parseGin reads gin's logger: time | status | latency | client | method "path".
func parseGin(line string) (logged, bool) {
	if strings.Count(line, "|") < 4 || line[0] == '{' {
		return logged{}, false
	}
	fields := strings.SplitN(line, "|", 5)
	status, ok := parseStatus(strings.TrimSpace(fields[1]))
	method, target, _ := strings.Cut(strings.TrimSpace(fields[4]), " ")
	target = strings.TrimSpace(target)
	if quoted, err := strconv.QuotedPrefix(target); err == nil { // before v1.6 it is bare
		target, _ = strconv.Unquote(quoted)
	}
	entry := answered(method, target, status)
	entry.decoded = true
	return entry, ok
}
