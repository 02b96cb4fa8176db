package profile

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"routebench/internal/printable"
	"routebench/internal/result"
)

// costs names the metric that a kind of profile shares out, and its unit. A wait for a lock has none.
var costs = map[string]struct{ metric, unit string }{CPU: {result.NsPerRequest, "ns"}, Mem: {result.BytesPerRequest, "B"}}

// leastDeviations keeps out the functions that differ by chance, of the hundred in a profile.
const leastDeviations = 3

// Change is how a subject's profile differs from the baseline's.
type Change struct {
	Before, After Profile
	Functions     []FunctionChange // the largest first
}

// FunctionChange is a function's own cost for a request.
type FunctionChange struct {
	Name          string
	Before, After float64
}

// Compare shares each row's measured cost out as its profile does. The rows took turns, which the
// profiles did not, so the machine's speed cancels. It is false for profiles that cannot be compared.
func Compare(before, after Profile, beforeRow, afterRow result.Row) (Change, bool) {
	cost, hasCost := costs[after.Kind]
	if !hasCost || before.Err != nil || after.Err != nil {
		return Change{}, false
	}
	old, now := beforeRow.Metrics[cost.metric].Value, afterRow.Metrics[cost.metric].Value
	byName := map[string]FunctionChange{}
	for _, f := range before.Functions {
		byName[f.Name] = FunctionChange{Name: f.Name, Before: f.Share * old}
	}
	for _, f := range after.Functions {
		byName[f.Name] = FunctionChange{f.Name, byName[f.Name].Before, f.Share * now}
	}
	change := Change{Before: before, After: after}
	for _, f := range byName {
		// A function's samples are a Poisson count.
		deviation := math.Sqrt(f.Before*old/max(before.samples, 1) + f.After*now/max(after.samples, 1))
		if size := math.Abs(f.After - f.Before); size > leastDeviations*deviation && size >= max(old, now)/100 {
			change.Functions = append(change.Functions, f)
		}
	}
	slices.SortFunc(change.Functions, func(a, b FunctionChange) int {
		return cmp.Or(cmp.Compare(math.Abs(b.After-b.Before), math.Abs(a.After-a.Before)), cmp.Compare(a.Name, b.Name))
	})
	return change, true
}

// String gives the functions that changed most, and the command that shows all.
func (c Change) String() string {
	text := fmt.Sprintf("%s against %s · %s · change in %s for a request\n",
		printable.Line(c.After.Subject), printable.Line(c.Before.Subject), c.After.Case, described[c.After.Kind].title)
	if len(c.Functions) == 0 {
		text += "  no function changed by more than the profiles' noise; a longer -d takes more samples\n"
	}
	for _, f := range c.Functions[:min(len(c.Functions), shownFunctions)] {
		text += fmt.Sprintf("  %+7.1f %-2s  %s (from %.1f to %.1f)\n", f.After-f.Before, costs[c.After.Kind].unit, printable.Line(f.Name), f.Before, f.After)
	}
	path := func(p Profile) string { return printable.ShellWord(printable.Line(p.Path)) }
	return text + "  go tool pprof -http=localhost: -normalize -diff_base " + path(c.Before) + " " + path(c.After) + "\n"
}
