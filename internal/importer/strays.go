package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"routebench/internal/importer/accesslog"
	"routebench/internal/importer/source"
	"routebench/internal/route"
)

const (
	maxGroups     = 512
	maxSample     = 256 // bytes of a path
	shownGroups   = 5
	groupDepth    = 4 // leading segments that tell groups apart
	maxBaseLength = 4 // segments
)

// strays samples requests that match no route, in bounded memory.
type strays struct {
	total  int64
	groups map[string]*strayGroup
	key    []byte
}

// strayGroup stands for requests whose paths start alike.
type strayGroup struct {
	method, path string // of the first
	count        int64
}

func (g *strayGroup) quote() string { return source.Quote(g.method + " " + g.path) }

func (s *strays) add(request accesslog.Request) {
	s.total++
	path := request.Path[:min(len(request.Path), maxSample)]
	method := request.Method[:min(len(request.Method), maxSample)]
	s.key = append(s.key[:0], method...)
	depth := 0
	for segment := range strings.SplitSeq(path[1:], "/") {
		if depth++; depth > groupDepth {
			break
		}
		// Past the first segment, which may be a version, a digit suggests a value.
		if s.key = append(s.key, '/'); depth == 1 || !strings.ContainsAny(segment, "0123456789") {
			s.key = append(s.key, segment...)
		}
	}
	group := s.groups[string(s.key)]
	if group == nil {
		s.makeRoom()
		group = &strayGroup{method: strings.Clone(method), path: strings.Clone(path)}
		s.groups[string(s.key)] = group
	}
	group.count++
}

// makeRoom forgets the rarer half of a full sample, so that a frequent path is
// found however late it starts. Counts are then lower bounds.
func (s *strays) makeRoom() {
	if s.groups == nil {
		s.groups = map[string]*strayGroup{}
	}
	if len(s.groups) == maxGroups {
		last := s.ranked()[maxGroups/2]
		maps.DeleteFunc(s.groups, func(_ string, g *strayGroup) bool { return compareGroups(g, last) >= 0 })
	}
}

func compareGroups(a, b *strayGroup) int {
	return cmp.Or(cmp.Compare(b.count, a.count), strings.Compare(a.path, b.path), strings.Compare(a.method, b.method))
}

// ranked gives the groups, the most frequent first.
func (s *strays) ranked() []*strayGroup {
	return slices.SortedFunc(maps.Values(s.groups), compareGroups)
}

// report describes the strays that succeeded in the log.
func (s *strays) report(c *collector, matcher *route.Matcher) []string {
	groups := s.ranked()
	report := []string{fmt.Sprintf("requests that succeeded in the log but match no route: %d", s.total)}
	others, unknownPath := s.total, false
	for _, group := range groups[:min(len(groups), shownGroups)] {
		line := fmt.Sprintf("  %7d like %s", group.count, group.quote())
		otherSlash, had := strings.CutSuffix(group.path, "/")
		if !had {
			otherSlash += "/"
		}
		if index, _ := matcher.Match(group.method, otherSlash, nil); index != route.Miss {
			line += " (a route differs by a trailing slash)"
		} else if matcher.MatchesAnyMethod(group.path) {
			line += " (a route has another method)"
		} else {
			unknownPath = true
		}
		report, others = append(report, line), others-group.count
	}
	if others > 0 {
		report = append(report, fmt.Sprintf("  %7d others", others))
	}
	if base, ok := guessBase(groups, c.base, matcher); ok {
		return append(report, "  Some would match with --base-path "+base+".")
	}
	if unknownPath {
		report = append(report, "  A route may be missing, or a parameter may span slashes: write that one as {name...}.")
	}
	return report
}

// guessBase finds the base path that, in place of current, would match the most strays.
func guessBase(groups []*strayGroup, current string, matcher *route.Matcher) (string, bool) {
	gains, best := map[string]int64{}, ""
	for _, group := range groups {
		rest := group.path
		for range maxBaseLength + 1 {
			index, values := matcher.Match(group.method, current+rest, nil)
			// A route made only of parameters would fit the end of any path.
			if index != route.Miss && len(strings.Join(values, "/"))+1 < len(rest) {
				base := cmp.Or(strings.TrimSuffix(group.path, rest), "/")
				if gains[base] += group.count; gains[base] > gains[best] {
					best = base
				}
				break
			}
			slash := strings.IndexByte(rest[1:], '/')
			if slash < 0 {
				break
			}
			rest = rest[slash+1:]
		}
	}
	return source.Printable(best), best != ""
}
