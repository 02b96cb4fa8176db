package tree

import (
	"encoding/json"
	"strconv"
	"strings"
)

// JSON writes a node without spaces. It gives false if that takes over limit bytes, or nests too deep.
func (n Node) JSON(limit int) (string, bool) {
	var out strings.Builder
	fits := n.writeJSON(&out, limit, 0)
	return out.String(), fits
}

func (n Node) writeJSON(out *strings.Builder, limit, depth int) bool {
	if depth > MaxDepth { // an alias may lead to its own parent
		return false
	}
	separator := ""
	member := func(name string, value Node) bool {
		out.WriteString(separator + name)
		separator = ","
		return value.writeJSON(out, limit, depth+1)
	}
	switch {
	case n.IsMapping():
		out.WriteByte('{')
		for key, value := range n.Pairs() {
			if !member(Quote(key.Text())+":", value) {
				return false
			}
		}
		out.WriteByte('}')
	case n.IsList():
		out.WriteByte('[')
		for _, item := range n.Items() {
			if !member("", item) {
				return false
			}
		}
		out.WriteByte(']')
	default:
		out.WriteString(n.scalarJSON())
	}
	return out.Len() <= limit
}

func (n Node) scalarJSON() string {
	if n.node == nil {
		return "null"
	}
	switch tag := n.node.ShortTag(); {
	case tag == "!!null":
		return "null"
	case tag == "!!bool":
		return strconv.FormatBool(n.IsTrue())
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(n.node.Value)):
		return n.node.Value
	}
	return Quote(n.node.Value)
}

// Quote writes a string of JSON, in which < and & stay readable.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string cannot fail
	return strings.TrimSuffix(out.String(), "\n")
}
