package requests

import (
	"regexp"
	"slices"
	"strings"

	"routebench/internal/traffic"
)

// A recorded path may hold ids, names and tokens, and results get shared. So its name keeps
// only the segments that are plainly a route's own words, and errs towards hiding.

const (
	anyValue = "{id}"
	// Where more words than these follow the root, they are values.
	mostResources = 60
	deepest       = 8 // segments, of which the last takes all the rest
)

var (
	plainWord = regexp.MustCompile(`^(?:[a-z]{1,16}(?:[A-Z][a-z]{2,12}|[_-][a-z]{1,12}){0,2}|(?:[A-Z][a-z]{2,12}){1,3}|oauth2|\.well-known|)$`)
	// apiPrefix is followed by resources, as the root is.
	apiPrefix  = regexp.MustCompile(`^(?:api|apis|rest|v\d{1,2}(?:(?:alpha|beta)\d?)?)$`)
	usualWords = strings.Fields(`all batch cancel cart checkout comments config count create current delete details download edit events export
		files health history import info items latest list live login logout me metrics new orders posts products profile query ready refresh
		search settings stats status summary token update upload users`)
)

// path is one that is being named, from its start.
type path struct {
	name, done string // for the segments so far
	rest       []string
}

// patterns names paths by what they have in common.
func patterns(targets []string) (names []string) {
	paths := make([]path, len(targets))
	for i, target := range targets {
		whole, _, _ := strings.Cut(target, "?")
		paths[i].rest = strings.SplitN(whole[1:], "/", deepest)
	}
	for range deepest {
		nameNextSegments(paths)
	}
	for _, p := range paths {
		names = append(names, p.name)
	}
	return names
}

func nameNextSegments(paths []path) {
	type place struct{ name, word string }
	words, firstAfter, shared := map[string]int{}, map[place]string{}, map[place]bool{}
	for _, p := range paths {
		if len(p.rest) == 0 || !plainWord.MatchString(p.rest[0]) {
			continue
		}
		at := place{p.name, p.rest[0]}
		if _, known := firstAfter[at]; !known {
			firstAfter[at] = p.done
			words[p.name]++
		}
		shared[at] = shared[at] || firstAfter[at] != p.done // it follows different values
	}
	for i := range paths {
		p := &paths[i]
		if len(p.rest) == 0 {
			continue
		}
		word, parent := p.rest[0], p.name[strings.LastIndexByte(p.name, '/')+1:]
		isShared, isWord := shared[place{p.name, word}]
		isResource := isWord && (p.name == "" || apiPrefix.MatchString(parent)) && words[p.name] <= mostResources
		p.done, p.rest = p.done+"/"+word, p.rest[1:]
		if word != "" && !isShared && !isResource && !apiPrefix.MatchString(word) && !slices.Contains(usualWords, word) {
			word = anyValue
		}
		p.name += "/" + word
	}
}

var (
	firstWord     = regexp.MustCompile(`[A-Za-z_][\w-]*`)
	onlyVariables = regexp.MustCompile(`^(?:\{[\w-]*\}[:.,_-]?)+$`)
)

// patternOfWritten names a request of a .http file that has no title. It shows the names of variables, and never their values.
func patternOfWritten(target string) string {
	target = placeholder.ReplaceAllStringFunc(target, func(braced string) string { return "{" + firstWord.FindString(braced) + "}" })
	target = target[:strings.IndexAny(target+"?", "?#")]
	if onlyVariables.MatchString(target) {
		return target
	}
	segments := strings.Split(strings.TrimPrefix(target[len(traffic.Origin.FindString(target)):], "/"), "/")
	for i, segment := range segments {
		if !onlyVariables.MatchString(segment) && !plainWord.MatchString(segment) && !apiPrefix.MatchString(segment) {
			segments[i] = anyValue
		}
	}
	return "/" + strings.Join(segments, "/")
}
