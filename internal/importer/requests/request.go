package requests

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"routebench/internal/importer/httpfile"
	"routebench/internal/importer/source"
	"routebench/internal/printable"
	"routebench/internal/traffic"
)

const longestName = 80

// otherProtocols are words that the editors take in place of a method.
var otherProtocols = map[string]string{
	"WEBSOCKET": "JetBrains'", "GRPC": "JetBrains' and httpyac's",
	"WS": "httpyac's", "WSS": "httpyac's", "SSE": "httpyac's", "EVENTSOURCE": "httpyac's", "MQTT": "httpyac's", "MQTTS": "httpyac's", "AMQP": "httpyac's",
}

// filledRequest is a request of a .http file with its variables filled in.
type filledRequest struct {
	traffic.Request
	to destination
}

func (s *scope) request() (filled filledRequest, err error) {
	written, varying := s.Request, &traffic.Varying{}
	filled.Request = traffic.Request{Method: written.Method, Name: s.name, Want: s.Want, Header: s.Options.Header, Varying: varying}
	if s.Setup { // the flags' checks are of the load
		filled.Want = traffic.Expected{Statuses: traffic.Statuses{{200, 299}}, AnyBody: true}
	}
	if err := s.applyChecks(&filled.Request); err != nil {
		return filled, err
	}
	if err := checkWritten(written); err != nil {
		return filled, atLine(written.Line, err)
	}
	filled.Name = printable.Shorten(printable.Line(cmp.Or(filled.Name, written.Method+" "+patternOfWritten(written.Target))), longestName)
	var from string
	if varying.Target, from, err = s.target(written.Target); err != nil {
		return filled, atLine(written.Line, err)
	}
	if varying.Header, err = s.header(written.Header); err != nil {
		return filled, err
	}
	filled.to = destination{host: cmp.Or(hostOf(from), hostOf(varying.Header["Host"].Drawn(traffic.Draw{}))), line: written.Line}
	if filled.to.host == "" && s.hostHasPath() {
		return filled, atLine(written.Line, errors.New("httpyac puts the path in @host before this one, and other clients do not; "+
			"start the target with {{host}}, or give the variable another name"))
	}
	delete(varying.Header, "Host")
	if login := loginOf(from); login != "" && varying.Header["Authorization"] == nil && s.Options.Header["Authorization"] == nil {
		varying.Header["Authorization"] = traffic.Fixed(login)
	}
	if varying.Body, err = s.body(written, varying.Header); err != nil {
		return filled, err
	}
	own := traffic.Request{Varying: varying}.Drawn(traffic.Draw{})
	s.Secrets = append(s.Secrets, traffic.SecretsIn(http.Header{"Authorization": own.Header["Authorization"], "Cookie": own.Header["Cookie"]})...)
	filled.to.hasCredentials = func() bool { return s.usesSecret || hasCredentials(own.Header, own.Target, string(own.Body)) }
	return filled, atLine(written.Line, filled.Validate())
}

func checkWritten(written httpfile.Request) error {
	switch word := cmp.Or(written.Special, written.Method); {
	case otherProtocols[word] != "":
		return fmt.Errorf("%s is %s word for another protocol, which cannot be sent; give the request # @weight 0", word, otherProtocols[word])
	case len(written.Target) > httpfile.MaxTarget:
		return fmt.Errorf("the URL is over the limit of %s; shorten it", source.Size(httpfile.MaxTarget))
	case len(written.Header) > MaxHeaders:
		return fmt.Errorf("the request is over the limit of %d headers; send fewer", MaxHeaders)
	case strings.Contains(written.Target, " //"):
		return errors.New("a comment here would become a part of the URL; put it on a line of its own")
	}
	return nil
}

func (s *scope) hostHasPath() bool {
	if s.variables["host"] == nil {
		return false
	}
	host, _ := s.definition("host")
	return strings.Contains(host.text, "://") && traffic.PathOf(host.text) != "/"
}

// unsetHost is an origin made of variables, whose values lie in files that only the editor has.
var unsetHost = regexp.MustCompile(`^(?:[^/]*://)?(?:[^/]*[.:@])?` + unsetMark + `(?:[.:][^/]*)?$`)

