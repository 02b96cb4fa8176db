package convert

import (
	"cmp"
	"errors"
	"strings"

	"routebench/internal/traffic"
)

const joinsFile = "it joins or encodes the content of a file; write that content here"

func (c *command) addData(option string, value Text) {
	if path, namesFile := strings.CutPrefix(string(value), "@"); namesFile && option != "data-raw" {
		value = c.content(Text(path))
		if option == "data" || option == "data-ascii" {
			value = Text(strings.NewReplacer("\n", "", "\r", "").Replace(string(value)))
		}
	}
	if c.data = append(c.data, value); option == "json" {
		c.implied.set("Content-Type", jsonType)
		c.implied.set("Accept", jsonType)
	}
}

// content is that of a file, or of the command's input for a dash.
func (c *command) content(path Text) Text {
	if path != "-" {
		return c.file(string(path))
	}
	if c.input == "" {
		c.turnOff("it reads its body from standard input; write the body")
	}
	input := c.input
	c.input = "" // it can be read once
	return input
}

// encoded follows --data-urlencode, which takes content, =content, name=content and name@file.
func (c *command) encoded(value Text) Text {
	name, content, hasName := value.cut("=")
	switch {
	case !hasName && strings.Contains(string(value), "@"):
		c.turnOff(joinsFile)
		return ""
	case !hasName:
		return value.withWords(traffic.EscapeValue)
	case name == "":
		return content.withWords(traffic.EscapeValue)
	}
	return name + "=" + content.withWords(traffic.EscapeValue)
}

// addPart follows -F, where @ and < name a file, and ;type= and ;filename= may follow.
func (c *command) addPart(written Text, hasSyntax bool) error {
	name, value, hasName := written.cut("=")
	if !hasName {
		return errors.New("a field of a form has no name; write it as -F name=value")
	}
	p := part{name: name.withReferencesAs(""), content: value}
	if hasSyntax {
		pieces := strings.Split(string(value), ";")
		for ; len(pieces) > 1; pieces = pieces[:len(pieces)-1] {
			if mediaType, ok := strings.CutPrefix(pieces[len(pieces)-1], "type="); ok {
				p.mediaType = mediaType
			} else if fileName, ok := strings.CutPrefix(pieces[len(pieces)-1], "filename="); ok {
				p.fileName = withoutQuotes(fileName)
			} else {
				break
			}
		}
		switch content := strings.Join(pieces, ";"); {
		case strings.HasPrefix(content, "@"):
			path := withoutQuotes(content[1:])
			p.content, p.fileName = c.content(Text(path)), cmp.Or(p.fileName, baseName(path))
		case strings.HasPrefix(content, "<"):
			p.content = c.content(Text(withoutQuotes(content[1:])))
		default:
			p.content = Text(withoutQuotes(content))
		}
	}
	c.parts = append(c.parts, p)
	return nil
}

var quotedInForm = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

func withoutQuotes(text string) string {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text
	}
	return quotedInForm.Replace(text[1 : len(text)-1])
}
