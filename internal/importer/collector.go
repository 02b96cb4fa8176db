package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"routebench/internal/importer/pattern"
	"routebench/internal/importer/source"
	"routebench/internal/route"
)

// MaxRoutes is the limit on the routes of all files together, before merging.
const MaxRoutes = 200_000

const noteHost = "host names dropped from paths"

// entry is a route as a file has it.
type entry struct {
	line    int
	methods []string // none means GET
	base    string
	path    string
	count   string // of requests; may be empty
}

// collector merges the routes of all files.
type collector struct {
	options   Options
	table     route.Table
	positions map[string]int // in table, by shape
	traffic   route.Traffic
	read      int    // routes, before merging
	base      string // of the first route
	notes     []string

	countsPicked bool // some file has the column that the options name
}

// file is one file being read.
type file struct {
	all       *collector
	path      string
	text      string
	format    format
	notes     source.Notes
	counted   bool  // some route has a count
	uncounted []int // the lines of those that have none
}

func (c *collector) readFile(path string) error {
	raw, err := source.Open(path, c.options.Stdin)
	if err != nil {
		return err
	}
	defer raw.Close()
	f := &file{all: c, path: path}
	if f.text, err = source.ReadText(raw, &f.notes); err != nil {
		return err
	}
	before := c.read
	if err := f.read(); err != nil {
		return err
	}
	if c.read == before && !f.format.mayBeEmpty {
		return f.noRoutes(source.Name(path))
	}
	f.noteCounts()
	c.notes = append(c.notes, f.notes.List(source.Name(path))...)
	return nil
}

func (c *collector) finish() (*Routes, error) {
	if len(c.table) == 0 {
		return nil, errors.New("no route was found; " + strings.Join(c.notes[:min(len(c.notes), 3)], "; "))
	}
	routes := &Routes{Table: c.table, Notes: c.notes}
	if slices.Max(c.traffic.Counts) > 0 {
		routes.Traffic = &c.traffic
	} else if c.traffic.Misses > 0 {
		routes.Notes = append(routes.Notes, "no route has a request, so the count of misses is not used")
	}
	if len(c.options.Traffic) > 0 {
		return routes, c.weigh(routes)
	}
	return routes, nil
}

// add puts an entry into the table. One that makes no route is an error in a
// file that people write, and is skipped with a note in one that a tool wrote.
func (f *file) add(syntax pattern.Syntax, e entry) error {
	if base := f.all.options.BasePath; base != "" {
		e.base = strings.TrimSuffix("/"+strings.Trim(base, "/"), "/")
	}
	routes, err := f.translate(syntax, e)
	switch {
	case err == nil:
	case f.format.handWritten || len(e.path) > pattern.MaxLength || errors.Is(err, pattern.ErrTooManyVariants):
		return fmt.Errorf("line %d: %s: %w; mend or remove the line", e.line, source.Quote(e.path), err)
	default:
		// Unwrapped, the cause no longer names the segment, so that like cases share a note.
		f.notes.Add(fmt.Sprintf("routes skipped (%v)", cmp.Or(errors.Unwrap(err), err)), e.line, e.path)
	}
	if f.all.read == 0 {
		f.all.base = e.base
	}
	if f.all.read += len(routes); f.all.read > MaxRoutes {
		return fmt.Errorf("line %d: there are more routes than the limit of %d; pick a part of the API", e.line, MaxRoutes)
	}
	count, err := f.countOf(e)
	if err != nil {
		return err
	}
	if len(routes) > 1 && count > 0 {
		f.notes.Add("counts that several routes share, given to the first", e.line, "")
	}
	for _, r := range routes {
		f.merge(r, e.line, count)
		count = 0
	}
	return nil
}

func (f *file) translate(syntax pattern.Syntax, e entry) ([]route.Route, error) {
	note := func(what string) { f.notes.Add(what, e.line, e.path) }
	rooted := e.path
	if !strings.HasPrefix(strings.TrimLeft(rooted, "("), "/") { // Rails can start with (/:locale)
		rooted = "/" + rooted
	}
	paths, err := syntax.Translate(e.base+rooted, note)
	if err != nil {
		return nil, err
	}
	methods, err := f.methods(e)
	if err != nil {
		return nil, err
	}
	var routes []route.Route
	for _, method := range methods {
		for _, path := range paths {
			r, err := route.Parse(method, path)
			if err != nil {
				return nil, err
			}
			routes = append(routes, r)
		}
	}
	return routes, nil
}

func (f *file) merge(r route.Route, line int, count int64) {
	all, shape := f.all, r.Shape()
	position, known := all.positions[shape]
	switch {
	case !known:
		position = len(all.table)
		all.positions[shape] = position
		all.table, all.traffic.Counts = append(all.table, r), append(all.traffic.Counts, 0)
	case slices.Equal(r.Params(), all.table[position].Params()):
		f.notes.Add("repeated routes, merged", line, r.String())
	default:
		f.notes.Add("routes that differ only in parameter names, merged", line, r.String())
	}
	all.traffic.Counts[position] += count
}
