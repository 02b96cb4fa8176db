package view

import (
	"fmt"
	"slices"

	"routebench/internal/result"
)

// whatEachNeeds is the part of a verdict that only load can give.
func whatEachNeeds(sizings []result.Sizing) (matters string, sentences []string) {
	for i, sizing := range sizings {
		where := onRoutes(sizing.Table, sizing.Routes)
		if len(sizing.Leaders) > 0 && (i > 0 || len(sizing.Needs) > 1) {
			sentences = append(sentences, When(i+1 < len(sizings), "Of those that serve every route, ")+leaders(sizing)+" "+where+"."+
				When(sizing.NoisyTie, " Their figures were noisy, and more --rounds may separate them."))
		}
		for j, need := range sizing.Needs {
			opening := When(j == 0, "At "+Count(sizing.Rate)+" requests a second "+where+", ")
			sentences = append(sentences, opening+needs(need)+".")
		}
		if last := len(sizing.Needs) - 1; last > 0 && matters == "" {
			least, most := sizing.Needs[0], sizing.Needs[last]
			matters = fmt.Sprintf("At %s requests a second, they need from %s CPU cores (%s) to %s (%s).",
				Count(sizing.Rate), amountOfCores(least.Cores), least.ID, amountOfCores(most.Cores), most.ID)
			if most.CoresHigh-least.CoresLow < sizing.Negligible {
				matters = fmt.Sprintf("Speed will not matter, so choose by features and memory. At %s requests a second, they differ by under %s.", Count(sizing.Rate), cores(sizing.Negligible))
			}
		}
		if sizing.Unsized != nil {
			sentences = append(sentences, withVerb(sizing.Unsized, "has", "have")+" no figures "+where+" that can be scaled to a rate; see the warnings.")
		}
	}
	if at := slices.IndexFunc(sizings, func(s result.Sizing) bool { return s.Needs != nil }); at >= 0 {
		sentences = append(sentences, basis(sizings[at]))
	}
	return matters, sentences
}

func leaders(sizing result.Sizing) string {
	switch {
	case sizing.NoisyTie:
		return List(sizing.Leaders) + " could not be told apart"
	case sizing.Params.SLO != "":
		return withVerb(sizing.Leaders, "holds", "are tied for") + " the highest rate within the SLO"
	case sizing.Params.Rate > 0:
		return withVerb(sizing.Leaders, "has", "are tied for") + " the lowest p99"
	}
	return withVerb(sizing.Leaders, "is fastest", "are tied for fastest")
}

func needs(need result.Need) string {
	text := fmt.Sprintf("%s needs %s CPU cores and %s", need.ID, amountOfCores(need.Cores), Bytes(need.MemoryBytes))
	text += When(need.Servers > 1, ", as "+Count(float64(need.Servers))+" servers")
	if need.RoutingCores > 0 {
		text += "; routing takes " + twoDigits(100*need.RoutingCores/need.Cores) + "% of that CPU"
	}
	return text
}

// amountOfCores keeps one unit for all subjects, so that they can be compared at a glance.
func amountOfCores(amount float64) string {
	text := twoDigits(amount)
	return text + When(text == "1", ".0")
}

func basis(sizing result.Sizing) string {
	load := "at full load with " + Plural(sizing.Params.Connections, "connection")
	switch {
	case sizing.Params.SLO != "":
		load = "at the highest rate within the SLO"
	case sizing.Params.Rate > 0:
		load = "at " + Count(sizing.Params.Rate) + " requests a second"
	}
	return fmt.Sprintf("Cores and memory are scaled from a server with %s, %s. Add your handlers' own work, and headroom.", Plural(sizing.Workers, "worker"), load)
}
