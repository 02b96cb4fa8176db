package convert

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"routebench/internal/importer/source"
	"routebench/internal/importer/tree"
)

// folder is what an item of a collection inherits.
type folder struct {
	*File
	parent    *folder
	variables map[string]*variable // by Postman's names; the outermost folder also has those that no folder defines
	seen      map[tree.Node]bool
	auth      tree.Node
	path      string
	offFor    string
}

// Postman reads a collection of version 2.0 or 2.1.
func Postman(text string, notes *source.Notes) (*File, error) {
	root, err := tree.Parse(text, notes)
	if err != nil {
		return nil, err
	}
	switch root = cmp.Or(root.Get("collection"), root); {
	case root.Get("requests").Exists():
		return nil, errors.New("this is a Postman collection of version 1; export it as version 2.1")
	case root.Get("values").Exists():
		return nil, errors.New("this is an environment of Postman, which holds no requests; export the collection")
	}
	outside := &folder{File: newFile(notes), variables: map[string]*variable{}, seen: map[tree.Node]bool{}}
	if err := outside.readItem(root); err != nil {
		return nil, err
	}
	return outside.File, outside.needRequests("add one in Postman, and export the collection again")
}

// enabled gives the members of a list that are switched on.
func enabled(list tree.Node) (members []tree.Node) {
	for _, member := range list.Items() {
		if !member.Get("disabled").IsTrue() {
			members = append(members, member)
		}
	}
	return members
}

func (f *folder) readItem(item tree.Node) error {
	if f.seen[item] { // through a YAML alias, a folder could hold itself
		return nil
	}
	f.seen[item] = true
	inner := f.enter(item)
	if saved := item.Get("request"); saved.Exists() {
		return inner.readRequest(item, saved)
	}
	inner.readScripts(item, nil)
	if f.parent != nil { // the collection's own name would match every request
		inner.path += " " + item.Get("name").Text()
	}
	if err := f.spend(len(inner.path)); err != nil {
		return atLine(item.Line(), err)
	}
	for _, child := range item.Get("item").Items() {
		if err := inner.readItem(child); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) enter(item tree.Node) *folder {
	inner := *f
	inner.parent, inner.variables = f, map[string]*variable{}
	if item.Get("disabled").IsTrue() {
		inner.offFor = "it is disabled in the collection"
	}
	for _, auth := range []tree.Node{item.Get("auth"), item.Get("request").Get("auth")} {
		if kind := auth.Get("type").Text(); kind != "" && kind != "inherit" {
			inner.auth = auth
		}
	}
	nameOf := func(defined tree.Node) string { return cmp.Or(defined.Get("key").Text(), defined.Get("id").Text()) }
	defined := enabled(item.Get("variable"))
	for _, v := range defined { // first, since one may use another
		inner.variables[nameOf(v)] = f.declare(nameOf(v), variable{line: v.Line(), isSecret: v.Get("type").Text() == "secret"})
	}
	for _, v := range defined {
		inner.variables[nameOf(v)].value = inner.text(v.Get("value").Text())
		f.size += len(v.Get("value").Text())
	}
	return &inner
}

// variable declares one that the collection does not define, since Postman's environments lie in other files.
func (f *folder) variable(name string) *variable {
	for ; f.variables[name] == nil; f = f.parent {
		if f.parent == nil {
			f.variables[name] = f.declare(name, variable{})
			break
		}
	}
	return f.variables[name]
}

var (
	postmanVariable = regexp.MustCompile(`\{\{([^{}"\n]+)\}\}`)
	dynamicValues   = map[string]string{
		"$guid": "$uuid", "$randomUUID": "$uuid", "$timestamp": "$timestamp", "$isoTimestamp": "$isoTimestamp", "$randomInt": "$randomInt",
	}
)

func (f *folder) text(written string) Text {
	return Text(postmanVariable.ReplaceAllStringFunc(string(literal(written)), func(braced string) string {
		if f.size > maxRead { // which the next request reports
			return ""
		}
		name := strings.TrimSpace(braced[2 : len(braced)-2])
		if dynamic := dynamicValues[name]; dynamic != "" {
			return string(reference(dynamic))
		}
		return string(reference(f.variable(name).name))
	}))
}

func (f *folder) readRequest(item, saved tree.Node) error {
	r := &request{line: item.Line(), title: item.Get("name").Text(), keywords: f.path, method: cmp.Or(saved.Get("method").Text(), "GET")}
	if r.target = f.url(cmp.Or(saved.Get("url"), saved)); r.target == "" {
		f.notes.Add("requests without a URL, left out", r.line, "")
		return nil
	}
	for _, header := range enabled(saved.Get("header")) {
		if name := strings.TrimSpace(header.Get("key").Text()); name != "" {
			r.header = append(r.header, field{name, f.text(header.Get("value").Text())})
		}
	}
	for line := range strings.Lines(saved.Get("header").Text()) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			r.header = append(r.header, field{strings.TrimSpace(name), f.text(value).trimmed()})
		}
	}
	f.authorize(r)
	isPruned := (r.method == "GET" || r.method == "HEAD") && !item.Get("protocolProfileBehavior").Get("disableBodyPruning").IsTrue()
	if body := saved.Get("body"); !isPruned && !body.Get("disabled").IsTrue() {
		f.readBody(r, body)
	}
	if f.readScripts(item, r); f.offFor != "" {
		r.turnOff(f.offFor)
	}
	return f.add(r)
}
