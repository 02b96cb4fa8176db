package profile

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"

	"routebench/internal/printable"
)

const (
	shownFunctions = 5
	leastShare     = 0.001
)

// Function is a function's own share of a profile, without what it calls.
type Function struct {
	Name  string
	Share float64
}

// described says for each kind which sample type counts, and what that means.
var described = map[string]struct{ sampleType, title, empty string }{
	CPU:   {"cpu", "CPU time", "no samples"},
	Mem:   {"alloc_space", "bytes allocated", "no allocations"},
	Mutex: {"delay", "time that others waited for a lock", "no contention"},
}

func (p *Profile) read() error {
	kind := p.Kind
	data, err := os.ReadFile(p.Path)
	if err != nil {
		return err
	}
	parsed, err := pprof.ParseData(data)
	if err != nil {
		return err
	}
	index, err := parsed.SampleIndexByName(described[kind].sampleType)
	if err != nil {
		return err
	}
	sums, total := map[string]float64{}, 0.0
	for _, sample := range parsed.Sample {
		if name := blame(sample, kind); name != "" && sample.Value[index] > 0 {
			sums[name] += float64(sample.Value[index])
			total += float64(sample.Value[index])
		}
	}
	for name, sum := range sums {
		p.Functions = append(p.Functions, Function{name, sum / total})
	}
	p.samples = total / float64(max(parsed.Period, 1))
	slices.SortFunc(p.Functions, func(a, b Function) int { return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Name, b.Name)) })
	return nil
}

// blame names the function that a sample counts for, or none. Memory and locks count
// for their user, and only where the timed loop led there: the rest is the harness's.
func blame(sample *pprof.Sample, kind string) string {
	var stack []string
	for _, location := range sample.Location {
		for _, line := range location.Line {
			stack = append(stack, line.Function.Name)
		}
	}
	if kind == CPU && len(stack) > 0 {
		return stack[0]
	}
	if kind == Mutex && len(stack) > 0 && strings.HasPrefix(stack[0], "runtime.") {
		return "" // the allocator's and the scheduler's own locks
	}
	user := slices.IndexFunc(stack, func(name string) bool {
		return !strings.HasPrefix(name, "runtime.") && !strings.HasPrefix(name, "sync.") && !strings.HasPrefix(name, "internal/")
	})
	inHarness := func(name string) bool { return strings.HasPrefix(name, "routebench/internal/worker.") }
	inLoop := func(name string) bool { return strings.HasPrefix(name, "routebench/internal/worker.(*workload).") }
	// A goroutine that the router started has no frame of the harness.
	own := slices.IndexFunc(stack, inHarness)
	if user < 0 || own >= 0 && (!slices.ContainsFunc(stack, inLoop) || user == own && inLoop(stack[own])) || strings.HasPrefix(stack[len(stack)-1], "runtime/pprof.") {
		return ""
	}
	return stack[user]
}

// String gives the top functions and the command that opens the file.
func (p Profile) String() string {
	text := fmt.Sprintf("%s · %s · %s\n", printable.Line(p.Subject), p.Case, described[p.Kind].title)
	if p.Err != nil {
		return text + "  no profile: " + printable.Line(p.Err.Error()) + "\n"
	}
	if len(p.Functions) == 0 {
		text += "  " + described[p.Kind].empty + "\n"
	}
	for _, function := range p.Functions[:min(len(p.Functions), shownFunctions)] {
		if function.Share < leastShare {
			break
		}
		text += fmt.Sprintf("  %5.1f%%  %s\n", 100*function.Share, printable.Line(function.Name))
	}
	return text + "  go tool pprof -http=localhost: " + printable.ShellWord(printable.Line(p.Path)) + "\n"
}
