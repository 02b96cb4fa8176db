package requests

import (
	"errors"
	"regexp"
	"strings"

	"routebench/internal/importer/httpfile"
	"routebench/internal/traffic"
)

const quoted = `(?:"([^"\\]+)"|'([^'\\]+)')`

var (
	setsValue = regexp.MustCompile(`\b(?:global|variables|environment|headers|file|request)\s*\.\s*(?:set|clear|clearAll)\s*\(`)
	// plainSetter is a whole statement. Its groups are the name, the path in the body, and the header.
	plainSetter = regexp.MustCompile(`^client\.global\.set\(\s*` + quoted + `\s*,\s*response\.(?:body((?:\.[\w$]+|\[\d+\]|\["[^"\\]+"\]|\['[^'\\]+'\])*)|headers\.valueOf\(` + quoted + `\))\s*\)$`)
	// governsNext is a condition or a loop without braces.
	governsNext = regexp.MustCompile(`(?:\b(?:if|for|while)\b.*\)|\belse)\s*$`)
	// notCode is a string or a comment, which may hold braces and semicolons.
	notCode = regexp.MustCompile("\"(?:[^\"\\\\\\n]|\\\\.)*\"|'(?:[^'\\\\\\n]|\\\\.)*'|`[^`]*`|//.*|/\\*[\\s\\S]*?\\*/")
)

var errScript = errors.New(`this script sets a value, and scripts are not run; below the request, write only the plain form ` +
	`> {% client.global.set("token", response.body.token) %}, or use {{NAME.response.body.$.token}} where the value is needed`)

// readScripts gives the variables that a request's response sets.
func (r *reading) readScripts(scripts []httpfile.Script) (map[string]traffic.Source, error) {
	sets := map[string]traffic.Source{}
	for _, script := range scripts {
		text, lineStep := strings.Join(script.Code, "\n"), 1
		if script.File != "" {
			text, _ = r.readBodyFile(script.File) // one that is missing could not set a value in an editor either
			lineStep = 0
		}
		known, others := len(sets), false
		for _, statement := range statementsOf(text + "\n") {
			line := script.Line + lineStep*statement.line
			switch plain := plainSetter.FindStringSubmatch(statement.text); {
			case plain != nil && !statement.nested && !script.Before:
				source, err := sourceInScript(plain[3], plain[4]+plain[5])
				if sets[plain[1]+plain[2]] = source; err != nil {
					return nil, atLine(line, err)
				}
			case setsValue.MatchString(statement.code):
				return nil, atLine(line, errScript)
			default:
				others = true
			}
		}
		if others || len(sets) == known {
			r.notes.Add("scripts, which are not run (write checks as # @expect-json)", script.Line, "")
		}
	}
	return sets, nil
}

func sourceInScript(path, header string) (traffic.Source, error) {
	switch {
	case strings.HasSuffix(path, ".length"): // which JavaScript computes
		return traffic.Source{}, errScript
	case path != "":
		return traffic.BodyAt("$" + path)
	}
	return traffic.Source{Header: strings.ToLower(header)}, nil
}

// statement is JavaScript up to a semicolon or the end of its line.
type statement struct {
	text   string
	code   string // the same with blanks for its strings
	line   int    // from 0
	nested bool   // in a block or a call, so that it may not run
}

func statementsOf(script string) (statements []statement) {
	blank := func(part string) string {
		blanks := []byte(part)
		for i, c := range blanks {
			if c != '\n' {
				blanks[i] = ' '
			}
		}
		return string(blanks)
	}
	script = notCode.ReplaceAllStringFunc(script, func(part string) string {
		if part[0] == '/' {
			return blank(part)
		}
		return part
	})
	code := notCode.ReplaceAllStringFunc(script, blank)
	from, line, depth, opening := 0, 0, 0, 0
	governed := false
	for i, c := range []byte(code) {
		switch c {
		case '{', '(':
			depth++
		case '}', ')':
			depth--
		case ';', '\n':
			if text := strings.TrimSpace(script[from:i]); text != "" {
				statements = append(statements, statement{text, code[from:i], line, opening > 0 || governed})
				governed = governsNext.MatchString(code[from:i])
			}
			if from, opening = i+1, depth; c == '\n' {
				line++
			}
		}
	}
	return statements
}
