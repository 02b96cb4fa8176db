package view

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/result"
)

// whatEachNeeds is the part of a verdict that only load can give. Its first sentence is the comparison.
func whatEachNeeds(doc *result.Document) (comparison string, sentences []string) {
	sizings := doc.Advice.Sizings
	for i, sizing := range sizings {
		where := When(doc.Advice.OnRoutes(), " "+onRoutes(sizing.Table, sizing.Routes))
		if doc.Advice.OnRoutes() && len(sizing.Leaders) > 0 && (i > 0 || len(sizing.Needs) > 1) {
			sentences = append(sentences, When(i+1 < len(sizings) && sizing.Table != sizings[i+1].Table, "Of those that serve every route, ")+leaders(sizing)+where+"."+
				When(sizing.NoisyTie, " Their figures were noisy, and more --rounds may separate them."))
		}
		if sizing.Unsized != nil {
			sentences = append(sentences, withVerb(sizing.Unsized, "has", "have")+" no figures"+where+" that can be scaled to "+Count(sizing.Rate)+" requests a second"+When(len(sizings) > 1 && where == "", bracketed(sizingTitle(sizing)))+"; see below.")
		}
	}
	if main, ok := mainSizing(sizings); ok {
		comparison, sentences = compareNeeds(main), append(present(alike(main)), sentences...)
	}
	return comparison, distinct(sentences)
}

// alike names the cheapest subjects where they hardly differ, unless the comparison says that.
func alike(s result.Sizing) string {
	near := mapped(where(s.Needs, func(n result.Need) bool { return n.CoresHigh-s.Needs[0].CoresLow < s.Negligible }), func(n result.Need) string { return n.ID })
	return When(len(near) > 1 && len(near) < len(s.Needs) && !slices.Contains(near, s.Reference),
		List(near)+" differ by under "+cores(s.Negligible)+", which is too little to matter.")
}

// mainSizing is the first that compares, or else the first with a figure.
func mainSizing(sizings []result.Sizing) (result.Sizing, bool) {
	if sizings = where(sizings, func(s result.Sizing) bool { return s.Needs != nil }); len(sizings) == 0 {
		return result.Sizing{}, false
	}
	return preferring(sizings, func(s result.Sizing) bool { return len(s.Needs) > 1 })[0], true
}

func compareNeeds(s result.Sizing) string {
	opening, least, most := "At "+Count(s.Rate)+" requests a second, ", s.Needs[0], s.Needs[len(s.Needs)-1]
	others := where(s.Needs, func(n result.Need) bool { return n.MoreCores != nil })
	switch {
	case len(s.Needs) == 1:
		return opening + least.ID + " needs about " + amountOfCores(least.Cores) + " CPU cores" + bracketed(coresRange(least.CoresLow, least.CoresHigh)) + " and " + Bytes(least.MemoryBytes) + "."
	case len(others) == 0 && most.CoresHigh-least.CoresLow < s.Negligible,
		len(others) > 0 && !slices.ContainsFunc(others, func(n result.Need) bool { return max(-n.MoreCores.Low, n.MoreCores.High) >= s.Negligible }):
		return opening + "they differ by under " + cores(s.Negligible) + ", which is too little to matter, so choose by features and memory."
	case len(others) == 0: // as earlier releases sized them
		return opening + "they need from " + amountOfCores(least.Cores) + " CPU cores (" + least.ID + ") to " + amountOfCores(most.Cores) + " (" + most.ID + ")."
	}
	best, more := others[0].ID, *others[0].MoreCores
	low, high := math.Abs(more.Low), math.Abs(more.High)
	switch {
	case max(low, high) < s.Negligible:
		return opening + best + " and " + s.Reference + " differ by under " + cores(s.Negligible) + ", which is too little to matter."
	case more.Low < 0 && more.High > 0:
		return opening + best + " and " + s.Reference + " could not be told apart; they differ by at most " + amountOfCores(max(low, high)) + " cores."
	}
	direction := When(more.Value < 0, " fewer") + When(more.Value >= 0, " more")
	return opening + best + " needs about " + amountOfCores(math.Abs(more.Value)) + direction + " cores than " + s.Reference + bracketed(coresRange(min(low, high), max(low, high))) + "."
}

