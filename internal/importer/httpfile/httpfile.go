// Package httpfile finds the requests in the .http files of JetBrains' and VS
// Code's REST clients.
package httpfile

import (
	"regexp"
	"strings"
)

// File is what a .http file holds.
type File struct {
	Variables map[string]string // from lines such as "@host = localhost"
	Requests  []Request
	Skipped   []int // lines that are neither a request nor a part of one
}

// Request is one request, with its {{variables}} as they were written.
type Request struct {
	Line           int
	Method, Target string
}

var (
	variable    = regexp.MustCompile(`^@([^\s=]+)\s*=\s*(.*)`)
	requestLine = regexp.MustCompile(`^(?:([A-Z][A-Z_-]+|(?i:get|head|post|put|patch|delete|options))\s+)?((?:/|\{\{|\w+://|localhost|[\w.-]+(?:\.\w+|:\d+)(?:/|\s|$)).*)`)
	version     = regexp.MustCompile(`\s+HTTP/[\d.]+(?: \(.*\))?$`)
	header      = regexp.MustCompile(`^[\w{}-]+\s*:`)
	multipart   = regexp.MustCompile(`(?i)^content-type:\s*multipart/`)
	// clientMethods are the clients' own, with the method that is sent.
	clientMethods = map[string]string{"": "GET", "WEBSOCKET": "GET", "WS": "GET", "GRAPHQL": "POST", "GRPC": "POST"}
)

type place int

const (
	beforeRequest place = iota
	inTarget            // which may go on in the next lines
	inHeaders
	inBody
)

type parser struct {
	File
	place     place
	inScript  bool
	multipart bool // the body may hold request lines of its own
}

// Parse reads text with Unix line ends.
func Parse(text string) File {
	p, number := parser{File: File{Variables: map[string]string{}}}, 0
	for line := range strings.Lines(text) {
		number++
		p.readLine(number, strings.TrimSpace(line))
	}
	for i, request := range p.Requests {
		p.Requests[i].Target = version.ReplaceAllString(request.Target, "")
	}
	return p.File
}

func (p *parser) readLine(number int, line string) {
	switch {
	case strings.HasPrefix(line, "###"):
		p.place, p.inScript, p.multipart = beforeRequest, false, false
	case p.inScript, strings.HasPrefix(strings.TrimLeft(line, "<> "), "{%"):
		p.inScript = !strings.HasSuffix(line, "%}")
	case strings.HasPrefix(line, "#"), strings.HasPrefix(line, "//"):
	case line == "":
		if p.place != beforeRequest {
			p.place = inBody
		}
	case p.place == inTarget && strings.IndexAny(line, "/?&") == 0:
		p.continueTarget(line)
	default:
		p.readContent(number, line)
	}
}

// maxTarget keeps the joining of lines from taking quadratic time.
const maxTarget = 64 << 10

func (p *parser) continueTarget(line string) {
	if last := &p.Requests[len(p.Requests)-1]; len(last.Target) <= maxTarget {
		last.Target = version.ReplaceAllString(last.Target, "") + line
	}
}

func (p *parser) readContent(number int, line string) {
	if set := variable.FindStringSubmatch(line); set != nil {
		p.Variables[set[1]] = set[2]
		return
	}
	request := requestLine.FindStringSubmatch(line)
	switch {
	// With its method, a request is one even where the ### before it was forgotten.
	case request != nil && (p.place == beforeRequest || request[1] != "" && !p.multipart):
		method := strings.ToUpper(request[1])
		if sent, own := clientMethods[method]; own {
			method = sent
		}
		p.Requests, p.place = append(p.Requests, Request{Line: number, Method: method, Target: request[2]}), inTarget
	case p.place == beforeRequest, p.place != inBody && !header.MatchString(line):
		p.Skipped = append(p.Skipped, number)
	case p.place != inBody:
		p.place, p.multipart = inHeaders, p.multipart || multipart.MatchString(line)
	}
}
