package importer

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"routebench/internal/importer/accesslog"
	"routebench/internal/importer/source"
	"routebench/internal/route"
)

// TrafficFormats lists the names that Options.TrafficFormat takes.
func TrafficFormats() []string { return accesslog.Formats() }

// tally counts logged requests by route.
type tally struct {
	route.Traffic
	matcher           *logMatcher
	matched           int64
	succeeded, failed strays // the misses, by how they ended in the log
}

// weigh replaces the routes' traffic with that of the logs.
func (c *collector) weigh(routes *Routes) error {
	if routes.Traffic != nil {
		routes.Notes = append(routes.Notes, "the counts beside the routes are not used, since --traffic is given")
	}
	t := &tally{matcher: newLogMatcher(c.table, c.aliases)}
	t.Counts = make([]int64, len(c.table))
	for _, path := range c.options.Traffic {
		notes, err := t.readLog(path, c.options)
		if err != nil {
			return fmt.Errorf("%s: %w", source.Name(path), err)
		}
		routes.Notes = append(routes.Notes, notes...)
	}
	if t.matched == 0 {
		return t.noMatch(c)
	}
	routes.Traffic, routes.Unlisted = &t.Traffic, t.matcher.byAlias
	if routes.Unlisted > 0 {
		routes.Notes = append(routes.Notes, fmt.Sprintf("requests that the framework serves but does not list, counted for their routes: %d", routes.Unlisted))
	}
	if t.succeeded.total > 0 {
		routes.TerminalNotes = t.succeeded.report(c, t.matcher.listed)
	}
	return nil
}

func (t *tally) readLog(path string, options Options) ([]string, error) {
	raw, err := source.Open(path, options.Stdin)
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	var notes source.Notes
	matched, misses := t.matched, t.Misses
	fields, _ := accesslog.ParseFields(options.TrafficFields) // checked with the other options
	err = accesslog.Read(raw, accesslog.Options{Format: options.TrafficFormat, Fields: fields}, &notes, t.count)
	notes.Say("requests that match a route: %d; that match none, counted as misses: %d", t.matched-matched, t.Misses-misses)
	return notes.List(source.Name(path)), err
}

func (t *tally) count(request accesslog.Request) {
	if index := t.matcher.match(request); index != route.Miss {
		t.Counts[index]++
		t.matched++
		return
	}
	t.Misses++
	// A redirect is no success: routers give one for a stray slash.
	if request.Status/100 == 2 || request.Status == http.StatusNotModified {
		t.succeeded.add(request)
	} else {
		t.failed.add(request)
	}
}

func (t *tally) noMatch(c *collector) error {
	groups := slices.Concat(t.succeeded.ranked(), t.failed.ranked())
	remedy := "check that the log and the routes are of one service, and set --base-path if a proxy changes the paths"
	if base, ok := guessBase(groups, c.base, t.matcher.listed); ok {
		remedy = "try --base-path " + base
	}
	return fmt.Errorf("%s: no request matches a route: the log has %s, and the routes are like %s; %s",
		source.Name(strings.Join(c.options.Traffic, ", ")), groups[0].quote(), source.Quote(c.table[0].String()), remedy)
}
