package importer

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"

	"routebench/internal/importer/accesslog"
	"routebench/internal/importer/pattern"
	"routebench/internal/importer/source"
	"routebench/internal/route"
)

const noteTail = "lines with text after the path, which was ignored"

var (
	urlOrigin = regexp.MustCompile(`^(?i:https?)://[^/]*`)
	// routeHeading needs two marks, since one starts a comment.
	routeHeading = regexp.MustCompile("^#{2,6} +[*`]*(?:GET|POST|PUT|PATCH|DELETE)[*`]* +[*`]*/")
)

// Write prints the routes as a plain list that Load reads back unchanged.
func (r *Routes) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	for i, listed := range r.Table {
		fmt.Fprint(out, listed.Method, " ", pattern.Format(listed))
		if r.Traffic != nil {
			fmt.Fprint(out, "\t", r.Traffic.Counts[i])
		}
		fmt.Fprintln(out)
	}
	if r.Traffic != nil && r.Traffic.Misses > 0 {
		fmt.Fprintf(out, "%s\t%d\n", missesLabel, r.Traffic.Misses)
	}
	for _, request := range r.Asked {
		fmt.Fprint(out, requestLabel, request, "\n")
	}
	return out.Flush()
}

// requestLabel starts a comment that names a request to verify.
const requestLabel = "# @request "

var askedRequest = regexp.MustCompile(`^\s*([A-Z]+)\s+(/[^\s?#]*)\s*$`)

func (f *file) addRequest(line int, text string) error {
	if words := askedRequest.FindStringSubmatch(text); words != nil {
		base := strings.TrimSuffix("/"+strings.Trim(f.all.options.BasePath, "/"), "/")
		if path, err := url.PathUnescape(words[2]); err == nil && len(path) <= pattern.MaxLength {
			f.all.asked = append(f.all.asked, route.Request{Method: words[1], Target: route.Escape(base + path)})
			return nil
		}
	}
	return fmt.Errorf("line %d: @request takes a method and a path without a query, as in %sGET /users/7; fix or remove the line", line, requestLabel)
}

// readList reads one route a line: methods, a path, and a tab with a count.
func readList(f *file) error {
	cells := hasCells(f.text)
	var g grid
	var header string
	headings := 0
	err := f.eachLine(func(number int, line string) error {
		if cells || strings.Contains(line, `"`) {
			line = unsheet(line)
		}
		if routeHeading.MatchString(line) {
			headings++
			f.notes.LeaveOut("routes in Markdown headings, skipped (--routes-format columns reads them)", number, "")
		}
		if request, ok := strings.CutPrefix(line, requestLabel); ok {
			return f.addRequest(number, request)
		}
		if isComment(line) {
			return nil
		}
		if rest, ok := strings.CutPrefix(line, missesLabel); ok {
			return f.addMisses(number, strings.TrimSpace(rest))
		}
		methods, path, rest, ok := splitListLine(line)
		switch {
		case ok:
			return f.addListed(&g, entry{line: number, methods: methods, path: path}, rest)
		case g.rows == nil && isHeader(line):
			header = line
		case fitsColumns(line) && !accesslog.HoldsRequest(line):
			f.notes.LeaveOut("lines with a method and a path among other words, skipped (--routes-format columns reads them)", number, "")
			return nil
		}
		return f.skip(number)
	})
	if err != nil {
		return err
	}
	if headings > len(g.rows) && f.all.options.Format == "" {
		return errors.New("this looks like Markdown with routes in its headings; read them with --routes-format columns")
	}
	g.setHeader(header)
	err = f.addGrid(&g)
	for _, row := range g.rows {
		if !f.counted && row.count == "" && len(row.cells) == 3 && isWhole(row.cells[2]) {
			f.notes.Add(noteTail, row.line, "")
		}
	}
	return err
}

// mountPoint finds /*/, and passes over a parameter, whose constraint may hold that.
var mountPoint = regexp.MustCompile(`(\{(?:[^{}]|\{[^{}]*\})*\})|(?:/\*)+(/)`)

// addListed takes a line of a list, in which rest follows the path.
func (f *file) addListed(g *grid, e entry, rest string) error {
	if strings.HasSuffix(e.path, ":") && e.methods == nil && f.all.options.Format == "" {
		return fmt.Errorf("line %d: %s is a key, not a route; %s", e.line, source.Quote(e.path), cmp.Or(likelyFormat(f.text), formatAdvice))
	}
	e.path = trimSentence(e.path)
	unmounted := e.path
	if strings.Contains(e.path, "/*/") && f.all.options.Format != "list" {
		unmounted = mountPoint.ReplaceAllString(e.path, "$1$2")
	}
	if unmounted != e.path {
		f.notes.Change("/*/ segments, read as chi's mount points (--routes-format list keeps them)", e.line, e.path)
		e.path = unmounted
	}
	rest, _, _ = strings.Cut(rest, "#")
	tail := strings.TrimSpace(rest)
	if isComment(tail) {
		tail = ""
	}
	if strings.Contains(rest, "\t") && readsAsCount(tail) {
		e.count = tail
	} else if tail != "" && !isWhole(tail) {
		f.notes.Add(noteTail, e.line, "")
	}
	cells := []string{strings.Join(e.methods, ","), e.path}
	if isWhole(tail) && e.count != "" {
		return g.add(e, append(cells, tail))
	}
	return g.add(e, append(cells, splitCells(tail)...))
}

func fitsList(line string) bool {
	_, _, _, ok := splitListLine(unsheet(line))
	return ok
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}

// addTyped adds a route that a person wrote, in any common syntax or as a URL.
func (f *file) addTyped(e entry) error {
	if err := f.checkMarks(e); err != nil {
		return err
	}
	if origin := originOf(e.path); origin != "" {
		e.path = e.path[len(origin):]
		f.notes.Change(noteHost, e.line, e.path) // the origin may hold a password
	} else if !strings.HasPrefix(e.path, "/") {
		f.notes.Add("paths that were given a leading slash", e.line, e.path)
	}
	return f.add(pattern.Mixed, e)
}

// originOf gives the scheme and the host that stand before a path, if any do.
func originOf(path string) string {
	if strings.HasPrefix(path, "/") {
		return ""
	}
	return cmp.Or(urlOrigin.FindString(path), strings.TrimSuffix(bareHost.FindString(path), "/"))
}

func looksLikePath(text string) bool {
	return strings.HasPrefix(text, "/") || urlOrigin.MatchString(text)
}
