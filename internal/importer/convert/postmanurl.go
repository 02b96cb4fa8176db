package convert

import (
	"cmp"
	"regexp"
	"strings"

	"routebench/internal/importer/tree"
)

var inQuery = strings.NewReplacer("&", "%26", "#", "%23")

// url prefers the parts, which say what is disabled, to the raw text.
func (f *folder) url(url tree.Node) Text {
	joined := func(parts tree.Node, separator string) string {
		texts := []string{}
		for _, part := range parts.Items() {
			texts = append(texts, cmp.Or(part.Text(), part.Get("value").Text()))
		}
		return cmp.Or(parts.Text(), strings.Join(texts, separator))
	}
	address, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(url.Text(), url.Get("raw").Text())), "#")
	hasParts := url.Get("host").Exists() || url.Get("path").Exists()
	if hasParts {
		address = strings.TrimPrefix(url.Get("protocol").Text()+"://", "://") + joined(url.Get("host"), ".") + strings.TrimSuffix(":"+url.Get("port").Text(), ":")
		if path := joined(url.Get("path"), "/"); path != "" {
			address += "/" + strings.TrimPrefix(path, "/")
		}
	}
	r := request{target: f.withPathVariables(f.text(address), url.Get("variable"))}
	var pairs []Text
	for _, pair := range enabled(url.Get("query")) {
		written := f.text(pair.Get("key").Text())
		if value, _ := pair.Get("value").JSON(0); value != "null" {
			written += "=" + f.text(pair.Get("value").Text())
		}
		if written != "" && written != "=" {
			pairs = append(pairs, written.withWords(inQuery.Replace))
		}
	}
	if pairs != nil && (hasParts || !strings.Contains(address, "?")) {
		r.addQuery(join(pairs, "&"))
	}
	return r.target
}

var pathVariable = regexp.MustCompile(`/:[A-Za-z_][\w-]*`)

func (f *folder) withPathVariables(address Text, variables tree.Node) Text {
	values := map[string]string{}
	for _, v := range variables.Items() {
		values[cmp.Or(v.Get("key").Text(), v.Get("id").Text())] = v.Get("value").Text()
	}
	path, _, _ := address.cut("?")
	return Text(pathVariable.ReplaceAllStringFunc(string(path), func(segment string) string {
		value := cmp.Or(values[segment[2:]], "{{"+segment[2:]+"}}")
		if f.spend(len(value)) != nil { // add reports it
			return ""
		}
		return "/" + string(f.text(value))
	})) + address[len(path):]
}
