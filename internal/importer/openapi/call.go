package openapi

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"routebench/internal/importer/source"
	"routebench/internal/importer/tree"
)

// Call is the least that an operation needs, with values from the document's examples and schemas.
type Call struct {
	Operation
	ID, Summary string
	Tags        []string
	Parameters  []Parameter // those that are required
	Body        Body
	Statuses    []string   // of success, such as 201 or 2xx; or else of redirection
	Security    [][]Scheme // alternatives, each of which needs all its schemes
}

// Parameter is a value in the path, the query, a header or a cookie.
type Parameter struct {
	Name, In  string
	Value     string // as JSON
	IsMadeUp  bool   // so the service is unlikely to know it
	Separator string // between the items of a list; empty where the name is repeated for each
	IsDeep    bool   // an object is written as name[member]=value
}

// Body is absent if it has no media type.
type Body struct {
	MediaType string
	Value     string // as JSON; empty where none could be made
}

// Scheme is one way to send credentials.
type Scheme struct {
	Type        string // such as basic, bearer, oauth2 or apiKey, in lower case
	Name, In    string // of an apikey
	Description string
}

type caller struct {
	*reader
	root     tree.Node
	patterns map[string]bool // that strings were made for
	line     int             // of the operation
	budget   int             // bytes that its values may still take
	err      error
}

// ReadCalls visits a call of each operation of the document root, which was read from path.
func ReadCalls(root tree.Node, path string, notes *source.Notes, visit func(Call) error) error {
	c := &caller{root: root, patterns: map[string]bool{}}
	c.reader = &reader{resolver: newResolver(root, path), notes: notes, bases: map[tree.Node]string{}, baseSetter: "@base"}
	c.visit = func(operation Operation) error {
		call := c.call(operation)
		if c.err != nil {
			return fmt.Errorf("line %d: %w", call.Line, c.err)
		}
		return visit(call)
	}
	return c.read(root)
}

// get gives the value of a key in the first of some mappings that has it.
func get(among []located, key string) located {
	for _, node := range among {
		if value := node.get(key); value.Exists() {
			return value
		}
	}
	return located{}
}

func (l located) get(key string) located { return located{l.Get(key), l.file} }

func (l located) first() located {
	for _, value := range l.Pairs() {
		return located{value, l.file}
	}
	if items := l.Items(); len(items) > 0 {
		return located{items[0], l.file}
	}
	return located{}
}

// open follows $refs. One that is broken costs only the values behind it.
func (c *caller) open(node located) []located {
	layers, err := c.follow(node)
	if c.visited > tree.MaxExpansion {
		c.err = err
	} else if err != nil {
		c.notes.Add("$refs that lead to a URL or to nothing, whose values are left out (correct them, or bundle the document)", c.line, layers[len(layers)-1].Get("$ref").Text())
	}
	return layers
}

func (c *caller) call(operation Operation) Call {
	owners := operation.owners
	if owners[0].file == c.main {
		operation.Line = owners[0].Line()
	}
	c.line, c.budget = operation.Line, maxValues
	call := Call{Operation: operation, ID: get(owners, "operationId").Text(), Summary: get(owners, "summary").Text(), Statuses: statuses(get(owners, "responses"))}
	for _, tag := range get(owners, "tags").Items() {
		call.Tags = append(call.Tags, tag.Text())
	}
	owners = append(slices.Clip(owners), located{c.root, c.main})
	call.Security = c.security(get(owners, "security"))
	var form [][]located
	for _, declared := range c.parameters(operation.owners) {
		switch in := get(declared, "in").Text(); {
		case in == "body":
			call.Body = Body{bestMediaType(get(owners, "consumes").Items(), "application/json"), c.example(declared).json}
		case in == "formData":
			form = append(form, declared)
		case !slices.Contains([]string{"path", "query", "header", "cookie"}, in) || get(declared, "name").Text() == "":
			c.notes.Add(`parameters without a name or a known "in", left out`, c.line, "")
		case in == "path" || get(declared, "required").IsTrue():
			call.Parameters = append(call.Parameters, c.parameter(declared))
		}
	}
	if form != nil {
		call.Body = c.formBody(form, get(owners, "consumes").Items())
	}
	if content := get(c.open(get(operation.owners, "requestBody")), "content"); content.Len() > 0 {
		call.Body = c.contentBody(content)
	}
	return call
}

