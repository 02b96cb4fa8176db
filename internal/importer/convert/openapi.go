package convert

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"routebench/internal/importer/openapi"
	"routebench/internal/importer/source"
	"routebench/internal/importer/tree"
	"routebench/internal/traffic"
)

// unknownOrigin lets an editor send the requests. Under load, --url takes its place.
const unknownOrigin = "http://localhost"

const changesData = "it may change data"

type openAPIReading struct {
	*File
	origin string
	shared map[[2]string]*variable // by name and value, which is empty where it is made up
}

// OpenAPI reads a document in JSON or YAML, whose $refs start from path.
func OpenAPI(text, path string, notes *source.Notes) (*File, error) {
	root, err := tree.Parse(text, notes)
	if err != nil {
		return nil, err
	}
	o := openAPIReading{File: newFile(notes), origin: cmp.Or(openapi.Origin(root), unknownOrigin), shared: map[[2]string]*variable{}}
	if err := openapi.ReadCalls(root, path, notes, o.addCall); err != nil {
		return nil, err
	}
	return o.File, o.needRequests(`give a path an operation such as "get"`)
}

func (o *openAPIReading) variable(name string, v variable) Text {
	key := [2]string{name, string(v.value)}
	if v.isMadeUp {
		key[1] = ""
	}
	if o.shared[key] == nil {
		o.shared[key] = o.declare(name, v)
	}
	return reference(o.shared[key].name)
}

var pathParameter = regexp.MustCompile(`\{[^{}]*\}`)

func (o *openAPIReading) addCall(call openapi.Call) error {
	if len(call.Parameters) > maxOptions || slices.ContainsFunc(call.Security, func(all []openapi.Scheme) bool { return len(all) > maxOptions }) {
		return atLine(call.Line, fmt.Errorf("this operation is over the limit of %d required parameters; make some optional", maxOptions))
	}
	method := strings.Replace(strings.ToUpper(call.Method), "ANY", "GET", 1)
	path, _, _ := strings.Cut("/"+strings.TrimPrefix(call.Path, "/"), "#")
	r := &request{
		line: call.Line, method: method, title: method + " " + path, statuses: call.Statuses,
		remarks: []string{call.Summary}, keywords: call.ID + " " + strings.Join(call.Tags, " "),
	}
	if isWrite(method) {
		r.turnOff(changesData)
	}
	r.target = o.variable("base", variable{value: literal(o.origin + call.Base).withWords(escapeURL)})
	declared := map[string]openapi.Parameter{}
	for _, p := range call.Parameters {
		if p.In == "path" || p.In == "query" && declared[p.Name].In == "" {
			declared[p.Name] = p
		}
	}
	inPath := map[string]bool{}
	r.target += Text(pathParameter.ReplaceAllStringFunc(string(literal(path)), func(braced string) string {
		name := strings.TrimSuffix(strings.Trim(braced, "{}+*"), "...")
		inPath[name] = true
		p := cmp.Or(declared[name], openapi.Parameter{Value: "1", IsMadeUp: true})
		value := cmp.Or(traffic.EscapeValue(strings.Join(items(gjson.Parse(p.Value)), ",")), "1")
		return string(o.variable(name, variable{line: call.Line, value: Text(strings.ReplaceAll(value, "%2C", ",")), isMadeUp: p.IsMadeUp}))
	}))
	for _, p := range call.Parameters {
		if p.In != "query" || !inPath[p.Name] {
			o.addParameter(r, p)
		}
	}
	o.addSecurity(r, call.Security)
	r.setExample(call.Body)
	return o.add(r)
}

func isWrite(method string) bool { return (&traffic.Request{Method: method}).IsWrite() }

// items gives the elements of a list, or else the value alone.
func items(value gjson.Result) (texts []string) {
	for _, item := range value.Array() {
		texts = append(texts, item.String())
	}
	return texts
}

func (o *openAPIReading) addParameter(r *request, p openapi.Parameter) {
	value := gjson.Parse(p.Value)
	written := func(name, text string) Text {
		if p.IsMadeUp {
			return o.variable(name, variable{line: r.line, value: literal(cmp.Or(text, "1")), isMadeUp: true})
		}
		return literal(text)
	}
	addPair := func(name, text string) {
		r.addQuery(Text(traffic.EscapeValue(name)) + "=" + written(name, traffic.EscapeValue(text)))
	}
	switch joined := strings.Join(items(value), p.Separator); {
	case p.In == "header":
		r.setDefault(p.Name, written(p.Name, joined))
	case p.In == "cookie":
		r.header = append(r.header, field{"Cookie", literal(p.Name) + "=" + written(p.Name, traffic.EscapeValue(joined))})
	case p.In != "query":
	case value.IsObject() && (p.IsDeep || p.Separator == ""):
		value.ForEach(func(member, value gjson.Result) bool {
			if p.IsDeep {
				member.Str = p.Name + "[" + member.Str + "]"
			}
			addPair(member.Str, value.String())
			return len(r.target) < longestTarget
		})
	case p.Separator == "" && joined != "":
		for _, item := range items(value) {
			if len(r.target) < longestTarget {
				addPair(p.Name, item)
			}
		}
	default:
		addPair(p.Name, joined)
	}
}

// longestTarget is more than a server takes.
const longestTarget = 16 << 10
