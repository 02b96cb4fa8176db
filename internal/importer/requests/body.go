package requests

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"routebench/internal/importer/httpfile"
	"routebench/internal/importer/source"
	"routebench/internal/traffic"
)

// includedFile starts a line that names a file. With the @, which an encoding may follow, its variables are filled in.
var includedFile = regexp.MustCompile(`^\s*<(@[\w-]*)?\s+`)

func trimBody(lines []httpfile.Field) []httpfile.Field {
	for len(lines) > 0 && lines[0].Value == "" {
		lines = lines[1:]
	}
	for len(lines) > 0 && lines[len(lines)-1].Value == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// body may change the header, where that asks for GraphQL.
func (s *scope) body(written httpfile.Request, header map[string]traffic.Text) (traffic.Text, error) {
	for _, line := range written.BodyComments {
		s.notes.Add("lines of a body, dropped as comments (a file named as in < body.txt is sent as it is)", line, "")
	}
	lines := trimBody(written.Body)
	contentType := strings.ToLower(cmp.Or(s.Options.Header.Get("Content-Type"), header["Content-Type"].Drawn(traffic.Draw{})))
	isMarked := strings.EqualFold(header["X-Request-Type"].Drawn(traffic.Draw{}), "GraphQL")
	if isMarked {
		delete(header, "X-Request-Type")
	}
	isGraphQL := isMarked || written.Special == "GRAPHQL"
	if len(lines) == 0 && isGraphQL {
		return nil, atLine(written.Line, errors.New("this GraphQL request has no query; write one below an empty line"))
	} else if len(lines) == 0 {
		return nil, nil
	}
	first := strings.TrimSpace(lines[0].Value)
	switch isMultipart := strings.HasPrefix(contentType, "multipart/"); {
	case isGraphQL, strings.Contains(contentType, "json") && opensGraphQL.MatchString(first):
		if contentType == "" {
			header["Content-Type"] = traffic.Fixed("application/json")
		}
		return s.graphQLBody(lines)
	case isMultipart:
		return s.textBody(append(slices.Clip(lines), httpfile.Field{}), "\r\n", always(traffic.AsItIs))
	case strings.Contains(contentType, "urlencoded"):
		return s.formBody(lines)
	case strings.Contains(contentType, "ndjson"):
		return s.jsonBody(append(slices.Clip(lines), httpfile.Field{}))
	case strings.Contains(contentType, "xml"):
		return s.textBody(lines, "\n", always(traffic.InXML))
	case strings.Contains(contentType, "json"), contentType == "" && strings.IndexAny(first, "{[") == 0 && !strings.HasPrefix(first, "{{"):
		return s.jsonBody(lines)
	case contentType == "" && (written.Method == http.MethodGet || written.Method == http.MethodHead):
		return nil, atLine(lines[0].Line, fmt.Errorf("this would be the body of a %s; put a header above the empty line, "+
			"start a comment with #, or give the request a Content-Type if it is a body", written.Method))
	}
	return s.textBody(lines, "\n", always(traffic.AsItIs))
}

func (s *scope) textBody(lines []httpfile.Field, lineEnd string, after syntax) (traffic.Text, error) {
	body, err := s.joinLines(lines, lineEnd, func(line string) (traffic.Text, error) { return s.fill(line, 0) })
	if err != nil {
		return nil, err
	}
	return body, atLine(lines[0].Line, s.escapeValues(body, after))
}

// joinLines puts in the files that lines name, and has fill read the other lines.
func (s *scope) joinLines(lines []httpfile.Field, lineEnd string, fill func(string) (traffic.Text, error)) (body traffic.Text, err error) {
	var literal strings.Builder
	for i, line := range lines {
		if i > 0 {
			literal.WriteString(lineEnd)
		}
		var text traffic.Text
		if found := includedFile.FindStringSubmatch(line.Value); found != nil {
			text, err = s.include(strings.TrimSpace(line.Value[len(found[0]):]), found[1])
		} else {
			text, err = fill(line.Value)
		}
		if err != nil {
			return nil, atLine(line.Line, err)
		}
		for _, piece := range text {
			if literal.WriteString(piece.Literal); piece.Kind != traffic.Literal {
				body = append(body, traffic.Piece{Literal: literal.String()}, piece)
				literal.Reset()
			}
		}
	}
	return append(body, traffic.Piece{Literal: literal.String()}), nil
}

func (s *scope) include(written, mark string) (traffic.Text, error) {
	name, err := s.fill(written, 0)
	if err != nil {
		return nil, err
	} else if name.Varies() {
		return nil, errors.New("the name of a file cannot vary; write a request for each file")
	}
	content, err := s.readBodyFile(name[0].Literal)
	if err != nil || mark == "" {
		return traffic.Fixed(content), err
	}
	if mark != "@" {
		encoding, err := htmlindex.Get(mark[1:])
		if err != nil {
			return nil, fmt.Errorf("there is no encoding %s; save the file as UTF-8, and write <@", source.Quote(mark[1:]))
		}
		content, _ = encoding.NewDecoder().String(content) // which replaces what it cannot read
	}
	return s.fill(content, 0)
}

// jsonBody lets a body be invalid, since some servers forgive that, but lets no other text follow a valid one.
func (s *scope) jsonBody(lines []httpfile.Field) (traffic.Text, error) {
	body, err := s.textBody(lines, "\n", jsonSyntax)
	if err != nil {
		return nil, err
	}
	if err := s.checkJSONCells(body); err != nil {
		return nil, atLine(lines[0].Line, err)
	}
	if values, rest := leadingJSON(body.Drawn(traffic.Draw{})); values > 0 && rest != "" {
		at := max(len(lines)-1-strings.Count(rest, "\n"), 0)
		return nil, atLine(cmp.Or(lines[at].Line, lines[0].Line), errors.New("this follows the end of the body's JSON; remove it, or start a comment with # on a line of its own"))
	}
	return body, nil
}

// JetBrains' client lets a form have spaces around its signs, and has its own escapes for those.
var (
	formSpacing = regexp.MustCompile(`\s+[=&]\s*|[=&]\s+`)
	formEscapes = strings.NewReplacer("%+", "%2B", "%=", "%3D", "%&", "%26", "%%", "%25")
)

func (s *scope) formBody(lines []httpfile.Field) (traffic.Text, error) {
	above := "&"
	for _, line := range lines {
		text := strings.TrimSpace(line.Value)
		if text != "" && text[0] != '&' && !strings.HasSuffix(above, "&") {
			return nil, atLine(line.Line, errors.New("this is not joined to the form above; start it with &, or with # if it is a comment"))
		}
		above = cmp.Or(text, above)
	}
	body, err := s.joinLines(lines, "", func(line string) (traffic.Text, error) {
		text, err := s.fill(formSpacing.ReplaceAllStringFunc(formEscapes.Replace(strings.TrimSpace(line)), strings.TrimSpace), 0)
		return withLiterals(text, traffic.EscapeWritten), err
	})
	if err != nil {
		return nil, err
	}
	return body, atLine(lines[0].Line, s.escapeValues(body, always(traffic.InQuery)))
}

var (
	opensGraphQL   = regexp.MustCompile(`^(?:query|mutation|fragment)\b`)
	namedOperation = regexp.MustCompile(`(?m)^[ \t]*(?:query|mutation)\s+(\w+)\s*[({@]`)
	// opensVariables fits JSON, a variable or a file, and no part of a query.
	opensVariables = regexp.MustCompile(`^\s*(?:\{\s*["{}]|<@?\s)`)
)

// graphQLBody wraps a query, and the JSON of variables that may follow it, as GraphQL over HTTP has them.
func (s *scope) graphQLBody(lines []httpfile.Field) (traffic.Text, error) {
	end := variablesStart(lines)
	query, err := s.textBody(trimBody(lines[:end]), "\n", graphQLSyntax)
	if err != nil {
		return nil, err
	}
	body := traffic.Fixed(`{"query":"`).Joined(withLiterals(query, traffic.InJSONString.Escape)...).Joined(traffic.Piece{Literal: `"`})
	if operation := namedOperation.FindStringSubmatch(query[0].Literal); operation != nil {
		body = body.Joined(traffic.Piece{Literal: `,"operationName":"` + operation[1] + `"`})
	}
	if end < len(lines) {
		variables, err := s.jsonBody(lines[end:])
		if err != nil {
			return nil, err
		}
		if values, _ := leadingJSON(variables.Drawn(traffic.Draw{})); values != 1 {
			return nil, atLine(lines[end].Line, errors.New("the variables of this GraphQL query are not valid JSON; write them as one object"))
		}
		body = body.Joined(traffic.Piece{Literal: `,"variables":`}).Joined(variables...)
	}
	return body.Joined(traffic.Piece{Literal: "}"}), nil
}

// variablesStart finds the first line below a whole query that starts JSON, or else the end.
func variablesStart(lines []httpfile.Field) int {
	depth, above := 0, ""
	for i, line := range lines {
		text := strings.TrimSpace(line.Value)
		if text == "" {
			continue
		}
		if depth == 0 && (strings.HasSuffix(above, "}") || includedFile.MatchString(above)) && opensVariables.MatchString(text+lines[min(i+1, len(lines)-1)].Value) {
			return i
		}
		depth, above = depth+strings.Count(text, "{")-strings.Count(text, "}"), text
	}
	return len(lines)
}
