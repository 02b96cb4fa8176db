package convert

import (
	"cmp"
	"strings"

	"github.com/tidwall/jsonc"

	"routebench/internal/importer/tree"
	"routebench/internal/traffic"
)

var byLanguage = map[string]Text{"json": jsonType, "xml": "application/xml", "html": "text/html", "javascript": "application/javascript"}

func (f *folder) readBody(r *request, body tree.Node) {
	mode := body.Get("mode").Text()
	switch content := body.Get(mode); {
	case content.Text() == "" && content.Len() == 0:
	case mode == "raw":
		r.setDefault("Content-Type", cmp.Or(byLanguage[body.Get("options").Get("raw").Get("language").Text()], "text/plain"))
		if r.body = f.text(content.Text()); strings.Contains(r.mediaType(), "json") {
			r.body = withoutComments(r.body)
		}
	case mode == "urlencoded":
		var pairs []Text
		for _, pair := range enabled(content) {
			pairs = append(pairs, f.formText(pair.Get("key").Text())+"="+f.formText(pair.Get("value").Text()))
		}
		r.body = cmp.Or(join(pairs, "&"), f.text(content.Text()))
		r.setDefault("Content-Type", formType)
	case mode == "formdata":
		r.setParts(f.parts(r, content))
	case mode == "file":
		if r.body = literal(content.Get("content").Text()); r.body == "" {
			r.body = r.file(content.Get("src").Text())
		}
		r.setDefault("Content-Type", "application/octet-stream")
	case mode == "graphql":
		r.body = `{"query": "` + f.text(content.Get("query").Text()).withWords(inJSONString) + `"`
		variables := content.Get("variables")
		if written := strings.TrimSpace(variables.Text()); written != "" {
			r.body += `, "variables": ` + withoutComments(f.text(written))
		} else if written, fits := variables.JSON(maxBody); variables.IsMapping() && fits {
			r.body += `, "variables": ` + f.text(written)
		}
		r.body += "}"
		r.setDefault("Content-Type", jsonType)
	default:
		r.turnOff("its kind of body is not known; write the body")
	}
}

// withoutComments does what Postman does before it sends JSON. Blanks take their place, byte for byte, so a reference in one goes whole.
func withoutComments(body Text) Text { return Text(jsonc.ToJSON([]byte(body))) }

func inJSONString(words string) string {
	quoted := tree.Quote(words)
	return quoted[1 : len(quoted)-1]
}

// formText has the reader encode the variables, as Postman does in a form.
func (f *folder) formText(written string) Text {
	return Text(f.text(written).rewrite(traffic.EscapeValue, func(name string) string {
		if f.named[name] != nil {
			name = encodedMark + name
		}
		return string(reference(name))
	}))
}

func (f *folder) parts(r *request, fields tree.Node) (parts []part) {
	for _, field := range enabled(fields) {
		p := part{name: field.Get("key").Text(), mediaType: field.Get("contentType").Text()}
		if field.Get("type").Text() != "file" {
			p.content = f.text(field.Get("value").Text())
			parts = append(parts, p)
			continue
		}
		sources := field.Get("src").Items()
		if len(sources) == 0 {
			sources = []tree.Node{field.Get("src")}
		}
		for _, path := range sources {
			p.fileName, p.content = baseName(path.Text()), r.file(path.Text())
			parts = append(parts, p)
		}
	}
	return parts
}
