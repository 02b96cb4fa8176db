package view

import (
	"slices"
	"strconv"
	"strings"

	"routebench/internal/analysis/require"
	"routebench/internal/result"
)

const cutShort = "until the run was cut short, "

// withLimits leads with the limits, unless a gate has worse news.
func (s Summary) withLimits(doc *result.Document) Summary {
	limits := map[result.Standing]Callout{
		result.Met:     {Outcome: result.Pass, Title: "All limits are met"},
		result.Broken:  {Outcome: result.Regression, Title: "A limit is broken"},
		result.Unknown: {Outcome: result.Inconclusive, Title: "A limit could not be checked"},
	}[require.Conclude(doc)]
	if limits.Title == "" {
		return s
	}
	limits.Lines = limitLines(doc)
	sentences := mapped(limits.Lines, func(line string) string { return line + "." })
	severity := []result.Outcome{"", result.Pass, result.Inconclusive, result.Unmeasured, result.Regression}
	switch worse := slices.Index(severity, limits.Outcome) - slices.Index(severity, s.Tone); {
	case worse > 0:
		s.Details = slices.Concat(sentences, []string{s.Headline + "."}, s.Details)
		s.Headline, s.Tone = limits.Title, limits.Outcome
	case worse < 0 && limits.Outcome == result.Pass: // under a title of its own, it would read as the outcome
		sentences[0] = "No limit is broken, which does not change that outcome. " + sentences[0]
		s.Details = append(s.Details, sentences...)
	default:
		s.Callouts = append(s.Callouts, limits)
	}
	return s
}

// limitLines has a line for each row, and for each of its requests that has limits of its own. The worst come first.
func limitLines(doc *result.Document) []string {
	type line struct {
		text  string
		worst Outcome
	}
	var lines []line
	for _, row := range doc.Results {
		for i, limits := range groupBy(row.Required, func(r result.Requirement) string { return r.Request }) {
			parts := mapped(limits, func(r result.Requirement) string { return requirementInWords(r, row) })
			request := When(row.Status != result.OK && i == 0, noFigureCounts(row)+"; ") + When(limits[0].Request != "", "in "+strconv.Quote(limits[0].Request)+", ")
			who := strings.TrimSpace(When(!testsLoneService(doc), row.ID) + inCases(doc, caseOf(doc, row)))
			text := When(who != "", who+": ") + When(doc.Partial, cutShort) + request + strings.Join(parts, "; ")
			if testsLoneService(doc) && !strings.HasPrefix(text, limits[0].Limit) { // it starts with a word of ours
				text = strings.TrimSuffix(capitalised(text), ".")
			}
			lines = append(lines, line{
				text,
				slices.MinFunc(mapped(limits, func(r result.Requirement) Outcome { return outcomeOfLimit(r, row) }), WorstFirst),
			})
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return WorstFirst(a.worst, b.worst) })
	return mapped(lines, func(l line) string { return l.text })
}

func noFigureCounts(row result.Row) string {
	return "it " + whatWentWrong(row) + ", so none of its figures counts"
}

func requirementInWords(r result.Requirement, row result.Row) string {
	if row.Status != result.OK && r.Standing != result.Broken {
		return r.Limit + " is not met"
	} else if _, streams := row.Metrics[result.EventsPerSecond]; r.Value == nil && !streams && row.Metrics != nil && strings.Contains(r.Figure, "event") {
		return r.Limit + " is unknown, since no response was a stream of text/event-stream or NDJSON"
	} else if r.Value == nil {
		return r.Limit + " is unknown, since there were too few requests"
	}
	figure := over(r.Over) + Millis(*r.Value)
	switch r.Figure {
	case require.Errors:
		figure = Count(100**r.Value) + "%"
	case require.Rate:
		figure = Number(*r.Value) + " req/s"
	}
	switch {
	case r.Over && r.Standing == result.Broken:
		return r.Limit + " is broken, since " + r.Figure + " " + amongFailures
	case r.Standing != result.Unknown:
	case row.AtLeast() || row.Warned(result.GeneratorBound):
		return r.Limit + " is unknown, since the generator was at its limit; the figure was " + figure
	default:
		return r.Limit + " is unknown: the figure was " + figure + ", but too few requests show that; raise -d or --rate"
	}
	return r.Limit + " is " + string(r.Standing) + ", at " + figure
}
