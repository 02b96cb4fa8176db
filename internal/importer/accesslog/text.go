package accesslog

import (
	"strings"
)

// parseText finds a method and a target anywhere in a line. The status is the
// first number after them that could be one, or else the first before.
func parseText(line string) (logged, bool) {
	line = strings.ReplaceAll(line, "\u00a0", " ") // as a web page leaves them
	for at := 0; at < len(line); at++ {
		if !isCapital(line[at]) || at > 0 && !opensField(line[at-1]) {
			continue
		}
		start := at
		for at < len(line) && isCapital(line[at]) {
			at++
		}
		if !isKnownMethod(line[start:at]) {
			continue
		}
		rest := strings.TrimLeft(line[at:], " \t|\"',;]:")
		if len(rest) < len(line[at:]) && isTarget(rest) {
			return readRequestAt(line[:start], line[start:at], rest, line[len(line)-len(rest)-1])
		}
	}
	return logged{}, false
}

func isCapital(b byte) bool { return 'A' <= b && b <= 'Z' }

func opensField(b byte) bool { return strings.IndexByte(" \t\"'[(|,;:=", b) >= 0 }

// readRequestAt reads the target that starts rest, after the byte divider.
func readRequestAt(before, method, rest string, divider byte) (logged, bool) {
	ends := " \t\""
	if strings.IndexByte("',;|", divider) >= 0 {
		ends += string(divider)
	}
	end := strings.IndexAny(rest, ends)
	if end < 0 {
		end = len(rest)
	}
	target, after := rest[:end], rest[end:]
	versioned := strings.HasPrefix(after, " HTTP/")
	switch {
	case versioned && strings.Contains(target, `\`):
		target = unescape.Replace(target)
	case !versioned:
		target = strings.TrimRight(target, `,;:')]\`)
	}
	status := findStatus(after)
	if status == 0 {
		status = findStatus(before)
	}
	entry := answered(method, target, status)
	entry.hasStatus = status != 0
	entry.bare = !versioned && strings.Trim(before, " \t\"0123456789") == "" && strings.Trim(after, " \t\",;0123456789") == ""
	// nginx's error log repeats requests, and a listing names patterns.
	repeats := strings.HasSuffix(before, `, request: "`)
	path, _, _ := strings.Cut(target, "?")
	isListed := !versioned && (strings.ContainsAny(path, "{<*") || strings.Contains(path, "/:") || strings.Contains(after, " --> "))
	return entry, !repeats && !isListed
}

func findStatus(text string) int {
	for word := range strings.FieldsFuncSeq(text, dividesWords) {
		if status, _ := parseStatus(strings.TrimPrefix(strings.TrimPrefix(word, "status:"), "status=")); 100 <= status && status < 600 {
			return status
		}
	}
	return 0
}

func dividesWords(r rune) bool {
	switch r {
	case ' ', '\t', '"', '|', ',', ';', '(', ')':
		return true
	}
	return false
}
