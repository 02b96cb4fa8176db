package view

import (
	"fmt"
	"slices"
	"strconv"

	"routebench/internal/result"
	"routebench/internal/workload"
)

func whoIsFastest(doc *result.Document, speed *result.Speed) []string {
	if speed == nil {
		return nil
	}
	best := speed.Costs[0]
	atRate := "At " + Count(speed.Rate) + " requests a second"
	if len(speed.Costs) == 1 {
		alone := fmt.Sprintf("%s takes %s a request %s. %s that is %s.", best.ID, Nanos(best.NsPerRequest), onRoutes(speed.Case, speed.Routes), atRate, cores(best.Cores))
		return append([]string{alone}, requestTypes(doc, speed.Costs)...)
	}
	leaders := idsWhere(speed.Costs, func(c result.Cost) bool { return c.Rank == best.Rank })
	low, high := Nanos(best.NsPerRequest), Nanos(speed.Costs[len(leaders)-1].NsPerRequest)
	fastest := When(speed.OthersOnCommon, "Of those that serve every route, ") +
		fmt.Sprintf("%s %s, at %s a request.", withVerb(leaders, "is fastest", "are tied for fastest"), onRoutes(speed.Case, speed.Routes), low+When(high != low, " to "+high)) +
		When(speed.NoisyTie, " The times were noisy, so a longer run (-d) may tell them apart.")
	sentences := append([]string{fastest}, requestTypes(doc, speed.Costs)...)
	if len(leaders) == len(speed.Costs) && !speed.NoisyTie {
		return append(sentences, "Speed does not separate them, so choose by features.")
	}
	return append(sentences, atRate+", "+proportion(speed))
}

func onRoutes(table string, routes int) string {
	switch {
	case table == workload.UserTraffic:
		return "on your traffic"
	case table == workload.UserAll:
		return "on your routes"
	case routes == 1:
		return "on the one route that all serve"
	}
	return fmt.Sprintf("on the %d routes that all serve", routes)
}

func idsWhere(costs []result.Cost, keep func(result.Cost) bool) (ids []string) {
	for _, cost := range costs {
		if keep(cost) {
			ids = append(ids, cost.ID)
		}
	}
	return ids
}

// requestTypes names the routers that net/http's handlers do not fit.
func requestTypes(doc *result.Document, costs []result.Cost) []string {
	isStandard := func(c result.Cost) bool { return doc.Subject(c.ID).RequestType == "net/http" }
	foreign := idsWhere(costs, func(c result.Cost) bool { return !isStandard(c) && doc.Subject(c.ID).RequestType != "" })
	if foreign == nil {
		return nil
	}
	text := withVerb(foreign, "does", "do") + " not use net/http, so standard handlers and middleware need converting"
	standard := slices.IndexFunc(costs, isStandard)
	if standard >= 0 && costs[standard].Rank > costs[0].Rank {
		text += fmt.Sprintf("; the fastest on net/http is %s, at %s", costs[standard].ID, Nanos(costs[standard].NsPerRequest))
	}
	return []string{text + "."}
}

func proportion(speed *result.Speed) string {
	best, slowest := speed.Costs[0], speed.Costs[len(speed.Costs)-1]
	text := fmt.Sprintf("the slowest of them (%s, %s) costs %s more than %s.", slowest.ID, Nanos(slowest.NsPerRequest), cores(slowest.Cores-best.Cores), best.ID)
	cheap := idsWhere(speed.Costs, func(c result.Cost) bool { return !c.Matters })
	switch {
	case len(cheap) == len(speed.Costs):
		return text + " That will not matter, so choose by features."
	case len(cheap) > 1:
		return text + fmt.Sprintf(" %s differ by under %s, which will not matter: choose among them by features.", List(cheap), cores(speed.Negligible))
	}
	return text
}

func twoDigits(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func cores(share float64) string {
	if share < 1.05 {
		return twoDigits(100*share) + "% of one CPU core"
	}
	return twoDigits(share) + " CPU cores"
}
