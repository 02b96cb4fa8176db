package openapi

import (
	"cmp"
	"slices"
	"strings"

	"routebench/internal/importer/tree"
)

// Limits on the values of one call. What lies beyond them is left out.
const (
	maxValues  = 256 << 10 // bytes
	maxNesting = 20
	maxFacets  = 200
	stepCost   = 8 // bytes that are counted for each schema, whatever it gives
)

// value is absent if it has no JSON.
type value struct {
	json    string
	isGiven bool // by the document, and not made up
}

// example gives a value for a parameter or a media type. In version 2, a parameter is its own schema.
func (c *caller) example(owner []located) value {
	schema := cmp.Or(get(owner, "schema"), owner[len(owner)-1])
	given := cmp.Or(get(owner, "example"), get(owner, "x-example"))
	if examples := get(owner, "examples"); !given.Exists() && examples.IsMapping() {
		named := c.open(examples.first())
		given = cmp.Or(get(named, "value"), get(named, "dataValue"))
	}
	if given.Exists() {
		return c.given(given, c.facets(nil, schema))
	}
	return c.fromSchema(schema, nil)
}

func (c *caller) given(example located, facets []located) value {
	json, fits := example.JSON(c.budget)
	if c.budget -= len(json); !fits {
		return value{}
	}
	if typeOf(facets) == "string" && example.Text() != "" { // YAML reads a bare 123 as a number
		json = tree.Quote(example.Text())
	}
	return value{json, true}
}

// facets adds the schemas that a value must fit: this one, all that it is made of, and the first of each choice.
func (c *caller) facets(found []located, schema located) []located {
	for _, layer := range c.open(schema) {
		if !layer.IsMapping() || len(found) >= maxFacets || slices.Contains(found, layer) {
			continue
		}
		found = append(found, layer)
		parts := layer.Get("allOf").Items()
		for _, key := range []string{"oneOf", "anyOf"} {
			choices := layer.Get(key).Items()
			if at := slices.IndexFunc(choices, func(choice tree.Node) bool { return choice.Get("type").Text() != "null" }); at >= 0 {
				parts = append(parts, choices[at])
			}
		}
		for _, part := range parts {
			found = c.facets(found, located{part, layer.file})
		}
	}
	return found
}

// givenIn finds the value that a schema states. Where several facets have properties, the example of one of them is incomplete.
func givenIn(facets []located) located {
	hasProperties := func(facet located) bool { return facet.Get("properties").Exists() }
	if first := slices.IndexFunc(facets, hasProperties); first >= 0 && slices.ContainsFunc(facets[first+1:], hasProperties) {
		facets = facets[:slices.IndexFunc(facets, func(facet located) bool { return !facet.Get("$ref").Exists() || hasProperties(facet) })+1]
	}
	for _, stated := range []located{get(facets, "const"), get(facets, "example"), get(facets, "examples").first(), get(facets, "default"), get(facets, "enum").first()} {
		if stated.Text() != "" || stated.IsList() || stated.IsMapping() {
			return stated
		}
	}
	return located{}
}

func typeOf(facets []located) string {
	declared := get(facets, "type")
	for _, one := range append(declared.Items(), declared.Node) {
		if name := one.Text(); name != "" && name != "null" {
			return name
		}
	}
	switch {
	case get(facets, "properties").Exists(), get(facets, "additionalProperties").Exists():
		return "object"
	case get(facets, "items").Exists():
		return "array"
	}
	return ""
}

// fromSchema gives no value for a schema that lies within itself.
func (c *caller) fromSchema(schema located, within []located) value {
	if c.budget -= stepCost; c.budget < 0 || len(within) > maxNesting {
		return value{}
	}
	facets := c.facets(nil, schema)
	if stated := givenIn(facets); stated.Exists() {
		return c.given(stated, facets)
	}
	switch kind := typeOf(facets); kind {
	case "object":
		if properties := get(facets, "properties"); !properties.Exists() || !slices.Contains(within, properties) {
			return c.object(facets, append(within, properties))
		}
		return value{}
	case "array":
		item := c.fromSchema(get(facets, "items"), append(within, located{}))
		count := int(max(1, min(numberIn(facets, "minItems", 1), float64(c.budget/(len(item.json)+1)))))
		c.budget -= (count - 1) * len(item.json)
		return value{"[" + strings.TrimRight(strings.Repeat(item.json+",", count), ",") + "]", item.isGiven}
	default:
		json := c.scalar(kind, facets)
		c.budget -= len(json)
		return value{json: json}
	}
}

// object has the properties that are required or have an example. A body that requires none has them all, to choose from.
func (c *caller) object(facets, within []located) value {
	required := map[string]bool{}
	for _, facet := range facets {
		for _, name := range facet.Get("required").Items() {
			required[name.Text()], c.visited = true, c.visited+1
		}
	}
	var members []string
	written, needsAll := map[string]bool{}, len(required) == 0 && len(within) == 1
	for _, facet := range facets {
		for key, schema := range facet.Get("properties").Pairs() {
			name, property := key.Text(), located{schema, facet.file}
			own := c.open(property)
			hasExample := get(own, "example").Exists() || get(own, "examples").Exists()
			if written[name] || get(own, "readOnly").IsTrue() || !needsAll && !required[name] && !hasExample {
				continue
			}
			if member := c.fromSchema(property, within); member.json != "" {
				written[name], members = true, append(members, tree.Quote(name)+":"+member.json)
				c.budget -= len(name)
			}
		}
	}
	return value{json: "{" + strings.Join(members, ",") + "}"}
}
