package view

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"routebench/internal/result"
)

func rankingSummary(boards []*Board) Summary {
	summary := Summary{Headline: "No subject could be ranked"}
	main := mainBoard(boards)
	if main == nil {
		return summary
	}
	if summary.Case = main.Title; main.service {
		summary.Headline = "No build gave a valid figure"
	}
	// One that does not offer the scenario has not failed in it.
	summary.Unranked = unranked(main.Rows, func(row result.Row) bool { return isRanked(row) || row.Undeclared() && len(main.Ranked()) > 0 })
	if len(main.Ranked()) > 0 {
		summary.Headline, summary.Details, summary.Caveats = main.headline(), present(main.ceiling(), main.whyTied(), main.others(), firstPlaces(boards)), main.headlineCaveats()
	} else if !slices.ContainsFunc(main.Rows, func(row result.Row) bool { return !lacksOnlyRequests(row) }) && len(main.Rows) > 0 {
		summary.Headline, summary.Unranked, main.Unranked = shortRun(main.Rows), nil, nil
	} else if len(main.Rows) == 1 && summary.Unranked != nil {
		summary.Headline, summary.Tone = failedTest(main.Rows[0]), result.Regression
	}
	return summary
}

// lacksOnlyRequests reports whether a run at a fixed rate went well, and was too short for the percentile that ranks it.
func lacksOnlyRequests(row result.Row) bool {
	requests := loadOf(row).Requests
	return row.Rankable() && row.Params.Rate > 0 && len(row.Metrics) > 0 && requests.Right > 0 && requests.Right == requests.Sent+requests.Unsent && !row.Warned(result.RateMissed)
}

func shortRun(rows []result.Row) string {
	var sent int64
	var medians []string
	for _, row := range rows {
		sent += row.Load.Requests.Sent
		if median, has := row.Metrics[result.LatencyP50]; has {
			medians = append(medians, Millis(median.Value)+When(len(rows) > 1, " for "+row.ID))
		}
	}
	return "All " + Count(sent) + " requests succeeded" + When(medians != nil, ", with a median of "+Few(medians, 3))
}

// failedTest says what was seen of a lone subject that has no rank.
func failedTest(row result.Row) string {
	onset := slices.IndexFunc(row.Warnings, func(w result.Warning) bool { return w.Code == result.ErrorOnset })
	load := loadOf(row)
	switch {
	case onset >= 0:
		return row.ID + " failed under load: " + row.Warnings[onset].Symptom
	case row.Status == result.OK && load.Curve != nil && load.Held == nil:
		return "No rate was found that " + row.ID + " sustains with " + sloInWords(row.Params.SLO)
	case row.Metrics[result.LatencyP99].Over:
		return row.ID + " gave no correct response to " + Count(significant(100*cmp.Or(load.Measured, &load.Requests).ErrorShare(), 2)) + "% of its requests, so it has no finite p99"
	case isOwnRow(row) && row.Status != result.OK:
		return row.ID + " " + whatWentWrong(row)
	}
	return "The test of " + row.ID + " gave no valid figure"
}

func sloInWords(slo string) string {
	percentile, limit, _ := strings.Cut(slo, "=")
	return percentile + " under " + spaced(limit)
}

// Ranked leaves out the entries without a rank, whose figures would flatter them.
func (b *Board) Ranked() []Entry {
	return where(b.Entries, func(e Entry) bool { return e.Rank != 0 && e.Lead.Text != "" })
}

// leaders are those that rank first. In a result of the first release the best figure may lack that rank.
func (b *Board) leaders() []Entry {
	ranked := b.Ranked()
	if after := slices.IndexFunc(ranked, func(e Entry) bool { return !e.Leads }); after >= 0 {
		return ranked[:max(after, 1)]
	}
	return ranked
}

func (b *Board) figure(e Entry) string {
	if b.Lead.Key == result.SustainedRate {
		return When(e.Lead.AtLeast, "at least ") + When(!e.Lead.AtLeast, "about ") + roughly(e.Lead.Value)
	}
	return When(e.Lead.AtLeast, "at least ") + b.Lead.Format(e.Lead.Value)
}

// roughly keeps three digits.
func roughly(value float64) string { return Count(significant(value, 3)) }

