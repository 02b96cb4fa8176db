package tree

import (
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"
)

func wrap(node *yaml.Node) Node {
	if node.Kind == yaml.AliasNode {
		return Node{node.Alias}
	}
	return Node{node}
}

func (n Node) is(kind yaml.Kind) bool { return n.node != nil && n.node.Kind == kind }

// Exists reports whether the node is in the document.
func (n Node) Exists() bool { return n.node != nil }

// IsList reports whether the node is a list.
func (n Node) IsList() bool { return n.is(yaml.SequenceNode) }

// IsMapping reports whether the node is a mapping.
func (n Node) IsMapping() bool { return n.is(yaml.MappingNode) }

// IsTrue reports whether the node is the value true.
func (n Node) IsTrue() bool { return strings.EqualFold(n.Text(), "true") }

// Len counts the keys and values of a mapping, or the elements of a list.
func (n Node) Len() int {
	if n.node == nil {
		return 0
	}
	return len(n.node.Content)
}

// Line is where the node starts, counted from 1.
func (n Node) Line() int {
	if n.node == nil {
		return 0
	}
	return n.node.Line
}

// Text gives a scalar as it was written, and "" for null or anything else.
func (n Node) Text() string {
	if !n.is(yaml.ScalarNode) || n.node.Tag == "!!null" {
		return ""
	}
	return n.node.Value
}

// Items gives the elements of a list.
func (n Node) Items() []Node {
	if !n.IsList() {
		return nil
	}
	items := make([]Node, len(n.node.Content))
	for i, item := range n.node.Content {
		items[i] = wrap(item)
	}
	return items
}

// Pairs gives the keys and values of a mapping, in order.
func (n Node) Pairs() iter.Seq2[Node, Node] {
	return func(yield func(key, value Node) bool) {
		if !n.is(yaml.MappingNode) {
			return
		}
		for rest := n.node.Content; len(rest) > 1; rest = rest[2:] {
			if !yield(wrap(rest[0]), wrap(rest[1])) {
				return
			}
		}
	}
}

// Get gives the value of a key in a mapping.
func (n Node) Get(name string) Node {
	for key, value := range n.Pairs() {
		if key.Text() == name {
			return value
		}
	}
	return Node{}
}
