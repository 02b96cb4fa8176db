package requests

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"routebench/internal/importer/accesslog"
)

// A guess at a format only chooses a reader. Each reader judges from the whole file whether a write is the user's own.
type format string

const (
	httpFormat    format = "a .http file"
	targetsFormat format = "a list of targets"
	harFormat     format = "a HAR file"
	logFormat     format = "an access log"
	cutLogFormat  format = "the request lines of a log"
	postmanFormat format = "a Postman collection"
	openAPIFormat format = "an OpenAPI document"
	curlFormat    format = "a file of curl commands"
	// A log's reader would take these, and drop their headers and bodies.
	misshapenTargets format = "targets in JSON that vegeta would not read"
)

var (
	loggedLine  = regexp.MustCompile(`^[A-Z]+ (?:/\S*|\S+ HTTP/[\d.]+)$`)
	opensHAR    = regexp.MustCompile(`^\s*\{\s*"log"\s*:\s*\{`)
	openAPIKey  = regexp.MustCompile(`(?m)^(?:[ \t]*["']?(?:openapi|swagger)["']?\s*:\s*["']?\d|["']?(?:paths|components|definitions)["']?:[ \t]*\r?$)`)
	curlCommand = regexp.MustCompile(`^(?:\$ +|\w+="?\$\()?(?:/\S*/)?curl(?:\.exe)?(?:[\s\pZ]|$)`)
	// opensHTTPFile is a variable, a comment, or a request that has more than vegeta's could.
	opensHTTPFile = regexp.MustCompile(`^(?:@[\w.-]+\s*=|/\*|[A-Z]+\s+(?:\S*\{\{|\S+\s+HTTP/[\d.]+$))`)
	httpFileMark  = regexp.MustCompile(`(?m)^(?:###|(?:#|//) ?@|@[\w.-]+\s*=)`)
)

// isConverted formats are read by way of a .http file.
func (f format) isConverted() bool {
	return f == openAPIFormat || f == postmanFormat || f == curlFormat
}

func namesHTTPFile(path string) bool {
	return slices.Contains([]string{".http", ".rest", ".hurl"}, strings.ToLower(filepath.Ext(strings.TrimSuffix(path, ".gz"))))
}

func (r *reading) detect(path, head string) format {
	lines := meaningfulLines(head)
	if len(head) == detectedFrom && len(lines) > 1 {
		lines = lines[:len(lines)-1] // which may be cut
	}
	switch document := jsonFormat(unfenced(head)); {
	case namesHTTPFile(path):
		return httpFormat
	case strings.EqualFold(filepath.Ext(path), ".har") || opensHAR.MatchString(head):
		return harFormat
	case len(lines) == 0 || r.Log != accesslog.Options{}:
		return logFormat
	case document != "":
		return document
	case opensWithJSONTarget(lines[0]):
		return targetsFormat
	case !targetLine.MatchString(lines[0]) && !opensHTTPFile.MatchString(lines[0]):
		return unlikeRequests(head, lines)
	case httpFileMark.MatchString(head), len(lines) == 1 && strings.Contains(head, "{{"):
		return httpFormat
	case isCutLog(lines):
		return cutLogFormat
	case strings.Contains(head, "{{") || slices.ContainsFunc(lines, func(line string) bool { return !fitsTargets(line) }):
		return httpFormat
	}
	return targetsFormat
}

// unlikeRequests is the format of a file whose first line is no request.
func unlikeRequests(head string, lines []string) format {
	switch {
	case openAPIKey.MatchString(head) && !curlCommand.MatchString(lines[0]): // either may quote the other
		return openAPIFormat
	case slices.ContainsFunc(lines, curlCommand.MatchString):
		return curlFormat
	case holdsTargetWithContent(head):
		return misshapenTargets
	}
	return logFormat
}

// jsonFormat knows a document by its outermost keys, of which the head may hold only the first few.
func jsonFormat(head string) format {
	root := gjson.Parse(head)
	if !root.IsObject() {
		return ""
	}
	has := func(is func(gjson.Result) bool, keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return is(root.Get(key)) })
	}
	switch {
	case has(gjson.Result.IsArray, "item", "collection.item"), has(gjson.Result.Exists, "info._postman_id", "_postman_variable_scope", "requests.0.collectionId", "values.0.enabled"):
		return postmanFormat
	case has(gjson.Result.Exists, "openapi", "swagger"), has(gjson.Result.IsObject, "paths", "x-ms-paths", "components", "definitions"):
		return openAPIFormat
	}
	return ""
}

// isCutLog allows for a few lines of whatever scanners send.
func isCutLog(lines []string) bool {
	logged, others := 0, 0
	for _, line := range lines {
		if loggedLine.MatchString(line) {
			logged++
		} else if line != "-" && !targetLine.MatchString(line) {
			others++
		}
	}
	return logged > 10*others
}

func meaningfulLines(text string) (lines []string) {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !strings.HasPrefix(line, "//") {
			lines = append(lines, line)
		}
	}
	return lines
}
