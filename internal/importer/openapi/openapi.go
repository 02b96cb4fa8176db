// Package openapi finds the operations of an OpenAPI 2.0 or 3.x document, and
// makes up a call of each. It looks only at what it needs, so a document whose
// schemas are invalid still loads.
package openapi

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"routebench/internal/importer/source"
	"routebench/internal/importer/tree"
)

// Operation is one method of one path.
type Operation struct {
	Line   int    // of the path's key in the main document
	Method string // "ANY" for one that takes every method
	Base   string // empty, or with a leading slash and no final one
	Path   string

	// owners are the operation and then its path item, each with all that its $ref leads to.
	owners []located
}

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query", "connect"}

// anyMethod is how Amazon API Gateway exports a proxy route.
const anyMethod = "x-amazon-apigateway-any-method"

type reader struct {
	*resolver
	notes *source.Notes
	bases map[tree.Node]string
	visit func(Operation) error
	// baseSetter is what notes tell the user to set another base path with.
	baseSetter string
}

// Read visits the operations of the document root, which was read from path.
// Without withBase, their Base is left empty.
func Read(root tree.Node, path string, withBase bool, notes *source.Notes, visit func(Operation) error) error {
	r := reader{resolver: newResolver(root, path), notes: notes, visit: visit, baseSetter: "--base-path"}
	if withBase {
		r.bases = map[tree.Node]string{}
	}
	return r.read(root)
}

func (r *reader) read(root tree.Node) error {
	if err := oneDocument(root); err != nil {
		return err
	}
	for _, section := range []string{"webhooks", "x-webhooks"} {
		for key := range root.Get(section).Pairs() {
			r.notes.Add("webhooks, skipped as they are not routes", key.Line(), "")
		}
	}
	r.noteHostTemplate(root)
	base := r.base(root, "")
	found := false
	for _, section := range []string{"paths", "x-ms-paths"} {
		layers, err := r.layers(located{root.Get(section), r.main}, root.Get(section).Line())
		if err != nil {
			return err
		}
		for _, paths := range layers {
			for key, item := range paths.Pairs() {
				if key.Text() == "$ref" || strings.HasPrefix(key.Text(), "x-") {
					continue
				}
				found = true
				at := Operation{Line: key.Line(), Base: base, Path: key.Text()}
				if paths.file != r.main {
					at.Line = root.Get(section).Line()
				}
				if err := r.pathItem(at, located{item, paths.file}); err != nil {
					return err
				}
			}
		}
	}
	if !found {
		return errors.New(`the document has no paths; an OpenAPI document lists its routes under "paths"`)
	}
	return nil
}

// oneDocument refuses documents that were joined into one file. Only the first
// of a repeated key is read, so the others' routes would be lost.
func oneDocument(root tree.Node) error {
	seen := false
	for key := range root.Pairs() {
		if key.Text() != "paths" {
			continue
		}
		if seen {
			return fmt.Errorf(`line %d: "paths" is there a second time; give each document as a file of its own`, key.Line())
		}
		seen = true
	}
	return nil
}

// layers gives a node and all that its $ref leads to. What lies behind a URL is
// left out, with a note.
func (r *reader) layers(node located, line int) ([]located, error) {
	layers, err := r.follow(node)
	if errors.Is(err, errRemote) {
		r.notes.LeaveOut("$refs to URLs, which are never fetched (bundle the document to include them)", line, "")
	} else if err != nil {
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	return layers, nil
}

type methodNode struct {
	method string
	node   located
}

func (r *reader) pathItem(at Operation, item located) error {
	layers, err := r.layers(item, at.Line)
	if err != nil {
		return err
	}
	var operations []methodNode
	for _, layer := range slices.Backward(layers) {
		at.Base = r.base(layer.Node, at.Base)
		operations = append(operations, r.operationsOf(layer, at.Line)...)
	}
	if len(operations) == 0 {
		r.notes.Add("paths without operations, skipped", at.Line, at.Path)
	}
	for _, operation := range operations {
		own, err := r.layers(operation.node, at.Line)
		if err != nil {
			return err
		}
		found := at
		found.Method = operation.method
		for _, layer := range slices.Backward(own) {
			found.Base = r.base(layer.Node, found.Base)
		}
		found.owners = append(own, layers...)
		found.Path = r.markCatchAll(at, found.owners)
		if err := r.visit(found); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) operationsOf(item located, line int) []methodNode {
	var found []methodNode
	for key, value := range item.Pairs() {
		switch name := key.Text(); {
		case slices.Contains(methods, strings.ToLower(name)):
			found = append(found, methodNode{name, located{value, item.file}})
		case name == anyMethod:
			found = append(found, methodNode{"ANY", located{value, item.file}})
		case name == "additionalOperations":
			for method, operation := range value.Pairs() {
				found = append(found, methodNode{method.Text(), located{operation, item.file}})
			}
		case value.Get("responses").Exists():
			r.notes.LeaveOut("operations under a key that is not an OpenAPI method, skipped", line, name)
		}
	}
	return found
}

// markCatchAll turns a final parameter that is marked x-multi-segment into a
// catch-all. The first of owners that declares the parameter decides.
func (r *reader) markCatchAll(at Operation, owners []located) string {
	path := at.Path[:strings.IndexAny(at.Path+"?", "?#")]
	open := strings.LastIndex(path, "/{")
	if open < 0 || !strings.HasSuffix(path, "}") {
		return at.Path
	}
	name := path[open+2 : len(path)-1]
	for _, owner := range owners {
		for _, parameter := range owner.Get("parameters").Items() {
			layers, err := r.follow(located{parameter, owner.file})
			if err != nil {
				r.notes.Add("parameters whose $ref could not be followed, taken as ordinary", at.Line, "")
			}
			declared := layers[len(layers)-1]
			if declared.Get("name").Text() != name || declared.Get("in").Text() != "path" {
				continue
			}
			if !strings.EqualFold(declared.Get("x-multi-segment").Text(), "true") {
				return at.Path
			}
			return path[:open] + "/{" + name + "...}" + at.Path[len(path):]
		}
	}
	return at.Path
}
