package page

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"routebench/internal/printable"
)

// flagAdvice keeps what speaks of flags out of a reader's way, and for whoever ran the command.
// It goes by the words, since results of any release hold such advice within their messages.
type flagAdvice struct{ clauses, lines []string }

var (
	flagAside = regexp.MustCompile(` \(((?:[^()]* )?--?[a-z][^()]*)\)`)
	flagWord  = regexp.MustCompile(`(^|\s)(--[a-z][a-z0-9-]+|-[cdsvHX])\b`)
	clause    = regexp.MustCompile(`(?s).+?([;.]\s+|$)`)
)

// takeFrom returns a text without its clauses about flags. The label says what those were about.
func (a *flagAdvice) takeFrom(label, text string) string {
	var taken []string
	for _, aside := range flagAside.FindAllStringSubmatch(text, -1) {
		taken = append(taken, aside[1])
	}
	kept := clause.ReplaceAllStringFunc(flagAside.ReplaceAllString(text, ""), func(part string) string {
		if !flagWord.MatchString(part) {
			return part
		}
		taken = append(taken, strings.TrimRight(part, ";. \n"))
		return ""
	})
	if taken == nil {
		return text
	}
	kept = strings.TrimRight(kept, ";. \n")
	if advice := strings.Join(taken, "; "); !slices.Contains(a.clauses, label+advice) {
		a.clauses = append(a.clauses, label+advice)
		a.lines = append(a.lines, strings.TrimPrefix(cmp.Or(label, printable.Shorten(kept, 100))+": "+advice, ": "))
	}
	if kept != "" && strings.HasSuffix(text, ".") {
		kept += "."
	}
	return kept
}

// collect gives what was taken since the last call.
func (a *flagAdvice) collect() (lines []string) {
	lines, a.clauses, a.lines = a.lines, nil, nil
	return lines
}
