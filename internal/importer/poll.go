package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"routebench/internal/importer/accesslog"
)

const (
	sampledLines = 10_000
	enoughRoutes = 200 // to be sure of the format
	// A guessed list may have this many more other lines than routes; fewer if those could be links or prose.
	toleratedLines = 20
	titleLines     = 4
)

// poll counts what the first lines of a file look like.
type poll struct {
	votes        map[string]int // by format
	seen, routes int
	logged       int // lines of an access log
	withMethod   int // lines of a list that name one
	barePaths    int // those that have neither a method nor a host
}

func takePoll(text string) poll {
	p, all := poll{votes: map[string]int{}}, formats()
	for _, line := range lines(text) {
		// Prose and logs may fit as columns, so those do not end the poll.
		if p.seen == sampledLines || p.listed() == enoughRoutes {
			break
		}
		if isComment(line) || len(line) <= MaxLine && ruleLine.MatchString(line) {
			continue
		}
		if p.seen++; len(line) > MaxLine {
			continue
		}
		found := slices.IndexFunc(all, func(f format) bool { return f.fits != nil && f.fits(line) })
		if (found < 0 || all[found].name == "columns") && accesslog.HoldsRequest(line) {
			p.logged++
		} else if found >= 0 {
			p.votes[all[found].name]++
			p.routes++
			if all[found].name == "list" && !looksLikePath(strings.TrimLeft(line, `-"' `)) {
				p.withMethod++
			} else if all[found].name == "list" && !strings.Contains(line, "://") {
				p.barePaths++
			}
		}
	}
	return p
}

func (p poll) listed() int { return p.routes - p.votes["columns"] }

// winner prefers the earlier of two formats with the same votes. Columns are the
// last resort: they win only over a list, or over a format that few lines fit.
func (p poll) winner() format {
	best := formatNamed("list")
	for _, f := range slices.Backward(formats()) {
		if f.name != "columns" && p.votes[f.name] > 0 && p.votes[f.name] >= p.votes[best.name] {
			best = f
		}
	}
	isLoose := best.name == "list" || best.name == "flask" || best.name == "laravel"
	if isLoose && p.votes["columns"] > p.votes[best.name] {
		return formatNamed("columns")
	}
	return best
}

// checkUnderstood refuses a file of which most lines are no routes, unless they
// may be a title or a program's other output.
func (p poll) checkUnderstood(name, text string) error {
	others, tolerated := p.seen-p.routes, toleratedLines
	if others <= p.routes {
		return nil
	}
	likely := likelyFormat(text)
	switch {
	case p.withMethod == 0 && likely != "":
		tolerated = 0
	case p.withMethod+p.barePaths == 0:
		tolerated = titleLines
	}
	if others <= p.routes+tolerated {
		return nil
	}
	return fmt.Errorf("only %d of %d lines look like routes (--routes-format %s reads those); %s", p.routes, p.seen, name, cmp.Or(likely, "the format is not recognised"))
}
