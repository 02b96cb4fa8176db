package importer

import (
	"regexp"
	"slices"

	"routebench/internal/importer/pattern"
	"routebench/internal/importer/tree"
)

var symfonyParam = regexp.MustCompile(`\{!?(\w+)\}`)

func isSymfony(root tree.Node) bool {
	for _, listed := range root.Pairs() {
		return listed.Get("path").Exists() && listed.Get("method").Exists()
	}
	return false
}

// readSymfony reads "debug:router --format=json", which unlike the table has
// the parameters' requirements and defaults.
func readSymfony(f *file, root tree.Node) error {
	for name, listed := range root.Pairs() {
		e := entry{line: name.Line(), methods: splitMethods(listed.Get("method").Text()), path: listed.Get("path").Text()}
		if host := listed.Get("host").Text(); host != "" && host != anyMethod {
			f.notes.Change(noteHost, e.line, host)
		}
		if len(e.path) <= pattern.MaxLength {
			e.path = symfonyPath(e.path, listed)
		}
		if e.path == "" || len(e.methods) == 0 {
			f.notes.LeaveOut("entries without a method or a path, skipped", e.line, "")
		} else if err := f.add(pattern.Braces, e); err != nil {
			return err
		}
	}
	return nil
}

// symfonyPath writes the requirements into a path. Parameters with a default are optional at its end.
func symfonyPath(path string, listed tree.Node) string {
	optionalFrom := len(path)
	for _, at := range slices.Backward(symfonyParam.FindAllStringSubmatchIndex(path, -1)) {
		name := path[at[2]:at[3]]
		param := name
		if at[1] == optionalFrom && path[at[0]+1] != '!' && listed.Get("defaults").Get(name).Exists() {
			param, optionalFrom = name+"?", at[0]-1
		}
		if requirement := listed.Get("requirements").Get(name).Text(); requirement != "" {
			param += ":" + requirement
		}
		path = path[:at[0]] + "{" + param + "}" + path[at[1]:]
	}
	return path
}