func (b *Board) headline() string {
	leaders, alone := b.leaders(), len(b.Ranked()) == 1
	who, figure := Few(idsOf(leaders), 3), b.figure(leaders[0])
	// choose picks the words for a lone subject, a winner or a tie.
	choose := func(lone, winner, tie string) string {
		if alone {
			return who + " " + lone
		} else if len(leaders) == 1 {
			return who + " " + winner
		}
		return who + " " + tie
	}
	if last := leaders[len(leaders)-1]; len(leaders) > 1 && b.figure(last) != figure {
		low, high := b.Lead.Format(min(leaders[0].Lead.Value, last.Lead.Value)), b.Lead.Format(max(leaders[0].Lead.Value, last.Lead.Value))
		figure = low + " to " + high
		if slices.ContainsFunc(leaders, func(e Entry) bool { return e.Lead.AtLeast }) {
			figure = "at least " + low // nothing bounds the range from above
		}
	}
	at := When(!strings.HasPrefix(figure, "at least"), "at ")
	if !leaders[0].Leads {
		return who + " has the best figure, " + b.Lead.Amount(leaders[0].Lead.Value)
	}
	switch b.Lead.Key {
	case result.SustainedRate:
		rates := leaders[0].Metrics[result.SustainedRate]
		for _, tied := range leaders[1:] {
			rate := tied.Metrics[result.SustainedRate]
			rates.Low, rates.High, rates.Samples = min(rates.Low, rate.Low), max(rates.High, rate.High), slices.Concat(rates.Samples, rate.Samples)
		}
		return choose("sustains ", "sustains the most: ", "are tied, and sustain ") + figure + " req/s" + rangeOf(rates, " (", ")") + " with " + sloInWords(b.Params.SLO)
	case result.RequestsPerSecond:
		return choose("answers ", "is fastest, "+at, "are tied for fastest, "+at) + figure + " requests a second"
	case result.ServerCPUAtCommonRate:
		return choose("uses ", "uses the least CPU time, ", "are tied for the least CPU time, ") + figure + " for each request, at " + Count(loadOf(leaders[0].Row).CommonRate) + " requests a second"
	case result.NsPerRequest:
		return choose("takes ", "is fastest, at ", "are tied for fastest, at ") + figure + strings.TrimPrefix(b.Lead.Title, "time")
	}
	return choose("answers 99% of requests within ", "has the lowest p99 latency, ", "are tied for the lowest p99 latency, ") + figure +
		When(b.Params.Rate > 0, ", at "+offeredRate(b.Params)+" requests a second")
}

// rangeOf gives an interval between two marks, if the figure has one.
func rangeOf(figure result.Metric, before, after string) string {
	if figure.Low == figure.High {
		return ""
	} else if figure.High > 100*figure.Value || math.IsInf(figure.High, 0) {
		found := append(figure.Values(), figure.Value)
		return before + "the searches disagree widely, from " + roughly(slices.Min(found)) + " to " + roughly(slices.Max(found)) + after
	}
	return before + roughly(figure.Low) + " to " + roughly(figure.High) + after
}

// spaced parts a duration's number from its unit.
func spaced(duration string) string {
	at := strings.LastIndexAny(duration, "0123456789") + 1
	return strings.TrimSpace(duration[:at] + " " + duration[at:])
}

// ceiling says when the best figure is set by the handler's wait, and not by the server.
func (b *Board) ceiling() string {
	const nearIdeal = 0.95
	return When(b.Lead.Key == result.RequestsPerSecond && b.Ranked()[0].Metrics[result.ShareOfIdeal].Value >= nearIdeal,
		"No server could do much better, since each connection waits for its answer.")
}

// whyTied is silent where a figure is a lower bound, since that ties at any gap.
func (b *Board) whyTied() string {
	leaders := b.leaders()
	return When(len(leaders) > 1 && !slices.ContainsFunc(leaders, func(e Entry) bool { return e.Lead.AtLeast }),
		"They are tied because no gap between them is both over "+Count(100*result.TieMargin)+"% and larger than the noise.")
}

func (b *Board) others() string {
	ranked := b.Ranked()
	rest := ranked[len(b.leaders()):]
	if len(rest) == 0 {
		return ""
	}
	unit := When(result.HigherIsBetter(b.Lead.Key), " req/s")
	last := rest[len(rest)-1]
	return fmt.Sprintf("Next is %s, with %s%s.", rest[0].ID, b.figure(rest[0]), unit) +
		When(len(rest) > 1, fmt.Sprintf(" Last of the %d is %s, with %s%s.", len(ranked), last.ID, b.figure(last), unit))
}

// headlineCaveats are what a reader must know before trusting the headline.
func (b *Board) headlineCaveats() []string {
	best := b.Ranked()[0]
	missedLower := func(p result.RatePoint) bool { return !p.Held && p.Offered <= best.Lead.Value }
	contradicted := b.Lead.Key == result.SustainedRate && slices.ContainsFunc(loadOf(best.Row).Curve, missedLower)
	onsets := where(best.Warnings, func(w result.Warning) bool { return w.Code == result.ErrorOnset })
	return present(
		When(best.Lead.AtLeast, "The "+b.limiter()+" was at its limit, so the server may be able to do more. Its CPU time per request is the better guide."),
		When(contradicted, "This rate was not confirmed: the same search also missed the limit at a lower one."),
		When(Errors(best.Row) != "", "Not every request to "+best.ID+" succeeded: "+Errors(best.Row)+"."),
		strings.Join(mapped(onsets, func(w result.Warning) string { return capitalised(w.Symptom) }), " "),
		When(best.Warned(result.RateMissed), best.ID+" did not keep up with the rate, so this is not its latency at that rate."))
}

// firstPlaceCounts counts the cases in which each subject ranks first among several.
func firstPlaceCounts(boards []*Board) (counts map[string]int, contests int) {
	counts = map[string]int{}
	contested := where(boards, func(b *Board) bool { return len(b.Ranked()) > 1 })
	for _, board := range contested {
		for _, leader := range where(board.Ranked(), func(e Entry) bool { return e.Leads }) {
			counts[leader.ID]++
		}
	}
	return counts, len(contested)
}

func firstPlaces(boards []*Board) string {
	counts, contests := firstPlaceCounts(boards)
	if contests < 3 || len(counts) == 0 {
		return ""
	}
	ids := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, id := range ids {
		ids[i] = fmt.Sprintf("%s%s in %d", id, When(i == 0, " is first or tied for first"), counts[id])
	}
	return fmt.Sprintf("Over all %d cases, %s.", contests, List(ids[:min(len(ids), 4)]))
}
