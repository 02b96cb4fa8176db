package requests

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"routebench/internal/importer/httpfile"
	"routebench/internal/importer/source"
	"routebench/internal/loadgen"
	"routebench/internal/printable"
	"routebench/internal/workload/mix"
)

const longestName = 80

func (r *reading) readHTTPFile(raw io.Reader) error {
	limited := &io.LimitedReader{R: raw, N: MaxHTTPFile + 1}
	text, err := source.ReadText(limited, &r.notes)
	if limited.N == 0 {
		return fmt.Errorf("it is over the limit of %s; move a long body to a file of its own, and name that as in < body.json", source.Size(MaxHTTPFile))
	} else if err != nil {
		return err
	}
	file := httpfile.Parse(text)
	if err := r.checkHTTPFile(file); err != nil {
		return err
	}
	var data *data
	if r.Data != "" {
		if data, err = r.readData(text); err != nil {
			return dataError{err}
		}
	}
	variables, names := map[string][]httpfile.Field{}, map[string]int{}
	for _, variable := range file.Variables {
		variables[variable.Name] = append(variables[variable.Name], variable)
	}
	for _, written := range file.Requests {
		s := &scope{reading: r, data: data, variables: variables, line: written.Line, resolved: map[string]loadgen.Text{}}
		request, err := s.request(written)
		if err != nil {
			return err
		}
		if names[request.Name]++; names[request.Name] > 1 {
			request.Name += fmt.Sprintf(" (%d)", names[request.Name])
		}
		if request.Weight > 0 {
			r.Requests = append(r.Requests, request)
		}
	}
	switch {
	case r.Requests == nil:
		return errors.New("every request has the weight 0; raise one")
	case data != nil && !data.used:
		return fmt.Errorf("no request uses a column of %s; write one such as {{%s}}, or leave out --data", source.Name(r.Data), source.Printable(data.titles[len(data.titles)-1]))
	}
	return nil
}

func (r *reading) checkHTTPFile(file httpfile.File) error {
	for _, line := range file.Scripts {
		r.notes.Add("scripts, which are not run (write checks as # @expect-json)", line, "")
	}
	for _, stray := range file.Stray {
		if slices.Contains(settingNames, strings.ToLower(stray.Name)) {
			r.notes.Add("settings that no request follows, ignored", stray.Line, "")
		}
	}
	for _, setting := range file.Between {
		if slices.Contains(settingNames, strings.ToLower(setting.Name)) {
			return atLine(setting.Line, errors.New("this setting lies between two requests; put it below the ### of the one that it is for"))
		}
	}
	switch {
	case file.Skipped != nil:
		return atLine(file.Skipped[0], errors.New("this is not a request, header or variable; write a request as GET /path, "+
			"put an empty line before a body, and start a comment or a setting with #"))
	case file.Requests == nil:
		return errors.New("it holds no request; write one as GET /path")
	case len(file.Requests) > MaxRequests:
		return atLine(file.Requests[MaxRequests].Line, fmt.Errorf("the file is over the limit of %d requests; vary one request with --data", MaxRequests))
	}
	return nil
}

// request has the weight 0 if it is not to be sent, and then needs no values.
func (s *scope) request(written httpfile.Request) (request loadgen.Request, err error) {
	request = loadgen.Request{Method: written.Method, Name: written.Title, Weight: 1, Want: s.Want, Header: s.Header, Varying: &loadgen.Varying{}}
	if err := s.applySettings(&request, written.Settings); err != nil || request.Weight == 0 {
		return request, err
	}
	if written.Special != "" {
		return request, atLine(written.Line, fmt.Errorf("%s cannot be sent; write it as a plain request, or give it # @weight 0", written.Special))
	}
	request.Name = printable.Shorten(printable.Line(cmp.Or(request.Name, written.Method+" "+patternOfWritten(written.Target))), longestName)
	if request.Varying.Target, err = s.target(written.Target); err != nil {
		return request, atLine(written.Line, err)
	}
	if request.Varying.Header, err = s.header(written.Header); err != nil {
		return request, err
	}
	header := request.Drawn(loadgen.Draw{}).Header
	contentType := header.Get("Content-Type")
	s.Secrets = append(s.Secrets, mix.SecretsIn(http.Header{"Authorization": header["Authorization"], "Cookie": header["Cookie"]})...)
	if request.Varying.Body, err = s.body(written.Body, strings.ToLower(contentType)); err != nil {
		return request, err
	}
	return request, atLine(written.Line, request.Validate())
}

// unsetHost is an origin made of variables, whose values lie in an editor's own files.
var unsetHost = regexp.MustCompile(`^(?:[^/]*://)?(?:[^/]*[.:])?` + unsetMark + `(?:[.:][^/]*)?$`)

