package traffic

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unsafe"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"
	"github.com/tidwall/gjson"
)

// Capture is a value that a response must give, for later requests.
type Capture struct {
	Slot  int    // among the values of a Run, and for a setup among those of the Session too
	Spots []Spot // at which it is used
	Source
}

// Source is a place in a response. With neither a header nor a path it is the whole body.
type Source struct {
	Header string // in lower case
	Path   string // in JSONPath
	// Pointer is the same place by RFC 6901, where Path only names members and elements. That is read much faster.
	Pointer string
}

// looseName is one that the editors take after a dot, and RFC 9535 only in brackets.
var looseName = regexp.MustCompile(`\.([\w@$-]+)`)

// BodyAt reads a JSONPath, which may lack its $.
func BodyAt(path string) (Source, error) {
	if !strings.HasPrefix(path, "$") {
		path = strings.Replace("$."+path, "$.[", "$[", 1)
	}
	parsed, err := jsonpath.Parse(path)
	if err != nil && !strings.ContainsAny(path, `?'"`) {
		parsed, err = jsonpath.Parse(looseName.ReplaceAllString(path, "['$1']"))
	}
	if err != nil {
		return Source{}, fmt.Errorf("%w; write a path such as $.items[0].id", err)
	}
	source := Source{Path: path}
	for _, segment := range parsed.Query().Segments() {
		name, isName := segment.Selectors()[0].(spec.Name)
		index, isIndex := segment.Selectors()[0].(spec.Index)
		switch {
		case segment.IsDescendant() || len(segment.Selectors()) > 1 || !isName && (!isIndex || index < 0):
			return Source{Path: parsed.String()}, nil
		case isIndex:
			name = spec.Name(strconv.Itoa(int(index)))
		}
		source.Pointer += "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(string(name))
	}
	return source, nil
}

func (s Source) String() string {
	switch {
	case s.Header != "":
		return "the header " + s.Header
	case s.Path != "":
		return s.Path
	}
	return "the body"
}

// capture keeps every value in the run. The body is valid JSON if any has a path.
func (j *Judge) capture(want *Expected, got *Response, body []byte, run *Run) error {
	for i := range want.Captures {
		c := &want.Captures[i]
		value, found := j.find(c.Source, got, body)
		if !found {
			return CheckError("nothing to capture at " + c.String())
		}
		for _, spot := range c.Spots {
			if refusal := spot.Refuses(value); refusal.Why != "" {
				return CheckError("a value at " + c.String() + " that " + refusal.Why)
			}
		}
		run.keep(c.Slot, value)
	}
	return nil
}

// find gives a string without its quotes, and any other value as JSON. That may share the body's memory.
func (j *Judge) find(at Source, got *Response, body []byte) (value string, found bool) {
	switch {
	case at.Header != "":
		for value := range got.Values(at.Header) {
			return value, true
		}
		return "", false
	case at.Path == "":
		return string(bytes.TrimSpace(body)), len(body) > 0
	case at.Pointer == "":
		body = j.query(at.Path, body)
	}
	result := follow(gjson.Parse(asString(body)), at.Pointer)
	if result.Type == gjson.String {
		return result.Str, true
	}
	return result.Raw, result.Type != gjson.Null
}

// query gives the first match as JSON, or nothing.
func (j *Judge) query(path string, body []byte) (match []byte) {
	if j.paths == nil {
		j.paths = map[string]*jsonpath.Path{}
	}
	if j.paths[path] == nil {
		j.paths[path] = jsonpath.MustParse(path) // BodyAt has parsed it
	}
	if matches := j.paths[path].Select(decodeWithNumbers(body)); len(matches) > 0 {
		match, _ = json.Marshal(matches[0]) // it came from JSON
	}
	return match
}

// Values gives those of a header, whose name is in lower case. They may share the response's memory.
func (r *Response) Values(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, value := range r.Header.Values(name) {
			if !yield(value) {
				return
			}
		}
		for line := range strings.Lines(asString(r.Kept)) {
			if kept, value, _ := strings.Cut(line[:len(line)-1], ":"); kept == name && !yield(value) {
				return
			}
		}
	}
}

// KeepHeader adds one to a Response's Kept.
func KeepHeader(kept []byte, name string, value []byte) []byte {
	return append(append(append(append(kept, name...), ':'), value...), '\n')
}

// asString and asBytes spare the generator a copy. Neither result may be kept or changed.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
func asBytes(text string) []byte  { return unsafe.Slice(unsafe.StringData(text), len(text)) }
