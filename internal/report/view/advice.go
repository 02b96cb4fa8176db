package view

import (
	"fmt"
	"slices"
	"strings"

	"routebench/internal/result"
)

// Verdict puts a document's advice into plain sentences.
func Verdict(doc *result.Document) []string {
	if doc.Advice == nil {
		return tableVerdict(doc.Table)
	}
	return slices.Concat(tableVerdict(doc.Table), whoServes(doc.Advice), whoCannot(doc.Advice.Shortfalls),
		whoIsFastest(doc, doc.Advice.Speed), whatEachNeeds(doc.Advice.Sizings))
}

func whoServes(advice *result.Advice) (sentences []string) {
	routes := fmt.Sprintf("all %d routes", advice.Routes)
	switch advice.Routes {
	case 1:
		routes = "the route"
	case 2:
		routes = "both routes"
	}
	routesAtFault := slices.ContainsFunc(advice.Shortfalls, func(s result.Shortfall) bool { return s.Kind == result.ShortfallRoutes })
	if len(advice.AsWritten)+len(advice.Adapted)+len(advice.Renamed) == 0 && routesAtFault {
		sentences = append(sentences, "None of these routers serves "+routes+". Try others with -s, or change the routes at fault; report.html lists them.")
	}
	if len(advice.AsWritten) > 0 {
		sentences = append(sentences, withVerb(advice.AsWritten, "serves", "serve")+" "+routes+" as written.")
	}
	if len(advice.Adapted) > 0 {
		sentences = append(sentences, withVerb(advice.Adapted, "serves", "serve")+" "+routes+" of the table.")
	}
	if len(advice.Renamed) > 0 {
		sentences = append(sentences, withVerb(advice.Renamed, "serves", "serve")+" "+routes+" once the parameters are renamed, which changes no URL.")
	}
	if len(advice.Unchecked) > 0 {
		sentences = append(sentences, withVerb(advice.Unchecked, "leaves", "leave")+" constraints unchecked, so those checks must move into your handlers.")
	}
	if len(advice.PerMethod) > 0 {
		sentences = append(sentences, withVerb(advice.PerMethod, "needs", "need")+" a route for any method registered once for each method.")
	}
	if len(advice.Overruling) > 0 {
		sentences = append(sentences, withVerb(advice.Overruling, "gives", "give")+" some paths that fit two routes to the other route, or an error; see the warning precedence-differs.")
	}
	if len(advice.Serialized) > 0 {
		sentences = append(sentences, withVerb(advice.Serialized, "makes", "make")+" simultaneous requests wait for each other, so one slow handler would stall the rest.")
	}
	if len(advice.Caching) > 0 {
		sentences = append(sentences, withVerb(advice.Caching, "remembers", "remember")+" the timed URLs, which flatters the figures, so there is no rank where that shows.")
	}
	return sentences
}

func withVerb(names []string, singular, plural string) string {
	if len(names) == 1 {
		return names[0] + " " + singular
	}
	return List(names) + " " + plural
}

// whoCannot gives one sentence to all routers that fall short in the same way.
func whoCannot(shortfalls []result.Shortfall) (sentences []string) {
	var remarks []Remark
	var onTraffic []string
	renamed := map[string][]string{}
	for _, s := range shortfalls {
		if s.Kind == result.ShortfallTraffic {
			onTraffic = append(onTraffic, fmt.Sprintf("%s fails on your traffic (%s).", s.ID, s.Reason))
			continue
		}
		text := shortfall(s)
		remarks = merge(remarks, Remark{Text: text}, s.ID)
		if s.Faults != nil && s.Faults.Renamed {
			renamed[text] = append(renamed[text], s.ID)
		}
	}
	for _, remark := range remarks {
		ids := renamed[remark.Text]
		sentences = append(sentences, List(remark.IDs)+" "+remark.Text+"."+
			When(ids != nil, " "+withVerb(ids, "also needs", "also need")+" the parameters renamed."))
	}
	return append(sentences, onTraffic...)
}

func shortfall(s result.Shortfall) string {
	reason := strings.TrimSuffix(s.Reason, ".")
	switch s.Kind {
	case result.ShortfallRoutes:
		return routesAtFault(s.Faults)
	case result.ShortfallNoTable:
		return "cannot be given your routes, for lack of a router that takes a table"
	case result.ShortfallUntried:
		return "could not be tried: " + reason
	}
	return "cannot be relied on: " + reason
}

func routesAtFault(f *result.RouteFaults) string {
	count := When(f.Least < f.Most, fmt.Sprintf("from %d to ", f.Least)) + fmt.Sprint(f.Most)
	text := "cannot serve " + When(f.Most > 1, count+" routes, such as ") + f.Example + When(f.Beside != "", " beside "+f.Beside) +
		" (" + f.Cause + When(f.OtherCauses > 0, fmt.Sprintf("; %d of them for another reason", f.OtherCauses)) + ")"
	some := When(f.Misrouted < f.Most, fmt.Sprintf("%d of them ", f.Misrouted))
	return text + When(f.Misrouted > 0, ", and would answer "+some+"wrongly with no error at start-up")
}
