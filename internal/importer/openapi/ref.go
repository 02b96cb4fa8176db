package openapi

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/importer/source"
	"routebench/internal/importer/tree"
)

const maxChain = 100 // $refs that lead to one another

var errRemote = errors.New("a $ref to a URL")

// located is a node with its file, against which its $refs are resolved.
type located struct {
	tree.Node
	file string
}

type loaded struct {
	root tree.Node
	err  error
}

type resolver struct {
	main     string
	self     string // the URI that the main document gives itself
	files    map[string]loaded
	visited  int                                // keys, however often a $ref leads to them
	size     int                                // of the referenced files together
	children map[tree.Node]map[string]tree.Node // keeps many $refs into one mapping linear
}

func newResolver(root tree.Node, path string) *resolver {
	path = filepath.Clean(path)
	return &resolver{main: path, self: root.Get("$self").Text(), files: map[string]loaded{path: {root: root}}, children: map[tree.Node]map[string]tree.Node{}}
}

// follow gives a node and each that its $ref leads to, as far as it gets.
func (r *resolver) follow(node located) ([]located, error) {
	chain := []located{node}
	for {
		if r.visited += 1 + node.Len(); r.visited > tree.MaxExpansion {
			return chain, fmt.Errorf("$refs expand past the limit of %d values; split the document", tree.MaxExpansion)
		}
		ref := node.Get("$ref").Text()
		if ref == "" {
			return chain, nil
		}
		var err error
		node, err = r.resolve(ref, node.file)
		switch {
		case err != nil:
			return chain, fmt.Errorf("$ref %s: %w", source.Quote(ref), err)
		case slices.Contains(chain, node):
			return chain, fmt.Errorf("$ref %s closes a cycle of $refs; point one of them at a definition", source.Quote(ref))
		case len(chain) > maxChain:
			return chain, fmt.Errorf("a chain of $refs is over the limit of %d; point at the definition itself", maxChain)
		}
		chain = append(chain, node)
	}
}

func (r *resolver) resolve(ref, from string) (located, error) {
	name, pointer, _ := strings.Cut(ref, "#")
	name = strings.ReplaceAll(unescape(name), `\`, "/")
	file := from
	switch {
	case name != "" && r.namesSelf(name):
		file = r.main
	case strings.Contains(name, "://"), strings.HasPrefix(name, "//"):
		return located{}, errRemote
	case filepath.IsAbs(name):
		file = filepath.Clean(name)
	case name != "":
		file = filepath.Join(filepath.Dir(from), name)
	}
	document, known := r.files[file]
	if !known {
		document.root, document.err = r.load(file)
		r.files[file] = document
	}
	if document.err != nil {
		return located{}, fmt.Errorf("%s: %w", file, document.err)
	}
	node := document.root
	for step := range strings.FieldsFuncSeq(pointer, func(c rune) bool { return c == '/' }) {
		step = strings.ReplaceAll(strings.ReplaceAll(unescape(step), "~1", "/"), "~0", "~")
		if node = r.child(node, step); !node.Exists() {
			return located{}, fmt.Errorf("there is no %s; fix the reference", source.Quote(step))
		}
	}
	return located{node, file}, nil
}

// namesSelf reports whether a reference, resolved against $self, is the main document.
func (r *resolver) namesSelf(name string) bool {
	self, err := url.Parse(r.self)
	if err != nil || r.self == "" {
		return false
	}
	target, err := self.Parse(name)
	return name == r.self || err == nil && target.String() == self.String()
}

func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

func (r *resolver) child(parent tree.Node, step string) tree.Node {
	index, known := r.children[parent]
	if !known {
		index = map[string]tree.Node{}
		for key, value := range parent.Pairs() {
			index[key.Text()] = value
		}
		for i, item := range parent.Items() {
			index[strconv.Itoa(i)] = item
		}
		r.children[parent] = index
	}
	return index[step]
}

func (r *resolver) load(path string) (tree.Node, error) {
	// A device or a pipe could block for ever.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return tree.Node{}, errors.New("the referenced file is missing; put it there, or bundle the document into one file")
	}
	file, err := os.Open(path)
	if err != nil {
		return tree.Node{}, err
	}
	defer file.Close()
	var remarks source.Notes // about encoding and trailing text, which no route depends on
	text, err := source.ReadText(file, &remarks)
	if err != nil {
		return tree.Node{}, err
	}
	if r.size += len(text); r.size > source.MaxDocument {
		return tree.Node{}, fmt.Errorf("the referenced files are over the limit of %s in all", source.Size(source.MaxDocument))
	}
	return tree.Parse(text, &remarks)
}
