package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

// negligible is the share of one CPU core under which a difference decides nothing.
const negligible = 0.02

func nanoseconds(row result.Row) float64 { return row.Metrics[result.NsPerRequest].Value }

// whoIsFastest takes ranked rows, the best first. If qualified, it says that
// they are only those that serve the whole table.
func whoIsFastest(document *result.Document, rows []result.Row, place string, qualified bool, rate float64) []string {
	if len(rows) == 0 {
		return nil
	}
	best := rows[0]
	load := "At " + view.Count(rate) + " requests a second"
	if len(rows) == 1 {
		return append([]string{fmt.Sprintf("%s takes %s a request %s. %s that is %s.",
			best.ID, view.Nanos(nanoseconds(best)), place, load, cores(nanoseconds(best)*rate/1e9))}, requestTypes(document, rows)...)
	}
	leaders := where(rows, func(row result.Row) bool { return row.Rank == best.Rank })
	fastest := fmt.Sprintf("%s %s, at %s a request.", subjectOf(leaders, "is fastest", "are tied for fastest"), place, span(leaders))
	if qualified {
		fastest = "Of those that serve every route, " + fastest
	}
	noisy := len(leaders) > 1 && slices.ContainsFunc(leaders, func(row result.Row) bool { return row.Warned(result.Noisy) })
	if noisy {
		fastest += " The times were noisy, so a longer run (-d) may tell them apart."
	}
	sentences := append([]string{fastest}, requestTypes(document, rows)...)
	if len(leaders) == len(rows) && !noisy {
		return append(sentences, "Speed does not separate them, so choose by features.")
	}
	return append(sentences, load+", "+proportion(rows, rate))
}

// span gives the times of rows that are in order.
func span(rows []result.Row) string {
	low, high := view.Nanos(nanoseconds(rows[0])), view.Nanos(nanoseconds(rows[len(rows)-1]))
	if low == high {
		return low
	}
	return low + " to " + high
}

// requestTypes names the routers that net/http's handlers do not fit.
func requestTypes(document *result.Document, rows []result.Row) []string {
	isStandard := func(row result.Row) bool { return document.Subject(row.ID).RequestType == "net/http" }
	native := where(rows, func(row result.Row) bool { return !isStandard(row) && document.Subject(row.ID).RequestType != "" })
	if len(native) == 0 {
		return nil
	}
	text := subjectOf(native, "does", "do") + " not use net/http, so standard handlers and middleware need converting"
	if standard := where(rows, isStandard); len(standard) > 0 && standard[0].Rank > rows[0].Rank {
		text += fmt.Sprintf("; the fastest on net/http is %s, at %s", standard[0].ID, view.Nanos(nanoseconds(standard[0])))
	}
	return []string{text + "."}
}

func proportion(rows []result.Row, rate float64) string {
	best := rows[0]
	extra := func(row result.Row) float64 { return (nanoseconds(row) - nanoseconds(best)) * rate / 1e9 }
	slowest := slices.MaxFunc(rows, func(a, b result.Row) int { return cmp.Compare(nanoseconds(a), nanoseconds(b)) })
	text := fmt.Sprintf("the slowest of them (%s, %s) costs %s more than %s", slowest.ID, view.Nanos(nanoseconds(slowest)), cores(extra(slowest)), best.ID)
	cheap := where(rows, func(row result.Row) bool { return extra(row) < negligible })
	switch {
	case len(cheap) == len(rows):
		return text + ". That will not matter, so choose by features."
	case len(cheap) > 1:
		return text + fmt.Sprintf(". %s differ by under %s, which will not matter: choose among them by features.", names(cheap), cores(negligible))
	}
	return text + "."
}

func significant(value float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func cores(share float64) string {
	if share < 1.05 {
		return significant(100*share, 2) + "% of one CPU core"
	}
	return significant(share, 2) + " CPU cores"
}
