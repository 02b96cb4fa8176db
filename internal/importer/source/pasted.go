package source

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const byteOrderMark = "\ufeff"

// Unpaste removes what a terminal or Docker Compose adds to a line: colour
// codes, and a prefix such as "api-1  | ". It runs on every line of a log, so
// it uses no regular expression.
func Unpaste(line string) string {
	line = strings.TrimPrefix(line, byteOrderMark) // of a file that was joined to another
	if strings.Contains(line, "\x1b[") {
		line = ansi.Strip(line)
	}
	end := 0
	for end < len(line) && isServiceByte(line[end]) {
		end++
	}
	rest, piped := strings.CutPrefix(strings.TrimLeft(line[end:], " "), "|")
	if !piped || end == 0 || line[end] != ' ' || !isService(line[:end]) {
		return line
	}
	return strings.TrimPrefix(rest, " ")
}

// isService tells a container's name from the first cell of a table drawn with bars.
func isService(name string) bool {
	if last := name[len(name)-1]; '0' <= last && last <= '9' {
		return strings.Trim(name, "0123456789") != ""
	}
	return name == strings.ToLower(name) && !slices.Contains(tableWords, name)
}

var tableWords = []string{"method", "verb", "path", "route", "get", "head", "post", "put", "patch", "delete", "options"}

func isServiceByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '-' || b == '_' || b == '.'
}
