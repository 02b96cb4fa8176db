package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

// differences collects what is not the same in both results.
type differences []string

func (d *differences) add(what string, before, after any) {
	if was, is := fmt.Sprint(before), fmt.Sprint(after); was != is {
		*d = append(*d, fmt.Sprintf("%s: %s → %s", what, cmp.Or(was, "none"), cmp.Or(is, "none")))
	}
}

func (c *Comparison) skip(skipped result.Case, why string) {
	c.Skipped = append(c.Skipped, view.Title(skipped.Name, skipped.Params)+": "+why)
}

func machineDifferences(before, after *result.Document) (d differences) {
	a, b := before.Environment, after.Environment
	d.add("CPU", a.CPU, b.CPU)
	d.add("cores", a.Cores, b.Cores)
	d.add("CPU quota", a.CPUQuota, b.CPUQuota)
	d.add("memory", view.Bytes(float64(a.MemoryBytes)), view.Bytes(float64(b.MemoryBytes)))
	d.add("system", a.OS, b.OS)
	d.add("architecture", a.Arch, b.Arch)
	d.add("Go", a.Go, b.Go)
	d.add("routebench", before.ToolVersion, after.ToolVersion)
	for _, name := range slices.Sorted(maps.Keys(a.Limits)) {
		d.add(name, a.Limits[name], b.Limits[name])
	}
	for _, old := range before.Subjects {
		if now := after.Subject(old.ID).Runtime; old.Runtime != "" && now != "" && (old.Runtime != a.Go || now != b.Go) {
			d.add("runtime of "+old.ID, old.Runtime, now)
		}
	}
	return d
}

// precisionDifferences change how well a figure is known, and not what it is.
func precisionDifferences(before, after *result.Document) (d differences) {
	a, b := before.Settings, after.Settings
	d.add("measured time", view.Millis(a.DurationMS), view.Millis(b.DurationMS))
	d.add("rounds", a.Rounds, b.Rounds)
	return d
}

// settingDifferences change what is measured.
func settingDifferences(before, after *result.Document, old, added result.Case) (d differences) {
	a, b := before.Settings, after.Settings
	d.add("seed", a.Seed, b.Seed)
	d.add("slice", view.Millis(a.SliceMS), view.Millis(b.SliceMS))
	d.add("GOGC", a.GOGC, b.GOGC)
	d.add("live heap", view.Bytes(float64(old.LiveHeapBytes)), view.Bytes(float64(added.LiveHeapBytes)))
	d.add("requests in a pass", old.Requests, added.Requests)
	d.add("generator", a.Generator, b.Generator)
	d.add("timeout", view.Millis(a.TimeoutMS), view.Millis(b.TimeoutMS))
	d.add("workers", a.Workers, b.Workers)
	d.add("server CPUs", len(a.ServerCPUs), len(b.ServerCPUs))
	d.add("generator CPUs", len(a.GeneratorCPUs), len(b.GeneratorCPUs))
	d.add("metric", old.RankedBy, added.RankedBy)
	return d
}

func paramDifferences(a, b result.Params) (d differences) {
	delay := func(p result.Params) string {
		if p.DelayMS == nil {
			return ""
		}
		return fmt.Sprint(*p.DelayMS, " ms")
	}
	d.add("table", a.TableHash, b.TableHash)
	d.add("procs", a.Procs, b.Procs)
	d.add("connections", a.Connections, b.Connections)
	d.add("delay", delay(a), delay(b))
	d.add("rate", a.Rate, b.Rate)
	d.add("SLO", a.SLO, b.SLO)
	d.add("pipeline", a.Pipeline, b.Pipeline)
	d.add("keep-alive", !a.NoKeepAlive, !b.NoKeepAlive)
	return d
}
