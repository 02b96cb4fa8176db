// Package httpfile finds the requests in the .http files of JetBrains' and VS
// Code's REST clients.
package httpfile

import (
	"regexp"
	"strings"
)

// File is what a .http file holds.
type File struct {
	Variables []Field // from lines such as "@host = localhost"
	Requests  []Request
	Skipped   []int   // lines that are neither a request nor a part of one
	Stray     []Field // settings that no request goes with
	Between   []Field // settings below one request and above the ### of the next
	Scripts   []int   // lines at which one starts, or is named
}

// Request is one request, with its {{variables}} as they were written.
type Request struct {
	Line           int
	Title          string
	Method, Target string
	Special        string  // a client's own method, such as GRAPHQL, for which it sends Method
	Settings       []Field // from comments such as "# @weight 8"
	Header         []Field
	Body           []Field // its lines, which have no names
}

// Field is a name and a value on one line.
type Field struct {
	Line        int
	Name, Value string
}

var (
	variable    = regexp.MustCompile(`^@([^\s=]+)\s*=\s*(.*)`)
	setting     = regexp.MustCompile(`^(?:#+|//+)\s*@([\w-]+)\s*[=:]?\s*(.*)`)
	requestLine = regexp.MustCompile(`^(?:([A-Z][A-Z_-]+|(?i:` + usualMethods + `))\s+)?((?:/|\{\{|\w+://|localhost|[\w.-]+(?:\.\w+|:\d+)(?:/|\s|$)).*)`)
	usualMethod = regexp.MustCompile(`^(?i:` + usualMethods + `)$`)
	version     = regexp.MustCompile(`\s+HTTP/[\d.]+(?: \(.*\))?$`)
	header      = regexp.MustCompile(`^([\w{}.-]+)\s*:\s*(.*)`)
	multipart   = regexp.MustCompile(`(?i)^content-type:\s*multipart/`)
	afterAnswer = regexp.MustCompile(`^(?:>>!?|<>|(>))\s+\S+\.\w+$`) // names a file for the answer, or a script
	// clientMethods are the clients' own, with the method that is sent.
	clientMethods = map[string]string{"": "GET", "WEBSOCKET": "GET", "WS": "GET", "GRAPHQL": "POST", "GRPC": "POST"}
)

const usualMethods = "get|head|post|put|patch|delete|options"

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
	// These go with the next request.
	title    string
	settings []Field
}

// Parse reads text with Unix line ends.
func Parse(text string) File {
	var p parser
	number := 0
	for line := range strings.Lines(text) {
		number++
		p.readLine(number, strings.TrimSuffix(line, "\n"))
	}
	if p.place != beforeRequest {
		p.last().Settings, p.settings = append(p.last().Settings, p.settings...), nil
	}
	p.endBlock()
	for i, request := range p.Requests {
		p.Requests[i].Target = version.ReplaceAllString(request.Target, "")
	}
	return p.File
}

// Values gives the last value of each variable.
func (f File) Values() map[string]string {
	values := map[string]string{}
	for _, variable := range f.Variables {
		values[variable.Name] = variable.Value
	}
	return values
}

func (p *parser) last() *Request { return &p.Requests[len(p.Requests)-1] }

func (p *parser) endBlock() {
	if p.place == beforeRequest {
		p.Stray = append(p.Stray, p.settings...)
	} else {
		p.Between = append(p.Between, p.settings...)
	}
	p.place, p.inScript, p.multipart, p.settings = beforeRequest, false, false, nil
}

func (p *parser) readLine(number int, whole string) {
	switch line := strings.TrimSpace(whole); {
	case strings.HasPrefix(line, "###") && !setting.MatchString(line):
		p.endBlock()
		p.title = strings.Trim(line, "# \t")
	case p.inScript, strings.HasPrefix(strings.TrimLeft(line, "<> "), "{%"):
		if !p.inScript {
			p.Scripts = append(p.Scripts, number)
		}
		p.inScript = !strings.HasSuffix(line, "%}")
	case strings.HasPrefix(line, "#"), strings.HasPrefix(line, "//"):
		p.readComment(number, line)
	case line == "" && p.place == beforeRequest:
	case line == "":
		p.place, p.last().Body = inBody, append(p.last().Body, Field{Line: number})
	case p.place == inTarget && strings.IndexAny(line, "/?&") == 0:
		p.continueTarget(line)
	default:
		p.readContent(number, line, whole)
	}
}

func (p *parser) readComment(number int, line string) {
	if strings.HasPrefix(line, "###") {
		p.endBlock()
		p.title = ""
	}
	switch found := setting.FindStringSubmatch(line); {
	case found == nil:
	case p.place == inTarget || p.place == inHeaders:
		p.last().Settings = append(p.last().Settings, Field{number, found[1], found[2]})
	default:
		p.settings = append(p.settings, Field{number, found[1], found[2]})
	}
}

// maxTarget keeps the joining of lines from taking quadratic time.
const maxTarget = 64 << 10

func (p *parser) continueTarget(line string) {
	if last := p.last(); len(last.Target) <= maxTarget {
		last.Target = version.ReplaceAllString(last.Target, "") + line
	}
}

func (p *parser) readContent(number int, line, whole string) {
	if set := variable.FindStringSubmatch(line); set != nil {
		p.Variables = append(p.Variables, Field{number, set[1], set[2]})
		return
	}
	request, after := requestLine.FindStringSubmatch(line), afterAnswer.FindStringSubmatch(line)
	switch {
	// With its method, a request is one even where the ### before it was forgotten.
	case request != nil && (p.place == beforeRequest || usualMethod.MatchString(request[1]) && !p.multipart):
		p.startRequest(number, strings.ToUpper(request[1]), request[2])
	case after != nil && after[1] != "":
		p.Scripts = append(p.Scripts, number)
	case after != nil:
	case p.place == inBody:
		p.last().Body = append(p.last().Body, Field{Line: number, Value: whole})
	case p.place == beforeRequest || !header.MatchString(line):
		p.Skipped = append(p.Skipped, number)
	default:
		field := header.FindStringSubmatch(line)
		p.last().Header = append(p.last().Header, Field{number, field[1], field[2]})
		p.place, p.multipart = inHeaders, p.multipart || multipart.MatchString(line)
	}
}

func (p *parser) startRequest(number int, method, target string) {
	request := Request{Line: number, Title: p.title, Method: method, Target: target, Settings: p.settings}
	if sent, own := clientMethods[method]; own {
		request.Method, request.Special = sent, method
	}
	p.Requests, p.place, p.title, p.settings = append(p.Requests, request), inTarget, "", nil
}