// target gives the path and query, and the origin that they were written for.
func (s *scope) target(written string) (target traffic.Text, from string, err error) {
	var unset error
	s.unset = &unset
	written, _, _ = strings.Cut(written, "#")
	target, err = s.fill(strings.TrimSpace(written), 0)
	if s.unset = nil; err != nil {
		return nil, "", err
	}
	from = traffic.Origin.FindString(target[0].Literal)
	target[0].Literal = target[0].Literal[len(from):]
	login, host := splitAuthority(from)
	switch scheme, _, hasScheme := strings.Cut(strings.ToLower(from), "://"); {
	case unsetHost.MatchString(from) && !strings.Contains(login, unsetMark):
		s.notes.Add("variables without a value, read as the host (choose an environment with --env, or add to --url any path that they hold)", s.Line, "")
		_, name := splitAuthority(written)
		from = strings.TrimSuffix(from, host) + name
	case strings.Contains(from, unsetMark):
		return nil, "", unset
	case hasScheme && scheme != "http" && scheme != "https":
		return nil, "", fmt.Errorf("only HTTP can be sent, and not %s as in httpyac; give the request # @weight 0", source.Quote(scheme))
	}
	if slices.ContainsFunc(target, func(piece traffic.Piece) bool { return strings.Contains(piece.Literal, unsetMark) }) {
		return nil, "", unset
	}
	target = withLiterals(target, traffic.EscapeWritten)
	switch first := &target[0]; {
	case first.Literal != "" || len(target) == 1:
		first.Literal = "/" + strings.TrimPrefix(first.Literal, "/")
	case target[1].Kind != traffic.Captured && (target[1].Kind != traffic.Column || strings.HasPrefix(target[2].Literal, "/")): // either may hold a whole path
		return nil, "", errors.New("the host cannot vary, since requests go to --url; start the target with /")
	}
	return target, from, s.escapeValues(target, targetSyntax)
}

// header leaves out what routebench sets itself, but for Host, which says whom the request is for.
func (s *scope) header(fields []httpfile.Field) (map[string]traffic.Text, error) {
	header := map[string]traffic.Text{}
	for _, field := range fields {
		if err := s.addHeader(header, field); err != nil {
			return nil, atLine(field.Line, err)
		}
	}
	for _, field := range s.environments.defaultHeaders {
		if field.Line = s.Line; header[http.CanonicalHeaderKey(field.Name)] == nil {
			s.notes.Say("some headers come from %s", vsCodeSettings)
			if err := s.addHeader(header, field); err != nil {
				return nil, fmt.Errorf("rest-client.defaultHeaders in %s: %w", vsCodeSettings, err)
			}
		}
	}
	return header, nil
}

func (s *scope) addHeader(header map[string]traffic.Text, field httpfile.Field) error {
	name, value, err := s.headerField(field)
	switch {
	case name == "Host" && err == nil && !value.Varies():
		header[name] = value
		fallthrough
	case isSetForUs(name):
		s.notes.Add("headers such as Host and Content-Length, which routebench sets itself, left out", field.Line, name)
		return nil
	case s.Options.Header[name] != nil: // so it needs no value
		return nil
	case err != nil:
		return err
	}
	if err := s.escapeValues(value, always(traffic.InHeader)); err != nil {
		return err
	}
	if isAuthorization(name) {
		if err := refuseInstruction(name, value.Drawn(traffic.Draw{})); err != nil {
			return err
		}
		value = encodeBasic(value)
	}
	if earlier := header[name]; earlier != nil {
		value = earlier.Joined(traffic.Piece{Literal: listSeparator(name)}).Joined(value...)
		err = s.spendOn(earlier)
	}
	header[name] = value
	return err
}

// headerField fills in a header, whose name may come from a variable too. It gives the name even where the value fails.
func (s *scope) headerField(field httpfile.Field) (name string, value traffic.Text, err error) {
	if field.Name != "" && !strings.Contains(field.Name, "{{") {
		value, err = s.fill(field.Value, 0)
		return http.CanonicalHeaderKey(field.Name), value, err
	}
	if value, err = s.fill(strings.TrimPrefix(field.Name+":"+field.Value, ":"), 0); err != nil {
		return "", nil, err
	}
	name, rest, hasName := strings.Cut(value[0].Literal, ":")
	if name = strings.TrimSpace(name); !hasName || !httpguts.ValidHeaderFieldName(name) {
		return "", nil, errors.New("this does not give a header such as Accept: text/html; put an empty line above it if it is the body")
	}
	value[0].Literal = strings.TrimLeft(rest, " \t")
	return http.CanonicalHeaderKey(name), value, nil
}

func listSeparator(header string) string {
	if header == "Cookie" {
		return "; "
	}
	return ", "
}
