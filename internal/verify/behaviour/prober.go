package behaviour

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"routebench/internal/build"
	"routebench/internal/printable"
	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/session"
	"routebench/internal/verify"
	"routebench/internal/worker"
)

const longestDetail = 400 // characters

// The outcomes of a trial.
const (
	served        = "yes"
	needsRenaming = "needs renaming"
	noSyntax      = "no syntax"
	refused       = "refused"
	misrouted     = "wrong"
	panicked      = "panics"
	crashed       = "crashes"
	hung          = "hangs"
	notAsked      = "not asked"
)

// trial is a table, requests that must go right on it, and requests that are
// then only watched.
type trial struct {
	table             route.Table
	required, watched []route.Request
}

// finding is how one router fared in a trial.
type finding struct {
	result.Answer
	works bool                 // as written or renamed
	seen  []worker.Observation // of the watched requests, if it works
}

func failure(outcome, detail string) finding {
	return finding{Answer: result.Answer{Outcome: outcome, Detail: printable.Shorten(printable.Line(detail), longestDetail), Failed: true}}
}

// patienceFor is a variable so that a test need not wait out a hang.
var patienceFor = session.PatienceFor

// prober keeps one router's process, and starts another if a trial ends it.
type prober struct {
	built   *build.Built
	session *session.Session
	hasHung bool
}

func (p *prober) close() {
	if p.session != nil {
		p.session.Close()
		p.session = nil
	}
}

// try gives a table that fails as written a second chance, as verification does.
func (p *prober) try(ctx context.Context, t trial) finding {
	if p.hasHung {
		return failure(notAsked, "it hung on an earlier probe")
	}
	asWritten := p.attempt(ctx, t)
	if asWritten.works || p.hasHung {
		return asWritten
	}
	t.table = t.table.Renamed()
	renamed := p.attempt(ctx, t)
	if !renamed.works {
		return asWritten
	}
	renamed.Answer = failure(needsRenaming, asWritten.Detail).Answer
	return renamed
}

func (p *prober) attempt(ctx context.Context, t trial) finding {
	found, err := p.talk(ctx, t)
	if err == nil {
		return found
	}
	p.close()
	if p.hasHung = errors.Is(err, session.ErrHung); p.hasHung {
		return failure(hung, err.Error())
	}
	return failure(crashed, err.Error())
}

func (p *prober) talk(ctx context.Context, t trial) (_ finding, err error) {
	if p.session == nil {
		if p.session, err = session.Start(ctx, p.built, 1, nil); err != nil {
			return finding{}, err
		}
	}
	patience := patienceFor(len(t.table))
	reply, err := p.session.Ask(worker.Order{Load: &worker.Load{Routes: t.table.Lines()}}, patience)
	switch {
	case err != nil:
		return finding{}, err
	case len(reply.Inexpressible) > 0:
		first := slices.Min(slices.Collect(maps.Keys(reply.Inexpressible)))
		return failure(noSyntax, reply.Inexpressible[first]), nil
	case reply.Refusal != "":
		// ServeMux names the adapter's file, and with it the user's cache folder.
		return failure(refused, strings.ReplaceAll(reply.Refusal, filepath.ToSlash(p.built.Dir)+"/", "")), nil
	}
	reply, err = p.session.Ask(worker.Order{Send: &worker.Send{Requests: slices.Concat(t.required, t.watched)}}, patience)
	if err != nil {
		return finding{}, err
	}
	for i, request := range t.required {
		if problem := verify.Judge(t.table, request, reply.Observations[i]); problem != nil {
			outcome := misrouted
			if problem.Kind == result.ProblemCrash {
				outcome = panicked
			}
			return failure(outcome, fmt.Sprintf("%s got %s", request, problem.Got)), nil
		}
	}
	return finding{result.Answer{Outcome: served}, true, reply.Observations[len(t.required):]}, nil
}
