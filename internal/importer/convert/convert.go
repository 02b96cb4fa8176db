// Package convert writes the requests of other tools as a .http file.
//
// Each reader fills a File with Texts, which keep the user's own words apart from references to variables.
// File.Write then replaces credentials, and sees to it that no word is read back as syntax.
package convert

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"routebench/internal/importer/source"
)

// Limits on what is converted.
const (
	maxRead    = 64 << 20 // bytes in all requests and variables
	maxBody    = 1 << 20
	maxOptions = 5000 // words of a command, or parameters of an operation
	overhead   = 512  // bytes of memory for a request or a variable, beside its text
)

var errTooLarge = fmt.Errorf("together, the requests are over the limit of %s; split the file", source.Size(maxRead))

// File is what a reader found.
type File struct {
	notes       *source.Notes
	requests    []*request
	variables   []*variable
	named       map[string]*variable
	names       uniqueNames
	credentials credentials
	size        int
}

type request struct {
	line     int // in the user's file
	title    string
	keywords string   // by which it can be chosen, beside its title and target
	remarks  []string // for whoever edits the file
	offFor   []string // why it has the weight 0, as clauses about "it"
	weight   int      // 0 for the default
	statuses []string
	method   string
	target   Text
	header   []field
	body     Text
	captures []capture
}

type field struct {
	name  string
	value Text
}

// capture sets a variable from a place in the response's JSON, such as .items[0].id.
type capture struct{ variable, path string }

type variable struct {
	line     int
	name     string
	value    Text // empty where it must come from elsewhere
	remark   string
	isMadeUp bool
	isSecret bool
}

func newFile(notes *source.Notes) *File {
	return &File{notes: notes, named: map[string]*variable{}, names: uniqueNames{guardName: 1}, credentials: newCredentials()}
}

func (f *File) add(r *request) error {
	f.requests = append(f.requests, r)
	return atLine(r.line, f.spend(overhead+r.size()))
}

func (f *File) needRequests(remedy string) error {
	if f.requests == nil {
		return errors.New("it holds no request; " + remedy)
	}
	return nil
}

func (f *File) spend(bytes int) error {
	if f.size += bytes; f.size > maxRead {
		return errTooLarge
	}
	return nil
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// declare gives a variable a name of its own, as near to the wanted one as .http files allow.
func (f *File) declare(wanted string, v variable) *variable {
	v.name = f.names.take(wanted[:min(len(wanted), longestName)], notInName)
	v.isSecret = v.isSecret || namesCredential(wanted)
	f.variables, f.named[v.name] = append(f.variables, &v), &v
	f.size += overhead + len(v.value)
	return &v
}

const longestName = 64

// uniqueNames counts how often each name was wanted.
type uniqueNames map[string]int

func (u uniqueNames) take(wanted string, forbidden *regexp.Regexp) string {
	if wanted = strings.Trim(forbidden.ReplaceAllString(wanted, "_"), "_"); wanted == "" {
		wanted = "value"
	}
	name := wanted
	for u[name] > 0 {
		u[wanted]++
		name = fmt.Sprint(wanted, "_", u[wanted])
	}
	u[name] = 1
	return name
}

func (r *request) texts() []*Text {
	texts := []*Text{&r.target, &r.body}
	for i := range r.header {
		texts = append(texts, &r.header[i].value)
	}
	return texts
}

func (r *request) size() int {
	size := len(r.title) + len(r.keywords) + len(r.target) + len(r.body)
	for _, field := range r.header {
		size += len(field.name) + len(field.value) + 32
	}
	return size
}

func (r *request) isOn() bool { return r.offFor == nil }

func (r *request) turnOff(reason string) {
	if !slices.Contains(r.offFor, reason) {
		r.offFor = append(r.offFor, reason)
	}
}

func (r *request) headerAt(name string) int {
	return slices.IndexFunc(r.header, func(f field) bool { return strings.EqualFold(f.name, name) })
}

func (r *request) setDefault(name string, value Text) {
	if r.headerAt(name) < 0 {
		r.header = append(r.header, field{name, value})
	}
}

func (r *request) set(name string, value Text) {
	r.header = append(slices.DeleteFunc(r.header, func(f field) bool { return strings.EqualFold(f.name, name) }), field{name, value})
}

func (r *request) addQuery(pair Text) {
	if strings.Contains(string(r.target), "?") {
		r.target += "&" + pair
	} else {
		r.target += "?" + pair
	}
}

func atLine(line int, err error) error {
	if err == nil || line == 0 {
		return err
	}
	return fmt.Errorf("line %d: %w", line, err)
}
