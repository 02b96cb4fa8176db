package pattern

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// expandGroups gives each form of a path with groups that may be left out,
// the longest first.
func (s Syntax) expandGroups(path string) ([]string, error) {
	open, shut := s.firstGroup(path)
	if open < 0 {
		return []string{path}, nil
	}
	// n groups give more than n forms, so this also bounds the recursion.
	if strings.Count(path, "(") >= MaxVariants && s.groups || len(braceGroup.FindAllStringIndex(path, MaxVariants)) >= MaxVariants {
		return nil, ErrTooManyVariants
	}
	inside, after, closed := cutPair(path[open:], path[open], shut)
	if !closed && shut == '}' {
		return nil, errBraces
	} else if !closed {
		return nil, errors.New("its parentheses do not pair up")
	}
	without := strings.ReplaceAll(path[:open]+after, "//", "/")
	var forms []string
	for _, form := range []string{path[:open] + inside + after, without} {
		more, err := s.expandGroups(form)
		if err != nil {
			return nil, err
		}
		if forms = append(forms, more...); len(forms) > MaxVariants {
			return nil, ErrTooManyVariants
		}
	}
	return forms, nil
}

// braceGroup opens an optional part as Express 5 writes it: {/:id}, {.:ext}, {/*rest}.
var braceGroup = regexp.MustCompile(`\{(?:/[\w/-]*[:*]\w|[.-]?:\w|/\})`)

// firstGroup finds where a group opens, or -1, and the mark that shuts it.
func (s Syntax) firstGroup(path string) (open int, shut byte) {
	if s.groups {
		return strings.IndexByte(path, '('), ')'
	}
	if found := braceGroup.FindStringIndex(path); s.braceGroups && found != nil {
		return found[0], '}'
	}
	return -1, 0
}

// dropLastOptional removes the last optional parameter, with the separator before it.
func dropLastOptional(tokens []token) ([]token, bool) {
	for i, t := range slices.Backward(tokens) {
		if !t.optional {
			continue
		}
		tokens = slices.Delete(tokens, i, i+1)
		if i > 0 && tokens[i-1].kind == literal {
			if text := tokens[i-1].text; strings.LastIndexAny(text, "/.-") == len(text)-1 && text != "" {
				tokens[i-1].text = text[:len(text)-1]
			}
		}
		return tokens, true
	}
	return tokens, false
}

// cutPair splits text, which starts with open, at the bracket that closes it.
func cutPair(text string, open, shut byte) (inside, after string, closed bool) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case open:
			depth++
		case shut:
			if depth--; depth == 0 {
				return text[1:i], text[i+1:], true
			}
		}
	}
	return "", text, false
}
