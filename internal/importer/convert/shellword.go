package convert

import (
	"errors"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// input is the text that a command gets from << or <<<.
func (s *script) input(redirects []*syntax.Redirect) (Text, error) {
	for _, redirect := range redirects {
		switch {
		case redirect.Op == syntax.WordHdoc:
			text, err := s.word(redirect.Word, unquoted)
			return text + "\n", err
		case redirect.Hdoc == nil:
		case redirect.Word.Lit() == "" || strings.Contains(redirect.Word.Lit(), `\`):
			return literal(redirect.Hdoc.Lit()), nil
		default:
			return s.word(redirect.Hdoc, inDocument)
		}
	}
	return "", nil
}

// What a backslash escapes in each place.
var (
	unquoted       = regexp.MustCompile(`(?s)\\(.)`)
	inDoubleQuotes = regexp.MustCompile("\\\\([$`\"\\\\])")
	inDocument     = regexp.MustCompile("\\\\([$`\\\\])")
	plainVariable  = regexp.MustCompile(`^\$(?:[A-Za-z_]\w*|\{[A-Za-z_]\w*\})$`)
)

func (s *script) word(word *syntax.Word, escape *regexp.Regexp) (Text, error) {
	if word == nil {
		return "", nil
	}
	var texts []Text
	for _, part := range word.Parts {
		text, err := s.part(part, escape)
		if err == nil {
			err = s.spend(len(text))
		}
		if err != nil {
			return "", err
		}
		texts = append(texts, text)
	}
	return join(texts, ""), nil
}

func (s *script) part(part syntax.WordPart, escape *regexp.Regexp) (Text, error) {
	switch part := part.(type) {
	case *syntax.Lit:
		return literal(escape.ReplaceAllString(part.Value, "$1")), nil
	case *syntax.DblQuoted:
		return s.word(&syntax.Word{Parts: part.Parts}, inDoubleQuotes)
	case *syntax.SglQuoted:
		if !part.Dollar {
			return literal(part.Value), nil
		}
		text, _, err := expand.Format(&expand.Config{}, part.Value, nil)
		return literal(text), err
	case *syntax.ParamExp:
		if written := s.text[part.Pos().Offset():min(int(part.End().Offset()), len(s.text))]; plainVariable.MatchString(written) {
			if value, isAssigned := s.assigned[part.Param.Value]; isAssigned {
				return value, nil
			}
			return fromEnvironment(part.Param.Value), nil
		}
	}
	return "", errors.New("a shell would work this value out, and nothing is run here; write the value, or export it and write $NAME")
}
