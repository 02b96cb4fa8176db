package tree

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"routebench/internal/importer/source"
)

// jsonReader exists because the YAML parser is slower on JSON and refuses some
// of it, such as surrogate pairs and long keys.
type jsonReader struct {
	decoder       *json.Decoder
	text          string
	counted, line int
}

func parseJSON(text string, notes *source.Notes) (Node, error) {
	reader := jsonReader{decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	reader.decoder.UseNumber()
	root, err := reader.value(1)
	switch {
	case errors.Is(err, errTooDeep):
		return Node{}, err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return Node{}, errors.New("the JSON is cut short; copy the whole of it")
	case err != nil:
		return Node{}, fmt.Errorf("line %d: this is not valid JSON: %w", reader.currentLine(), err)
	}
	number := reader.currentLine()
	for line := range strings.Lines(text[reader.counted:]) {
		if strings.TrimSpace(line) != "" {
			notes.Add("lines after the JSON, skipped", number, "")
		}
		number++
	}
	return Node{root}, nil
}

func (r *jsonReader) currentLine() int {
	offset := int(r.decoder.InputOffset())
	r.line += strings.Count(r.text[r.counted:offset], "\n")
	r.counted = offset
	return r.line
}

func (r *jsonReader) value(depth int) (*yaml.Node, error) {
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	token, err := r.decoder.Token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.currentLine()}
	switch token := token.(type) {
	case nil:
		node.Tag = "!!null"
	case string:
		node.Tag, node.Value = "!!str", token
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for r.decoder.More() {
			child, err := r.value(depth + 1)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err = r.decoder.Token()
	default:
		node.Value = fmt.Sprint(token)
	}
	return node, err
}