func bracketed(text string) string { return When(text != "", " ("+text+")") }

// coresRange has a third digit where two would hide the range.
func coresRange(low, high float64) string {
	digits := 2
	if low == high {
		return ""
	} else if amountOfCores(low) == amountOfCores(high) {
		digits++
	}
	return withDigits(low, digits) + " to " + withDigits(high, digits)
}

// amountOfCores keeps one unit for all subjects, so that they can be compared at a glance.
func amountOfCores(amount float64) string { return withDigits(amount, 2) }

// withDigits keeps the zeros at the end.
func withDigits(value float64, digits int) string {
	if value = significant(value, digits); value == 0 || value >= 1000 {
		return Count(value)
	}
	return strconv.FormatFloat(value, 'f', max(digits-1-int(math.Floor(math.Log10(math.Abs(value)))), 0), 64)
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

// withSizing leads with what the subjects need, where no routes of the user's come first.
func (s Summary) withSizing(doc *result.Document) Summary {
	comparison, sentences := whatEachNeeds(doc)
	if s.Details = append(sentences, s.Details...); comparison == "" {
		return s
	}
	main, _ := mainSizing(doc.Advice.Sizings)
	s.Case, s.Headline, s.Details = sizingTitle(main), strings.TrimSuffix(comparison, "."), sentences
	return s
}

func sizingTitle(s result.Sizing) string { return Title(Dots(s.Case, s.Table), s.Params) }

func (b *builder) sizings() (blocks []Block) {
	if b.doc.Advice == nil {
		return nil
	}
	for _, s := range b.doc.Advice.Sizings {
		table := Table{Title: "What each needs at " + Count(s.Rate) + " requests a second" + When(len(b.doc.Advice.Sizings) > 1, bracketed(sizingTitle(s))), Note: basis(s)}
		table.head(HoldsSubjects, noun(b.doc))
		table.head(HoldsFigures, "cores", "95% range", "difference", "routing", "workers", "memory", "load each")
		for _, n := range s.Needs {
			var difference string
			if more := n.MoreCores; more != nil {
				difference = When(more.Value >= 0, "+") + When(more.Value < 0, "−") + amountOfCores(math.Abs(more.Value))
			}
			table.row(n.ID, amountOfCores(n.Cores), coresRange(n.CoresLow, n.CoresHigh), difference, When(n.RoutingCores > 0, twoDigits(100*n.RoutingCores/n.Cores)+"%"),
				Count(cmp.Or(n.Workers, n.Servers*int64(s.Workers))), memoryRange(n), When(n.MeasuredAt > 0, Count(math.Round(n.MeasuredAt))+"/s"))
		}
		if s.Needs != nil {
			blocks = append(blocks, b.table(table)...)
		}
	}
	return blocks
}

func memoryRange(n result.Need) string {
	low, high := Bytes(n.MemoryLow), Bytes(n.MemoryHigh)
	if low == high {
		return Bytes(n.MemoryBytes)
	} else if number, unit, _ := strings.Cut(low, " "); strings.HasSuffix(high, " "+unit) {
		low = number
	}
	return low + " to " + high
}

func basis(s result.Sizing) string {
	if s.Headroom == 0 { // as earlier releases sized them
		return "These are scaled from the load of the ranking, and have no headroom."
	}
	return "Cores are the CPU time that is used." + When(s.Reference != "", " The difference is from "+s.Reference+".") +
		" Workers, at a core each, leave " + Count(100*s.Headroom) + "% headroom. Each server was measured at the load shown, and memory is for as many servers as it takes." +
		When(!isOwn(s.Case, s.Params), " Add your handlers' own work.")
}
