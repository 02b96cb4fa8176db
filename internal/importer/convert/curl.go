package convert

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// command is what the options of one curl command add up to.
type command struct {
	request
	input                Text
	urls, data, query    []Text
	parts                []part
	implied              request // its headers give way to those of -H
	removed              []string
	asQuery, isUnglobbed bool
}

func (s *script) readCurl(line int, words []Text, input Text) error {
	if len(words) > maxOptions {
		return fmt.Errorf("this command is over the limit of %d words; split it", maxOptions)
	}
	options, err := parseOptions(s.flags, words)
	if err != nil {
		return err
	}
	c := &command{request: request{line: line}, input: input}
	for _, option := range options {
		switch option.group {
		case signingOptions:
			c.turnOff(signsIn)
		case connectionOptions:
			s.notes.Add("options of curl for the connection or for redirects, left out (see the flags of load)", line, "--"+option.name)
		case requestOptions:
			if err := c.apply(option.name, option.value); err != nil {
				return err
			}
		}
	}
	if c.urls == nil {
		return errors.New(`this curl command has no URL; add one, or end the line with \ if it goes on below`)
	}
	c.finish()
	for _, url := range c.urls {
		r, err := c.requestTo(url)
		if err != nil {
			return err
		}
		s.requests = append(s.requests, r)
		if err := s.spend(overhead + r.size()); err != nil {
			return err
		}
	}
	return nil
}

var headerOptions = map[string]string{"user-agent": "User-Agent", "referer": "Referer"}

func (c *command) apply(option string, value Text) error {
	switch option {
	case "request":
		c.method = value.withReferencesAs("$")
	case "head":
		c.implied.method = "HEAD"
	case "get":
		c.asQuery = true
	case "globoff":
		c.isUnglobbed = true
	case "url":
		c.urls = append(c.urls, value)
	case "url-query":
		c.query = append(c.query, c.encoded(value))
	case "header":
		return c.addHeader(value)
	case "user-agent", "referer":
		c.implied.set(headerOptions[option], value)
	case "range":
		c.implied.set("Range", "bytes="+value)
	case "compressed":
		c.implied.set("Accept-Encoding", "gzip")
	case "oauth2-bearer":
		c.implied.set("Authorization", "Bearer "+value)
	case "user":
		if !strings.Contains(string(value), ":") && value.references() == nil { // curl would ask for the password
			value += ":" + fromEnvironment(ownPrefix+"PASSWORD")
		}
		c.implied.set("Authorization", "Basic "+value)
	case "cookie":
		if strings.Contains(value.withReferencesAs("="), "=") {
			c.implied.header = append(c.implied.header, field{"Cookie", value})
		} else if value != "" {
			c.turnOff("it takes its cookies from a file; write them as a Cookie header")
		}
	case "form", "form-string":
		return c.addPart(value, option == "form")
	case "upload-file":
		c.implied.method, c.body = "PUT", c.content(value)
	case "data-urlencode":
		c.data = append(c.data, c.encoded(value))
	default:
		c.addData(option, value)
	}
	return nil
}

func (c *command) addHeader(written Text) error {
	name, value, hasColon := written.cut(":")
	switch bare, isEmpty := strings.CutSuffix(string(written), ";"); {
	case hasColon && value.trimmed() == "":
		c.removed = append(c.removed, strings.ToLower(string(name)))
	case hasColon:
		c.header = append(c.header, field{string(name.trimmed()), value.trimmed()})
	case isEmpty:
		c.header = append(c.header, field{bare, ""})
	default:
		return errors.New("a header has no name and colon; write it as -H 'Name: value'")
	}
	return nil
}

// finish does what follows from all the options together.
func (c *command) finish() {
	data := join(c.data, "&")
	if c.implied.mediaType() == jsonType {
		data = join(c.data, "")
	}
	if strings.Contains(string(data), opens+fileMark) && (len(c.data) > 1 || c.asQuery) {
		data = ""
		c.turnOff(joinsFile)
	}
	switch {
	case c.asQuery && data != "":
		c.query = append([]Text{data}, c.query...)
	case c.parts != nil:
		c.setParts(c.parts)
		c.implied.method = cmp.Or(c.implied.method, "POST")
	case c.data != nil && !c.asQuery:
		c.body, c.implied.method = data, cmp.Or(c.implied.method, "POST")
		// curl calls any body a form. A .http file would encode a form, and so break the JSON that the server expects.
		if isJSON(data) {
			c.implied.setDefault("Content-Type", jsonType)
		}
		c.implied.setDefault("Content-Type", formType)
	}
	c.method = cmp.Or(c.method, c.implied.method, "GET")
	given := map[string]bool{}
	for _, header := range c.header {
		given[strings.ToLower(header.name)] = true
	}
	for _, header := range c.implied.header {
		if name := strings.ToLower(header.name); !given[name] && !slices.Contains(c.removed, name) {
			c.header = append(c.header, header)
		}
	}
}

var (
	urlStart    = regexp.MustCompile(`^(?:(?i:https?)://[^/]|` + opens + `|(?:[^/@\s]+@)?(?:localhost|\[[\da-fA-F:]+\]|[\w-]+(?:(?:\.[\w-]+)+|:\d+))(?:[:/?]|$))`)
	glob        = regexp.MustCompile(`(?:^|[^\\])(?:\[\w+-\w+(?::\d+)?\]|\{[^{}\\]*,[^{}\\]*\})`)
	escapedGlob = regexp.MustCompile(`\\([][{}])`)
)

func (c *command) requestTo(url Text) (*request, error) {
	if !urlStart.MatchString(string(url)) {
		return nil, errors.New(`a word of this command is neither an option nor a URL of HTTP; check its quotes and dashes, and that no space follows a \`)
	}
	r := c.request
	r.header, r.offFor = slices.Clone(r.header), slices.Clone(r.offFor)
	if r.target, _, _ = url.cut("#"); !c.isUnglobbed {
		if glob.MatchString(string(r.target)) {
			r.turnOff("curl would make several URLs of its brackets; write one, and vary it with a variable")
		}
		r.target = Text(escapedGlob.ReplaceAllString(string(r.target), "$1"))
	}
	if c.query != nil {
		r.addQuery(join(c.query, "&"))
	}
	return &r, nil
}
