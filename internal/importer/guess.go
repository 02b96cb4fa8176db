package importer

import (
	"regexp"
	"strings"
)

// claimedSize is how much of a file is searched for the marks of a format.
const claimedSize = 256 << 10

// yamlList opens a list of objects with a method and a path.
var yamlList = regexp.MustCompile(`^- +(?i:name|methods?|path):\s`)

// isYAML reports whether text has a top-level key of a format that is read, and is no JSON.
func isYAML(text string) bool {
	indent, started := "", false
	for line := range strings.Lines(text) {
		bare := strings.TrimLeft(line, " ")
		if !started && strings.IndexAny(bare, "#%\n`") != 0 && !strings.HasPrefix(bare, "---") {
			indent, started = line[:len(line)-len(bare)], true
			if yamlList.MatchString(bare) && strings.Contains(text, "path: ") {
				return true
			}
		}
		line = strings.TrimPrefix(line, indent)
		if strings.IndexAny(line, "{[") == 0 {
			return false
		}
		key, _, found := strings.Cut(line[:min(len(line), 16)], ":")
		switch strings.Trim(key, `"'`) {
		case "openapi", "swagger", "paths", "x-ms-paths":
			if found {
				return true
			}
		case "http":
			if strings.TrimSpace(line) == "http:" && strings.Contains(text, "selector:") {
				return true
			}
		}
	}
	return false
}

var jsonOpening = regexp.MustCompile(`^[ \t]*(?:\[\s*)*(?:\{\s*(?:["'}]|\w+\s*:\s)|\[\s*(?:\]|$)|\[\[)`)

// jsonStart gives the offset of the first line that opens a JSON document
// near the top of text, or -1.
func jsonStart(text string) int {
	offset := 0
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(line)
		isLogEntry := strings.HasPrefix(bare, "{") && strings.HasSuffix(bare, "}") &&
			!strings.Contains(bare, "paths") && !strings.Contains(bare, `"routes"`) && bare != strings.TrimSpace(text)
		if strings.IndexAny(bare, "{[") == 0 && !isLogEntry && jsonOpening.MatchString(text[offset:min(offset+1024, len(text))]) {
			return offset
		}
		if offset += len(line); offset > MaxLine {
			break
		}
	}
	return -1
}

// guessText gives the format that most lines fit. It gives no format for JSON,
// whose first line is at the offset start.
func (f *file) guessText(start int) (format, error) {
	// Only the lines before the JSON have a say: a string in it may look like a route.
	head := f.text[:min(len(f.text), claimedSize)]
	if start >= 0 {
		head = f.text[:start]
	}
	for _, candidate := range formats() {
		if candidate.claims != nil && candidate.claims(f.path, head) {
			return candidate, nil
		}
	}
	if start >= 0 && takePoll(head).listed() == 0 {
		return format{}, nil
	}
	p := takePoll(f.text)
	best := p.winner()
	isGeneral := best.name == "list" || best.name == "columns"
	s, isSheet := findSheet(f.text)
	isSheet = isSheet && !s.isList() && (isGeneral || best.name == "flask")
	switch {
	case isSheet && s.titled:
		return formatNamed("csv"), nil
	case isGeneral && p.logged > 0 && p.votes["list"] == 0 && p.logged >= p.routes:
		return format{}, errAccessLog
	case isSheet:
		return formatNamed("csv"), nil
	case isGeneral && p.routes > 0, best.name == "flask" && p.votes["flask"] == 1: // as "then GET /users" does
		return best, p.checkUnderstood(best.name, f.text)
	}
	return best, nil
}
