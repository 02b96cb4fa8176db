package convert

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"routebench/internal/importer/openapi"
	"routebench/internal/traffic"
)

func (r *request) setExample(body openapi.Body) {
	value := gjson.Parse(body.Value)
	eachField := func(visit func(name, value string)) {
		size := 0
		value.ForEach(func(name, member gjson.Result) bool {
			for _, item := range items(member) {
				if size <= maxBody { // a list repeats its name
					visit(name.Str, item)
				}
				size += len(name.Str) + len(item)
			}
			return true
		})
	}
	switch {
	case body.MediaType == "":
		return
	case strings.Contains(body.MediaType, "json") && body.Value != "":
		if value.Type == gjson.String && isJSON(literal(value.Str)) { // as many documents write an example
			body.Value = value.Str
		}
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(body.Value), "", "  ") // it is valid
		r.body = literal(indented.String())
	case value.IsObject() && strings.Contains(body.MediaType, "urlencoded"):
		var pairs []Text
		eachField(func(name, value string) {
			pairs = append(pairs, Text(traffic.EscapeValue(name)+"="+traffic.EscapeValue(value)))
		})
		r.body = join(pairs, "&")
	case value.IsObject() && strings.HasPrefix(body.MediaType, "multipart/"):
		var parts []part
		eachField(func(name, value string) {
			p := part{name: name, content: literal(value)}
			if value == openapi.FileContent {
				p.fileName = "file.txt"
			}
			parts = append(parts, p)
		})
		r.setParts(parts)
		return
	case value.Type == gjson.String:
		r.body = literal(value.Str)
	default:
		r.turnOff("its body could not be made from the document; write one")
	}
	r.set("Content-Type", literal(body.MediaType))
}
