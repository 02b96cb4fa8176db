package httpfile

import (
	"regexp"
	"slices"
	"strings"
)

// MaxTarget is the length past which no more lines are joined to a target.
const MaxTarget = 64 << 10

const (
	usualMethods = "get|head|post|put|patch|delete|options"
	// telling is how much of a line is matched, so that a long one takes no longer.
	telling = 1 << 10
)

var (
	variable    = regexp.MustCompile(`^@([^\s=]+)\s*=`)
	setting     = regexp.MustCompile(`^(?:#+|//+)\s*@([\w-]+)\s*[=:]?`)
	requestLine = regexp.MustCompile(`^(?:([A-Z][A-Z_-]+|(?i:` + usualMethods + `))\s+)?(/|\{\{|\w+://|localhost|\[[\da-fA-F:]+\]|[\w.-]+(?:\.\w+|:\d+)(?:/|\s|$))`)
	usualMethod = regexp.MustCompile(`^(?i:` + usualMethods + `|graphql)$`)
	header      = regexp.MustCompile(`^([\w{}.-]+)\s*:`)
	statusLine  = regexp.MustCompile(`^HTTP/[\d.]+\s+\d{3}\b`)
	script      = regexp.MustCompile(`^[<>]\s*\{%`)
	scriptFile  = regexp.MustCompile(`^[<>]\s+\S+\.m?js$`)
	outputFile  = regexp.MustCompile(`^(?:>>!?|<>)\s+\S+\.\w+$`)
	hurlLine    = regexp.MustCompile(`^(?:HTTP(?:/\S+)?\s+\*|HTTP\s+\d{3}|\[(?:Asserts|Captures|Options|Query|QueryStringParams|Form|FormParams|Multipart|MultipartFormData|Cookies|BasicAuth)\])$`)
	httpyacLine = regexp.MustCompile(`^(?:\?\?\s|\{\{(?:[@+][\w@]*)?$|@[^\s=]+\s*:=|\.\.\.\w+$)`)
	// clientMethods are the clients' own, with the method that is sent.
	clientMethods = map[string]string{"": "GET", "WEBSOCKET": "GET", "WS": "GET", "GRAPHQL": "POST", "GRPC": "POST"}
)

type place int

const (
	beforeRequest place = iota
	inTarget            // which may go on in the next lines
	inHeaders
	inBody
	afterRequest // below a script, or the name of a file for the response
	inResponse   // which was pasted
)

type parser struct {
	File
	place       place
	inScript    bool
	openComment int  // the line of a /*
	afterGap    bool // the line above is empty
	contentType string
	comments    []int // below the last line of the body so far
	// These go with the next request.
	title      string
	settings   []Field
	scripts    []Script
	hasRequest bool // since the last ###
}

// Parse reads text with Unix line ends.
func Parse(text string) File {
	var p parser
	number := 0
	for line := range strings.Lines(text) {
		number++
		p.readLine(number, strings.TrimSuffix(line, "\n"))
		p.afterGap = strings.TrimSpace(line) == ""
	}
	if p.hasRequest {
		p.last().Settings, p.settings = append(p.last().Settings, p.settings...), nil
	}
	if p.inFreeText() {
		p.openComment = 0 // no request follows that it could be meant to hide
	}
	p.endBlock()
	return p.File
}

func (p *parser) last() *Request { return &p.Requests[len(p.Requests)-1] }

// inFreeText reports whether this is a body in which any line may stand. In JSON or a form,
// a line such as "DELETE /users/1" cannot have been meant as a part of the body.
func (p *parser) inFreeText() bool {
	contains := func(part string) bool { return strings.Contains(p.contentType, part) }
	return p.place == inBody && p.contentType != "" && (p.holdsMessages() || !slices.ContainsFunc([]string{"json", "urlencoded", "{{"}, contains))
}

func (p *parser) holdsMessages() bool {
	return strings.HasPrefix(p.contentType, "multipart/") || strings.HasSuffix(p.contentType, "/http")
}

func (p *parser) endBlock() {
	if p.hasRequest {
		p.Between = append(p.Between, p.settings...)
	} else {
		p.Stray = append(p.Stray, p.settings...)
	}
	if p.inFreeText() {
		p.last().BodyComments = append(p.last().BodyComments, p.comments...)
	}
	if p.openComment != 0 {
		p.Skipped = append(p.Skipped, Skipped{p.openComment, OpenComment})
	}
	*p = parser{File: p.File}
}

func (p *parser) readLine(number int, whole string) {
	line := strings.TrimSpace(whole)
	start, isIndented := line[:min(len(line), telling)], !strings.HasPrefix(whole, line[:min(len(line), 1)])
	if !p.inScript && p.readBlockComment(number, line) {
		return
	}
	switch {
	case strings.HasPrefix(line, "###") && (!isIndented || !p.inFreeText()):
		if p.endBlock(); !p.readSetting(number, line) {
			p.title = strings.Trim(line, "# \t")
		}
	case p.inScript:
		p.addToScript(line)
	case strings.HasPrefix(line, "#"), strings.HasPrefix(line, "//"):
		if !p.readSetting(number, line) {
			p.dropComment(number)
		}
	case line == "":
		if inTarget <= p.place && p.place <= inBody {
			p.place, p.last().Body = inBody, append(p.last().Body, Field{Line: number})
		}
	case p.place == inTarget && p.continuesTarget(line, isIndented):
		if last := p.last(); len(last.Target) <= MaxTarget {
			last.Target += withoutVersion(line)
		}
	case p.readTrailer(number, start, line):
	case p.inFreeText():
		p.addToBody(number, whole)
	default:
		p.readContent(number, start, line, whole)
	}
}

