package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/scanner"
	"unicode"

	"routebench/internal/importer/pattern"
	"routebench/internal/importer/tree"
)

var protoMark = regexp.MustCompile(`(?m)^\s*(?:(?:syntax|edition)\s*=\s*["'](?:proto|20)|option\s*\(google\.api\.http\))`)

func claimsProto(_, head string) bool {
	return (strings.Contains(head, "syntax") || strings.Contains(head, "edition") || strings.Contains(head, "google.api.http")) && protoMark.MatchString(head)
}

// protoReader needs only tokens, so a file reads without its imports, and so does a part of one.
type protoReader struct {
	scanner.Scanner
	token rune
}

func (r *protoReader) next() { r.token = r.Scan() }

// readProto reads the google.api.http options of a .proto file.
func readProto(f *file) error {
	var r protoReader
	r.Init(strings.NewReader(f.text))
	r.Error = func(*scanner.Scanner, string) {} // to Go, a string in single quotes is an error
	r.Mode = scanner.ScanIdents | scanner.ScanStrings | scanner.ScanChars | scanner.ScanComments | scanner.SkipComments
	r.IsIdentRune = func(c rune, _ int) bool { return c == '.' || c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }
	found := false
	for r.next(); r.token != scanner.EOF; r.next() {
		if strings.TrimPrefix(r.TokenText(), ".") != "google.api.http" {
			continue
		}
		found = true
		if err := r.readOption(f); err != nil {
			return err
		}
	}
	if !found {
		f.notes.Say("this protobuf file has no google.api.http option")
	}
	return nil
}

// readOption reads up to the semicolon that ends the option.
func (r *protoReader) readOption(f *file) error {
	start, depth := r.Line, 0
	var key string
	var custom entry // its kind and its path come in any order
	for r.next(); r.token != ';' || depth > 0; {
		switch r.token {
		case scanner.EOF:
			return fmt.Errorf("line %d: the option is not closed; copy the whole file", start)
		case '{':
			depth++
		case '}':
			depth--
		case scanner.Ident:
			key = r.TokenText()[strings.LastIndexByte(r.TokenText(), '.')+1:]
		case scanner.String, scanner.Char:
			line, value := r.Line, r.readStrings()
			if err := f.addRuleField(&custom, line, key, value); err != nil {
				return err
			}
			continue
		}
		r.next()
	}
	return nil
}

// readStrings joins the strings that follow one another.
func (r *protoReader) readStrings() string {
	var joined strings.Builder
	for ; r.token == scanner.String || r.token == scanner.Char; r.next() {
		joined.WriteString(strings.Trim(r.TokenText(), `"'`))
	}
	return joined.String()
}

// addRuleField takes one field of an HttpRule, or of the custom pattern in it.
func (f *file) addRuleField(custom *entry, line int, key, value string) error {
	e := entry{line: line, methods: []string{key}, path: value}
	switch key {
	case "get", "put", "post", "delete", "patch":
	case "kind", "path":
		if key == "kind" {
			custom.methods = []string{value}
		} else {
			custom.line, custom.path = line, value
		}
		if custom.methods == nil || custom.path == "" {
			return nil
		}
		e, *custom = *custom, entry{}
	default:
		return nil
	}
	if e.path == "" {
		f.notes.LeaveOut("entries without a method or a path, skipped", line, "")
		return nil
	}
	e.path = nameStars(e.path)
	return f.add(pattern.Chi, e)
}

func isServiceConfig(root tree.Node) bool { return root.Get("http").Get("rules").IsList() }

// readServiceConfig reads the same rules from a google.api.Service in YAML.
func readServiceConfig(f *file, root tree.Node) error {
	for _, rule := range root.Get("http").Get("rules").Items() {
		for _, binding := range slices.Concat([]tree.Node{rule}, rule.Get("additional_bindings").Items(), rule.Get("additionalBindings").Items()) {
			var custom entry
			for _, fields := range []tree.Node{binding, binding.Get("custom")} {
				for key, value := range fields.Pairs() {
					if err := f.addRuleField(&custom, key.Line(), key.Text(), value.Text()); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}