var status = regexp.MustCompile(`^[23](?:\d\d|xx)$`)

func statuses(responses located) []string {
	byClass := map[byte][]string{}
	for key := range responses.Pairs() {
		if code := strings.ToLower(key.Text()); status.MatchString(code) && code != "304" {
			byClass[code[0]] = append(byClass[code[0]], code)
		}
	}
	if byClass['2'] == nil {
		return byClass['3']
	}
	return byClass['2']
}

// parameters lets an operation's own take the place of its path's.
func (c *caller) parameters(owners []located) (all [][]located) {
	seen := map[[2]string]bool{}
	for _, owner := range owners {
		for _, item := range owner.Get("parameters").Items() {
			declared := c.open(located{item, owner.file})
			if key := [2]string{get(declared, "name").Text(), get(declared, "in").Text()}; !seen[key] {
				seen[key], all = true, append(all, declared)
			}
		}
	}
	return all
}

var separators = map[string]string{"ssv": " ", "spaceDelimited": " ", "tsv": "\t", "pipes": "|", "pipeDelimited": "|"}

func (c *caller) parameter(declared []located) Parameter {
	p := Parameter{Name: get(declared, "name").Text(), In: get(declared, "in").Text()}
	value := c.example(declared)
	if media := get(declared, "content").first(); media.Exists() {
		value = c.example(c.open(media))
		value.json = tree.Quote(value.json)
	}
	p.Value, p.IsMadeUp = value.json, !value.isGiven
	style := cmp.Or(get(declared, "collectionFormat").Text(), get(declared, "style").Text())
	explode := get(declared, "explode")
	explodesByDefault := get(declared, "schema").Exists() && (style == "" || style == "form")
	if p.In != "query" || style != "multi" && !explode.IsTrue() && (explode.Exists() || !explodesByDefault) {
		p.Separator = cmp.Or(separators[style], ",")
	}
	p.IsDeep = style == "deepObject"
	return p
}

// bestMediaType prefers those that can be written from a schema.
func bestMediaType(offered []tree.Node, otherwise string) string {
	for _, wanted := range []string{"application/json", "json", "urlencoded", "multipart/form-data", "/"} {
		for _, mediaType := range offered {
			if text := mediaType.Text(); strings.Contains(text, wanted) && !strings.Contains(text, "*") {
				return text
			}
		}
	}
	return otherwise
}

func (c *caller) contentBody(content located) Body {
	var offered []tree.Node
	for mediaType := range content.Pairs() {
		offered = append(offered, mediaType)
	}
	mediaType := bestMediaType(offered, "application/json")
	return Body{mediaType, c.example(c.open(cmp.Or(get([]located{content}, mediaType), content.first()))).json}
}

// formBody joins the fields of a form, which version 2 declares as parameters.
func (c *caller) formBody(fields [][]located, consumes []tree.Node) Body {
	isRequired := func(field []located) bool { return get(field, "required").IsTrue() }
	needsAll := !slices.ContainsFunc(fields, isRequired)
	var members []string
	for _, field := range fields {
		if value := c.example(field); value.json != "" && (needsAll || isRequired(field)) {
			members = append(members, tree.Quote(get(field, "name").Text())+":"+value.json)
		}
	}
	consumes = slices.DeleteFunc(consumes, func(mediaType tree.Node) bool { return !strings.Contains(mediaType.Text(), "form") })
	return Body{bestMediaType(consumes, "application/x-www-form-urlencoded"), "{" + strings.Join(members, ",") + "}"}
}

func (c *caller) security(alternatives located) (all [][]Scheme) {
	root := located{c.root, c.main}
	defined := cmp.Or(get([]located{root.get("components")}, "securitySchemes"), root.get("securityDefinitions"))
	for _, alternative := range alternatives.Items() {
		var schemes []Scheme
		for name := range alternative.Pairs() {
			layers := c.open(located{c.child(defined.Node, name.Text()), c.main})
			schemes = append(schemes, Scheme{
				Type: strings.ToLower(cmp.Or(get(layers, "scheme").Text(), get(layers, "type").Text())),
				Name: get(layers, "name").Text(), In: get(layers, "in").Text(), Description: get(layers, "description").Text(),
			})
		}
		all, c.visited = append(all, schemes), c.visited+1
	}
	return all
}
