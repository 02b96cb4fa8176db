package convert

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"routebench/internal/importer/source"
)

const (
	jsonType = "application/json"
	formType = "application/x-www-form-urlencoded"
	// boundary is long enough that no value holds it by chance.
	boundary = "routebench-form-boundary"
)

func (r *request) mediaType() string {
	if at := r.headerAt("Content-Type"); at >= 0 {
		return strings.ToLower(string(r.header[at].value))
	}
	return ""
}

func isJSON(body Text) bool {
	text := strings.TrimSpace(body.withReferencesAs("1"))
	return strings.IndexAny(text, "{[") == 0 && json.Valid([]byte(text))
}

// part is a field of a multipart form.
type part struct {
	name, fileName, mediaType string
	content                   Text
}

var inParameter = strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A")

func (r *request) setParts(parts []part) {
	var lines []Text
	for _, p := range parts {
		disposition := `Content-Disposition: form-data; name="` + inParameter.Replace(p.name) + `"`
		if p.fileName != "" {
			disposition += `; filename="` + inParameter.Replace(p.fileName) + `"`
		}
		if lines = append(lines, "--"+boundary, literal(disposition)); p.mediaType != "" {
			lines = append(lines, literal("Content-Type: "+strings.Join(strings.Fields(p.mediaType), " ")))
		}
		lines = append(lines, "", p.content)
	}
	r.body = join(append(lines, "--"+boundary+"--"), "\r\n")
	r.set("Content-Type", "multipart/form-data; boundary="+boundary)
}

var plainPath = regexp.MustCompile(`^[\pL\pN_./\\][\pL\pN_./\\ :@+,()~-]*$`)

// file stands for a file that the request sends. Only one in the user's own folder is sent without a look at it.
func (r *request) file(path string) Text {
	if !plainPath.MatchString(path) {
		r.turnOff("it sends a file whose name is missing or cannot be written here; name it in a line such as < body.json")
		return ""
	}
	if local := strings.ReplaceAll(path, `\`, "/"); !filepath.IsLocal(local) || strings.Contains(local, ":") || isHidden(local) {
		r.turnOff("it sends a file that is hidden or lies outside this folder")
	}
	return contentOf(path)
}

func isHidden(path string) bool {
	return strings.Contains("/"+filepath.ToSlash(filepath.Clean(path)), "/.")
}

func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// fitBody gives the body the form in which the reader of .http files sends the same again.
func (r *request) fitBody() {
	body, mediaType := string(r.body), r.mediaType()
	if len(body) > maxBody {
		r.dropBody("its body is over " + source.Size(maxBody))
		return
	}
	lineEnd := "\n"
	switch {
	case strings.HasPrefix(mediaType, "multipart/"):
		body, lineEnd = strings.TrimSuffix(body, "\r\n"), "\r\n"
	case strings.Contains(mediaType, "urlencoded"):
		body = string(r.body.withWords(escapeURL))
	case strings.Contains(mediaType, "json") || isJSON(r.body):
		body = tidyJSON(body)
	}
	lines := strings.ReplaceAll(body, "\r\n", "\n")
	if strings.ReplaceAll(lines, "\n", lineEnd) != body {
		r.remarks = append(r.remarks, "The line ends of its body have changed. To keep them, send the body from a file.")
	}
	if r.body = Text(lines); !r.body.isPrintable() {
		r.dropBody("its body is not plain text")
	}
}

func (r *request) dropBody(reason string) {
	r.body = ""
	r.turnOff(reason + "; save the body as a file, and name that in a line such as < body.bin")
}

var unprintableInJSON = regexp.MustCompile(`[\x7f-\x{9f}\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// tidyJSON drops the space at the ends of lines, and escapes what a string may hold but a terminal would act on.
func tidyJSON(body string) string {
	var lines []string
	for line := range strings.Lines(body) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return unprintableInJSON.ReplaceAllStringFunc(strings.Join(lines, "\n"), func(char string) string { return fmt.Sprintf(`\u%04x`, []rune(char)[0]) })
}
