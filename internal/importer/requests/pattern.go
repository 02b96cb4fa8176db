package requests

import (
	"regexp"
	"strings"
)

// A recorded path may hold ids, names and tokens, and results get shared. So its name keeps
// only the segments that are plainly a route's own words, and errs towards hiding.

const (
	anyValue = "{id}"
	// Where more words than these follow the same path, they are values.
	mostResources, mostActions = 60, 12
)

var (
	plainWord = regexp.MustCompile(`^(?:[a-z]{1,16}(?:[A-Z][a-z]{2,12}|[_-][a-z]{1,12}){0,2}|(?:[A-Z][a-z]{2,12}){1,3}|oauth2|\.well-known|)$`)
	// apiPrefix is followed by resources, as the root is.
	apiPrefix = regexp.MustCompile(`^(?:api|apis|rest|v\d{1,2}(?:(?:alpha|beta)\d?)?)$`)
	// collection is followed by one of its members.
	collection = regexp.MustCompile(`(?i)(?:[^su]s|user|profile|account|people|token|key|reset|verify|invite|^u)$`)
)

// patterns names paths by what they have in common.
func patterns(targets []string) []string {
	segments, names := make([][]string, len(targets)), make([]string, len(targets))
	pending := make([]int, len(targets))
	for i, target := range targets {
		path, _, _ := strings.Cut(target, "?")
		segments[i], pending[i] = strings.SplitN(path[1:], "/", deepest), i
	}
	for len(pending) > 0 {
		words := map[string]map[string]bool{} // that follow each name so far
		for _, i := range pending {
			if words[names[i]] == nil {
				words[names[i]] = map[string]bool{}
			}
			if word := segments[i][0]; plainWord.MatchString(word) {
				words[names[i]][word] = true
			}
		}
		longer := pending[:0]
		for _, i := range pending {
			names[i] += "/" + segmentName(names[i], segments[i][0], words[names[i]])
			if segments[i] = segments[i][1:]; len(segments[i]) > 0 {
				longer = append(longer, i)
			}
		}
		pending = longer
	}
	return names
}

const deepest = 8 // segments, of which the last takes all the rest

func segmentName(above, segment string, words map[string]bool) string {
	parent := above[strings.LastIndexByte(above, '/')+1:]
	most := mostActions
	if above == "" || apiPrefix.MatchString(parent) {
		parent, most = "", mostResources
	}
	if segment == "" || apiPrefix.MatchString(segment) || words[segment] && len(words) <= most && !collection.MatchString(parent) {
		return segment
	}
	return anyValue
}

var lastWord = regexp.MustCompile(`[A-Za-z_][\w-]*`)

// patternOfWritten names a request of a .http file that has no title.
func patternOfWritten(target string) string {
	target = placeholder.ReplaceAllStringFunc(target, func(braced string) string { return "{" + lastWord.FindString(braced) + "}" })
	path, _, _ := strings.Cut(target[len(origin.FindString(target)):], "?")
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	for i, segment := range segments {
		isVariable := strings.HasPrefix(segment, "{") && strings.HasSuffix(segment, "}")
		if !isVariable && !plainWord.MatchString(segment) && !apiPrefix.MatchString(segment) {
			segments[i] = anyValue
		}
	}
	return "/" + strings.Join(segments, "/")
}