func (s *scope) target(written string) (loadgen.Text, error) {
	var unset error
	s.unset = &unset
	written, _, _ = strings.Cut(written, "#")
	target, err := s.fill(strings.TrimSpace(written), 0)
	if s.unset = nil; err != nil {
		return nil, err
	}
	host := origin.FindString(target[0].Literal)
	if target[0].Literal = target[0].Literal[len(host):]; unsetHost.MatchString(host) {
		s.notes.Add("variables without a value, read as the host (add to --url any path that they hold)", s.line, "")
	} else if strings.Contains(host, unsetMark) {
		return nil, unset
	}
	for i, piece := range target {
		if strings.Contains(piece.Literal, unsetMark) {
			return nil, unset
		}
		target[i].Literal = escapeTarget(piece.Literal)
	}
	switch first := &target[0]; {
	case first.Literal != "" || len(target) == 1:
		first.Literal = "/" + strings.TrimPrefix(first.Literal, "/")
	case target[1].Kind != loadgen.Column || strings.HasPrefix(target[2].Literal, "/"): // a column may hold a whole path
		return nil, errors.New("the host cannot vary, since requests go to --url; start the target with /")
	}
	return target, s.escapeColumns(target, targetSyntax)
}

func (s *scope) header(fields []httpfile.Field) (map[string]loadgen.Text, error) {
	header := map[string]loadgen.Text{}
	for _, field := range fields {
		name := http.CanonicalHeaderKey(field.Name)
		if isSetForUs(name) {
			s.notes.Add("headers such as Host and Content-Length, which routebench sets itself, left out", field.Line, name)
			continue
		}
		if name == "X-Request-Type" && strings.EqualFold(field.Value, "GraphQL") {
			return nil, atLine(field.Line, errors.New(`GraphQL queries are not converted to JSON; remove this header, and write the body as {"query": "..."}`))
		}
		if s.Header[name] != nil {
			continue
		}
		value, err := s.fill(field.Value, 0)
		if err == nil {
			err = s.escapeColumns(value, always(inHeader))
		}
		if err != nil {
			return nil, atLine(field.Line, err)
		}
		if name == "Authorization" {
			if value, err = encodeBasic(value); err != nil {
				return nil, atLine(field.Line, err)
			}
		}
		if earlier := header[name]; earlier != nil {
			value = earlier.Joined(loadgen.Piece{Literal: listSeparator(name)}).Joined(value...)
		}
		header[name] = value
	}
	return header, nil
}

func listSeparator(header string) string {
	if header == "Cookie" {
		return "; "
	}
	return ", "
}

var basicLogin = regexp.MustCompile(`^(?i:basic)\s+([^\s:]+)(?::|\s+)(.*)`)

// encodeBasic does what the editors do with "Basic user password".
func encodeBasic(value loadgen.Text) (loadgen.Text, error) {
	switch login := basicLogin.FindStringSubmatch(value.Drawn(loadgen.Draw{})); {
	case login == nil:
		return value, nil
	case value.Varies():
		return nil, errors.New("a user and a password that vary cannot be encoded here; give --data a column that holds them in Base64")
	default:
		return loadgen.Fixed("Basic " + base64.StdEncoding.EncodeToString([]byte(login[1]+":"+login[2]))), nil
	}
}

// includedFile is a line that names a file. With the @, its variables are filled in.
var includedFile = regexp.MustCompile(`^\s*<(@)?\s+(.+?)\s*$`)

// JetBrains' client lets a form have spaces around its signs, and has its own escapes for those.
var (
	formSpacing = regexp.MustCompile(`\s*([=&])\s*`)
	formEscapes = strings.NewReplacer("%+", "%2B", "%=", "%3D", "%&", "%26", "%%", "%25")
)

func (s *scope) body(lines []httpfile.Field, contentType string) (body loadgen.Text, err error) {
	isText := func(line httpfile.Field) bool { return line.Value != "" }
	lines = lines[max(slices.IndexFunc(lines, isText), 0):]
	for len(lines) > 0 && !isText(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	if len(lines) == 0 {
		return nil, nil
	}
	isMultipart, lineEnd := strings.HasPrefix(contentType, "multipart/"), "\n"
	if isMultipart {
		lineEnd = "\r\n"
	}
	var pieces loadgen.Text
	for i, line := range lines {
		if strings.Contains(contentType, "urlencoded") {
			line.Value, lineEnd = formSpacing.ReplaceAllString(formEscapes.Replace(strings.TrimSpace(line.Value)), "$1"), ""
		}
		text, err := s.bodyLine(line.Value)
		if err != nil {
			return nil, atLine(line.Line, err)
		}
		if pieces = append(pieces, text...); i < len(lines)-1 || isMultipart || strings.Contains(contentType, "ndjson") {
			pieces = append(pieces, loadgen.Piece{Literal: lineEnd})
		}
	}
	body = body.Joined(pieces...)
	return body, atLine(lines[0].Line, s.escapeColumns(body, bodySyntax(contentType, lines[0].Value)))
}

func (s *scope) bodyLine(line string) (loadgen.Text, error) {
	included := includedFile.FindStringSubmatch(line)
	if included == nil {
		return s.fill(line, 0)
	}
	content, err := s.readBodyFile(included[2])
	if err != nil || included[1] == "" {
		return loadgen.Fixed(content), err
	}
	return s.fill(content, 0)
}
