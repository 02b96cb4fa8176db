package advice

import (
	"fmt"
	"slices"
	"strings"

	"routebench/internal/result"
	"routebench/internal/verify"
)

// whoCannot gives one sentence to all routers that fall short in the same way,
// the nearest to serving the table first.
func whoCannot(rows []result.Row) []string {
	var reasons []string
	sharing := map[string][]result.Row{}
	for _, row := range rows {
		if row.Status != result.OK {
			reason := shortfall(row)
			if sharing[reason] = append(sharing[reason], row); len(sharing[reason]) == 1 {
				reasons = append(reasons, reason)
			}
		}
	}
	slices.SortStableFunc(reasons, func(a, b string) int { return len(sharing[a][0].Problems) - len(sharing[b][0].Problems) })
	sentences := make([]string, len(reasons))
	for i, reason := range reasons {
		group := sharing[reason]
		sentences[i] = names(group) + " " + reason + "."
		if renamed := where(group, func(row result.Row) bool { return row.Warned(result.RenamedParams) }); len(renamed) > 0 && faultsRoutes(group[0]) {
			sentences[i] += " " + subjectOf(renamed, "also needs", "also need") + " the parameters renamed."
		}
	}
	return sentences
}

// whoFailsOnTraffic names those that pass on the table, and would otherwise
// drop out of the ranking on its traffic without a word.
func whoFailsOnTraffic(all, traffic result.Group) []string {
	var sentences []string
	for _, row := range traffic.Rows {
		passed := slices.ContainsFunc(all.Rows, func(other result.Row) bool { return other.ID == row.ID && other.Status == result.OK })
		if passed && row.Status != result.OK {
			sentences = append(sentences, fmt.Sprintf("%s fails on your traffic (%s).", row.ID, row.Reason))
		}
	}
	return sentences
}

// faultsRoutes reports whether changing routes would help, as it would not
// with a router that dies or mixes up simultaneous requests.
func faultsRoutes(row result.Row) bool { return slices.ContainsFunc(row.Problems, verify.IsOfRoute) }

func shortfall(row result.Row) string {
	if faultsRoutes(row) {
		return routesAtFault(slices.DeleteFunc(slices.Clone(row.Problems), func(p result.Problem) bool { return !verify.IsOfRoute(p) }))
	}
	reason := strings.TrimSuffix(row.Reason, ".")
	if len(row.Problems) == 0 || row.Problems[0].Kind == result.ProblemBuild {
		return "could not be tried: " + reason
	}
	return "cannot be relied on: " + reason
}

func routesAtFault(problems []result.Problem) string {
	example, sharing := verify.Example(problems)
	text := "cannot serve " + example.Route
	if len(problems) > 1 {
		text = fmt.Sprintf("cannot serve %s routes, such as %s", verify.Count(problems), example.Route)
	}
	if others := slices.DeleteFunc(slices.Clone(example.Reproduce), func(line string) bool { return line == example.Route }); len(others) == 1 && len(example.Reproduce) == 2 {
		text += " beside " + others[0]
	}
	// Beside an example, it is all one whether a router takes no text there or only other text.
	text += " (" + strings.Replace(example.Cause, "no syntax for text", "no syntax for such text", 1)
	if unexplained := slices.ContainsFunc(problems, func(p result.Problem) bool { return p.Reproduce == nil }); !unexplained && sharing < len(problems) {
		text += fmt.Sprintf("; %d of them for another reason", len(problems)-sharing)
	}
	text += ")"
	misrouted := 0
	for _, problem := range problems {
		if problem.Kind == result.ProblemMisrouted {
			misrouted++
		}
	}
	switch misrouted {
	case 0:
		return text
	case len(problems):
		return text + ", and would answer wrongly with no error at start-up"
	}
	return text + fmt.Sprintf(", and would answer %d of them wrongly with no error at start-up", misrouted)
}
