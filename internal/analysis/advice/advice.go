// Package advice turns the result for a user's own routes into a few plain
// sentences: who serves the API, who is fastest, and whether that matters.
package advice

import (
	"fmt"
	"slices"

	"routebench/internal/report/view"
	"routebench/internal/result"
	"routebench/internal/workload"
)

// DefaultRate is the load, in requests a second, that differences are sized at.
const DefaultRate = 10_000

// Write returns the sentences, or none if the document is not about a user's routes.
func Write(document *result.Document, requestsPerSecond float64) []string {
	groups := map[string]result.Group{}
	for _, group := range document.Groups() {
		groups[group.Name] = group
	}
	all, found := groups[workload.UserAll]
	if !found {
		return nil
	}
	traffic, common := groups[workload.UserTraffic], groups[workload.UserCommon]
	sentences := slices.Concat(whoServes(all), whoCannot(all.Rows), whoFailsOnTraffic(all, traffic))
	ranking, place := all, "on your routes"
	switch {
	case len(ranked(traffic)) > 0:
		ranking, place = traffic, "on your traffic"
	case len(ranked(all)) == 0 && common.Routes == 1:
		ranking, place = common, "on the one route that all serve"
	case len(ranked(all)) == 0:
		ranking, place = common, fmt.Sprintf("on the %d routes that all serve", common.Routes)
	}
	// Another router may be faster on the common routes, as the reader has just seen.
	qualified := ranking.Name != workload.UserCommon && len(ranked(common)) > len(ranked(ranking))
	return append(sentences, whoIsFastest(document, ranked(ranking), place, qualified, requestsPerSecond)...)
}

func ranked(group result.Group) []result.Row {
	return where(group.Rows, func(row result.Row) bool { return row.Rank > 0 })
}

func where(rows []result.Row, keep func(result.Row) bool) []result.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row result.Row) bool { return !keep(row) })
}

func whoServes(all result.Group) []string {
	serving := where(all.Rows, func(row result.Row) bool { return row.Status == result.OK })
	renamed := where(serving, func(row result.Row) bool { return row.Warned(result.RenamedParams) })
	asWritten := where(serving, func(row result.Row) bool { return !row.Warned(result.RenamedParams) })
	routes := fmt.Sprintf("all %d routes", all.Routes)
	switch all.Routes {
	case 1:
		routes = "the route"
	case 2:
		routes = "both routes"
	}
	var sentences []string
	if len(serving) == 0 && slices.ContainsFunc(all.Rows, faultsRoutes) {
		sentences = append(sentences, "None of these routers serves "+routes+". Try others with -s, or change the routes at fault; report.html lists them.")
	}
	if len(asWritten) > 0 {
		sentences = append(sentences, fmt.Sprintf("%s %s as written.", subjectOf(asWritten, "serves", "serve"), routes))
	}
	if len(renamed) > 0 {
		sentences = append(sentences, fmt.Sprintf("%s %s once the parameters are renamed, which changes no URL.", subjectOf(renamed, "serves", "serve"), routes))
	}
	if serialized := where(serving, func(row result.Row) bool { return !row.Rankable() }); len(serialized) > 0 {
		sentences = append(sentences, subjectOf(serialized, "makes", "make")+" simultaneous requests wait for each other, so one slow handler would stall the rest.")
	}
	return sentences
}

func subjectOf(rows []result.Row, singular, plural string) string {
	if len(rows) == 1 {
		return names(rows) + " " + singular
	}
	return names(rows) + " " + plural
}

func names(rows []result.Row) string {
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	return view.List(ids)
}
