package view

import (
	"fmt"
	"slices"
	"strings"

	"routebench/internal/result"
)

// TableHeading introduces the listings, unless a migration's heading does.
const TableHeading = "Your table"

// Listing is a titled set of lists about the user's table.
type Listing struct {
	Title string
	Lists []NamedList
}

// NamedList is a heading with the lines that it stands for, if any.
type NamedList struct {
	Heading string
	Lines   []string
}

// Listings says how the table differs from the user's files, how much of their
// traffic it misses, and which constraints routers leave to handlers.
func Listings(doc *result.Document) []Listing {
	listings := []Listing{{Title: "Changes to your table"}, {Title: "Your traffic"}, {"Checks that must move into handlers", checks(doc.Results)}}
	if table := doc.Table; table != nil {
		for _, change := range table.Changes {
			listings[0].Lists = append(listings[0].Lists, NamedList{fmt.Sprintf("%s: %d", change.What, len(change.Routes)), change.Routes})
		}
		if table.Traffic != nil {
			for _, sentence := range trafficFacts(table.Traffic) {
				listings[1].Lists = append(listings[1].Lists, NamedList{Heading: sentence})
			}
		}
	}
	return slices.DeleteFunc(listings, func(l Listing) bool { return len(l.Lists) == 0 })
}

// Migrates reports whether a document has the heading "What changes", under which the listings then go.
func Migrates(doc *result.Document) bool { return doc.Settings.From != "" && len(Matrices(doc)) > 0 }

// checks gives one list to all subjects that leave the same checks to handlers.
func checks(rows []result.Row) (lists []NamedList) {
	var ids []string
	lines, seen := map[string][]string{}, map[[3]string]bool{}
	for _, row := range rows {
		for _, check := range row.DroppedConstraints {
			key := [3]string{row.ID, check.Route, check.Param}
			if seen[key] {
				continue
			}
			if seen[key] = true; lines[row.ID] == nil {
				ids = append(ids, row.ID)
			}
			lines[row.ID] = append(lines[row.ID], fmt.Sprintf("%s: check %s", check.Route, check.Param)+
				When(check.Otherwise != "", ", and pass other values on to "+check.Otherwise))
		}
	}
	var alike []Remark
	for _, id := range ids {
		alike = merge(alike, Remark{Text: strings.Join(lines[id], "\n")}, id)
	}
	for _, remark := range alike {
		own := lines[remark.IDs[0]]
		lists = append(lists, NamedList{List(remark.IDs) + ": " + Plural(len(own), "check"), own})
	}
	return lists
}

func trafficFacts(traffic *result.Traffic) []string {
	facts := []string{unmatched(traffic)}
	if traffic.Unlisted > 0 {
		facts = append(facts, fmt.Sprintf("Your framework serves %s of %s requests at paths that it does not list, such as with a trailing slash or an extension. "+
			"They count for their routes, but another router may not serve them.", Count(float64(traffic.Unlisted)), Count(float64(traffic.Requests))))
	}
	return facts
}

func unmatched(traffic *result.Traffic) string {
	if traffic.Unmatched == 0 {
		return "Every request in your traffic matches a route."
	}
	share := fmt.Sprintf("%.1f%%", traffic.UnmatchedShare*100)
	if traffic.UnmatchedShare < 0.001 {
		share = "Under 0.1%"
	}
	return fmt.Sprintf("%s of your traffic matches no route (%s of %s requests), and counts as misses.",
		share, Count(float64(traffic.Unmatched)), Count(float64(traffic.Requests)))
}

// TableCaveats says in a line each what Listings says of the table and the
// traffic, for formats that have no room for lists.
func TableCaveats(doc *result.Document) (lines []string) {
	if doc.Table == nil {
		return nil
	}
	if changes := ChangesInBrief(doc.Table); changes != "" {
		lines = append(lines, "The table differs from your files: "+changes+".")
	}
	if doc.Table.Traffic != nil {
		lines = append(lines, trafficFacts(doc.Table.Traffic)...)
	}
	return lines
}

// ChangesInBrief names and counts each kind of change to a table.
func ChangesInBrief(table *result.Table) string {
	var kinds []string
	for _, change := range table.Changes {
		kinds = append(kinds, fmt.Sprintf("%s (%d)", change.What, len(change.Routes)))
	}
	return strings.Join(kinds, "; ")
}

// tableVerdict qualifies all that a verdict says.
func tableVerdict(table *result.Table) (sentences []string) {
	if table == nil {
		return nil
	}
	var leftOut []string
	for _, change := range table.Changes {
		if change.LeftOut {
			leftOut = append(leftOut, change.Routes...)
		}
	}
	if len(table.Changes) > 0 {
		sentences = append(sentences, fmt.Sprintf(`The routes that were tested differ from your files in %s, listed under "Changes to your table".`, Plural(len(table.Changes), "way")))
	}
	if len(leftOut) > 0 {
		sentences = append(sentences, fmt.Sprintf("No router was tried on %s that the table leaves out%s %s. That may be an obstacle for any of them.",
			Plural(len(leftOut), "route"), When(len(leftOut) > 1, ", such as")+When(len(leftOut) == 1, ":"), leftOut[0]))
	}
	if table.Traffic != nil && table.Traffic.UnmatchedShare >= 0.01 {
		sentences = append(sentences, unmatched(table.Traffic))
	}
	return sentences
}
