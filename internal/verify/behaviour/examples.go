package behaviour

import (
	"fmt"
	"net/http"
	"strings"

	"routebench/internal/printable"
	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/verify"
	"routebench/internal/wire"
)

// maxExamples bounds the routes that one convention is tried on, since the
// slowest routers take milliseconds a request on a large table.
const maxExamples = 24

// example is a good request, and what a convention made of it.
type example struct {
	good, changed route.Request
}

// examples spreads over the routes that the convention applies to. It skips a
// request that rightly belongs to another route, of the table or of the whole.
func (c convention) examples(table, whole route.Table) []example {
	reference, matcher := route.NewGenerator(table, 1), route.NewMatcher(whole)
	var all []example
	for index, r := range table {
		good := reference.Request(r.Example())
		d := draft{r, good.Method, strings.Split(good.Target[1:], "/")}
		// Over TCP an answer to HEAD cannot show what the handler was given.
		if good.Route != index || good.Method == http.MethodHead && len(good.Values) > 0 || !c.change(&d) {
			continue
		}
		changed := route.Request{Method: d.method, Target: "/" + strings.Join(d.segments, "/")}
		owner, _ := matcher.Match(changed.Method, changed.Path(), nil)
		if changed.String() != good.String() && (owner == route.Miss || whole[owner].Shape() == r.Shape()) {
			all = append(all, example{good, changed})
		}
	}
	spread := make([]example, min(len(all), maxExamples))
	for i := range spread {
		spread[i] = all[i*len(all)/len(spread)]
	}
	return spread
}

// conventionQuestion tries conventions on a table, which is a part of whole.
// Each that applies gives one probe, with the example on which the most
// subjects differ from the first.
func conventionQuestion(table, whole route.Table, asked []convention) question {
	q := question{trial: trial{table: table}}
	examples := make([][]example, len(asked))
	for i, c := range asked {
		examples[i] = c.examples(table, whole)
		for _, e := range examples[i] {
			q.required, q.watched = append(q.required, e.good), append(q.watched, e.changed)
		}
	}
	q.probes = func(findings []finding) (probes []result.Probe) {
		at := 0
		for i, c := range asked {
			var best result.Probe
			for _, e := range examples[i] {
				probe := e.probe(table, findings, at)
				if best.Answers == nil || differing(probe) > differing(best) {
					best = probe
				}
				at++
			}
			if best.Answers != nil {
				best.Name = c.name
				probes = append(probes, best)
			}
		}
		return probes
	}
	return q
}

// probe reads the answers to the watched request at the given place.
func (e example) probe(table route.Table, findings []finding, at int) result.Probe {
	probe := result.Probe{
		Group: result.GroupConvention, Routes: []string{table[e.good.Route].String()}, Request: e.changed.String(),
	}
	for _, found := range findings {
		answer := result.Answer{ID: found.ID, Outcome: found.Outcome, Detail: found.Detail}
		if found.works {
			seen := found.seen[at]
			answer.Outcome, answer.Detail = e.outcome(seen), detail(table, seen)
		}
		probe.Answers = append(probe.Answers, answer)
	}
	return probe
}

// outcome says in a word or two what a client or a handler would notice.
func (e example) outcome(seen wire.Observation) string {
	switch {
	case seen.Panic != "":
		return panicked
	case seen.Nameless:
		return "served"
	case seen.Handlers == 0 && seen.Location != "":
		return fmt.Sprint(seen.Status, " redirect")
	case seen.Handlers == 0 && seen.Allow != "":
		return fmt.Sprint(seen.Status, " + Allow")
	case seen.Handlers == 0:
		return fmt.Sprint(seen.Status)
	case seen.Route != e.good.Route || len(seen.Values) != len(e.good.Values):
		return "other route"
	}
	for i, value := range seen.Values {
		if value != e.good.Values[i] {
			return fmt.Sprintf("%q", value)
		}
	}
	return "served"
}

// detail gives what the outcome leaves out.
func detail(table route.Table, seen wire.Observation) string {
	var parts []string
	if seen.Panic != "" || seen.Handlers > 0 {
		parts = append(parts, verify.Describe(table, seen))
	} else if seen.Location != "" {
		parts = append(parts, "to "+seen.Location)
	}
	if seen.Allow != "" {
		parts = append(parts, "Allow: "+seen.Allow)
	}
	return printable.Shorten(printable.Line(strings.Join(parts, ", ")), longestDetail)
}

// differing counts the answers that are not the first subject's.
func differing(probe result.Probe) (count int) {
	for _, answer := range probe.Answers {
		if answer.Outcome != probe.Answers[0].Outcome {
			count++
		}
	}
	return count
}