// readBlockComment follows httpyac's /* */, which may hide whole requests. Free text keeps its own.
func (p *parser) readBlockComment(number int, line string) bool {
	closes := strings.HasSuffix(line, "*/")
	if p.openComment == 0 && strings.HasPrefix(line, "/*") && (closes || !strings.Contains(line, "*/")) {
		p.openComment = number
	}
	if p.openComment == 0 {
		return false
	}
	if closes || p.inFreeText() && strings.Contains(line, "*/") {
		p.openComment = 0
	}
	if p.inFreeText() {
		return false
	}
	p.dropComment(number)
	return true
}

func (p *parser) dropComment(number int) {
	if p.place == inBody {
		p.comments = append(p.comments, number)
	}
}

func (p *parser) readSetting(number int, line string) bool {
	found := setting.FindStringSubmatch(line[:min(len(line), telling)])
	if found == nil {
		return false
	}
	field := Field{number, found[1], strings.TrimSpace(line[len(found[0]):])}
	if p.place == inTarget || p.place == inHeaders {
		p.last().Settings = append(p.last().Settings, field)
	} else {
		p.settings = append(p.settings, field)
	}
	return true
}

func (p *parser) continuesTarget(line string, isIndented bool) bool {
	target := p.last().Target
	return line[0] == '?' || line[0] == '&' || isIndented && (line[0] == '/' || strings.HasSuffix(target, "?") || strings.HasSuffix(target, "&"))
}

// readTrailer reads what clients let stand around a request, and never send.
func (p *parser) readTrailer(number int, start, line string) bool {
	couldBeBody := p.inFreeText() && (!p.afterGap || p.holdsMessages())
	switch {
	case script.MatchString(start), scriptFile.MatchString(start) && (start[0] == '>' || p.place == beforeRequest):
		*p.ownScripts() = append(*p.ownScripts(), Script{Before: start[0] == '<', Line: number})
		if opening := script.FindString(start); opening != "" {
			p.addToScript(line[len(opening):])
		} else {
			p.lastScript().File = strings.TrimSpace(line[1:])
		}
	case outputFile.MatchString(start):
	case couldBeBody:
		return false
	case statusLine.MatchString(start):
		p.Responses, p.place = append(p.Responses, number), inResponse
		return true
	case hurlLine.MatchString(start) && (start[0] != '[' || !p.inFreeText()):
		p.Skipped = append(p.Skipped, Skipped{number, Hurl})
	case httpyacLine.MatchString(start):
		p.Skipped = append(p.Skipped, Skipped{number, Httpyac})
	default:
		return false
	}
	if p.hasRequest {
		p.place = afterRequest
	}
	return true
}

func (p *parser) ownScripts() *[]Script {
	if p.hasRequest {
		return &p.last().Scripts
	}
	return &p.scripts
}

func (p *parser) lastScript() *Script { return &(*p.ownScripts())[len(*p.ownScripts())-1] }

func (p *parser) addToScript(line string) {
	code, ends := strings.CutSuffix(line, "%}")
	p.lastScript().Code, p.inScript = append(p.lastScript().Code, code), !ends
}

func (p *parser) readContent(number int, start, line, whole string) {
	if set := variable.FindStringSubmatch(start); set != nil {
		p.Variables = append(p.Variables, Field{number, set[1], strings.TrimSpace(line[len(set[0]):])})
		return
	}
	inHead := p.place == inTarget || p.place == inHeaders
	request := requestLine.FindStringSubmatch(start)
	switch {
	case request != nil && (p.place == beforeRequest || usualMethod.MatchString(request[1]) || inHead && strings.HasSuffix(request[2], "://")):
		p.startRequest(number, strings.ToUpper(request[1]), line[len(request[0])-len(request[2]):])
	case p.place == inResponse:
	case p.place == inBody:
		p.addToBody(number, whole)
	case inHead && header.MatchString(start):
		name, value, _ := strings.Cut(line, ":")
		p.addHeader(Field{number, strings.TrimSpace(name), strings.TrimSpace(value)})
	case inHead && strings.HasPrefix(line, "{{"):
		p.addHeader(Field{Line: number, Value: line})
	case strings.HasPrefix(line, "curl "):
		p.Skipped = append(p.Skipped, Skipped{number, Curl})
	default:
		p.Skipped = append(p.Skipped, Skipped{number, Unknown})
	}
}

func (p *parser) addHeader(field Field) {
	p.place, p.last().Header = inHeaders, append(p.last().Header, field)
	if strings.EqualFold(field.Name, "Content-Type") {
		mediaType, _, _ := strings.Cut(field.Value[:min(len(field.Value), telling)], ";")
		p.contentType = strings.ToLower(strings.TrimSpace(mediaType))
	}
}

func (p *parser) addToBody(number int, whole string) {
	last := p.last()
	last.Body, last.BodyComments, p.comments = append(last.Body, Field{Line: number, Value: whole}), append(last.BodyComments, p.comments...), nil
}

func (p *parser) startRequest(number int, method, target string) {
	request := Request{Line: number, Title: p.title, Method: method, Target: withoutVersion(target), Settings: p.settings, Scripts: p.scripts, Unseparated: p.hasRequest}
	if sent, own := clientMethods[method]; own {
		request.Method, request.Special = sent, method
	}
	p.Requests = append(p.Requests, request)
	*p = parser{File: p.File, place: inTarget, hasRequest: true}
}

func withoutVersion(target string) string {
	for _, version := range []string{" HTTP/", "\tHTTP/", "\u00a0HTTP/", " http/"} {
		target, _, _ = strings.Cut(target, version)
	}
	return strings.TrimSpace(target)
}
