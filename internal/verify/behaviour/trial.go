package behaviour

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"routebench/internal/printable"
	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/verify"
	"routebench/internal/verify/probe"
	"routebench/internal/wire"
)

const longestDetail = 400 // characters

// The outcomes of a trial.
const (
	served        = "yes"
	perMethod     = "per method"
	ownRule       = "own precedence"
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
	works bool               // as written or renamed
	seen  []wire.Observation // of the watched requests, if it works
}

func failure(outcome, detail string) finding {
	return finding{Answer: result.Answer{Outcome: outcome, Detail: printable.Shorten(printable.Line(detail), longestDetail), Failed: true}}
}

// candidate is one router that goes through trial after trial.
type candidate struct {
	prober  probe.Prober // supervised, so it outlives a crash
	hasHung bool
}

// try gives a table that fails as written a second chance, as verification does.
func (c *candidate) try(t trial) finding {
	if c.hasHung {
		return failure(notAsked, probe.ErrNotAsked.Error())
	}
	asWritten := c.attempt(t)
	if asWritten.works || c.hasHung {
		return asWritten
	}
	t.table = t.table.Renamed()
	renamed := c.attempt(t)
	if !renamed.works {
		return asWritten
	}
	renamed.Answer = failure(needsRenaming, asWritten.Detail).Answer
	return renamed
}

func (c *candidate) attempt(t trial) finding {
	found, err := c.run(t)
	c.hasHung = errors.Is(err, probe.ErrHung)
	switch {
	case c.hasHung:
		return failure(hung, err.Error())
	case errors.Is(err, probe.ErrNotAsked):
		return failure(notAsked, err.Error())
	case err != nil:
		return failure(crashed, err.Error())
	}
	return found
}

func (c *candidate) run(t trial) (finding, error) {
	loaded, err := c.prober.Load(t.table)
	switch {
	case err != nil:
		return finding{}, err
	case len(loaded.Inexpressible) > 0:
		first := slices.Min(slices.Collect(maps.Keys(loaded.Inexpressible)))
		return failure(noSyntax, loaded.Inexpressible[first]), nil
	case loaded.Refusal != "":
		return failure(refused, loaded.Refusal), nil
	}
	held := route.NewMatcher(t.table.Without(loaded.Dropped))
	for _, request := range t.required {
		if taker, diverted := verify.Diverted(held, request); diverted {
			return failure(noSyntax, fmt.Sprintf("it cannot check the constraint, so %s reaches the handler of %s", request, t.table[taker])), nil
		}
	}
	seen, err := c.prober.Send(slices.Concat(t.required, t.watched), wire.WorkRead)
	if err != nil {
		return finding{}, err
	}
	answer := result.Answer{Outcome: served}
	if len(loaded.ByEachMethod) > 0 {
		answer = result.Answer{Outcome: perMethod, Detail: "the route must be registered once for each method"}
	}
	var nameless []route.Request
	for i, request := range t.required {
		if seen[i].Nameless {
			nameless = append(nameless, request)
		}
		if verify.FollowsOwnRule(loaded.Precedence, t.table, request, seen[i]) {
			answer = result.Answer{Outcome: ownRule, Detail: fmt.Sprintf("%s got %s", request, verify.Describe(t.table, seen[i]))}
		} else if problem := verify.Judge(t.table, request, seen[i]); problem != nil {
			outcome := misrouted
			if problem.Kind == result.ProblemCrash {
				outcome = panicked
			}
			return failure(outcome, fmt.Sprintf("%s got %s", request, problem.Got)), nil
		}
	}
	if heads, requests := verify.HeadsAlone(t.table, nameless); len(requests) > 0 {
		if alone, err := c.run(trial{table: t.table.Pick(heads), required: requests}); !alone.works {
			return alone, err
		}
	}
	return finding{answer, true, seen[len(t.required):]}, nil
}
