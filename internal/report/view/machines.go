package view

import (
	"fmt"
	"slices"
	"strings"

	"routebench/internal/result"
)

// mostListed generators or nodes are named one by one.
const mostListed = 8

// Place is a machine, or several alike, with its part in the run.
type Place struct {
	Role  string
	Facts []string
}

// Places describes where a document was measured.
func Places(doc *result.Document) (places []Place) {
	if len(doc.Machines) == 0 {
		return []Place{{"Machine", machineFacts(doc.Environment)}}
	}
	type kind struct {
		facts, nodes []string
		generators   int
	}
	var kinds []kind
	for _, m := range doc.Machines {
		if m.Generator == 0 {
			places = append(places, Place{"Server", append([]string{"on " + m.Node}, withSidecars(machineFacts(doc.Environment), m)...)})
			continue
		}
		facts := withSidecars(machineFacts(m.Environment), m)
		at := slices.IndexFunc(kinds, func(k kind) bool { return slices.Equal(k.facts, facts) })
		if at < 0 {
			at, kinds = len(kinds), append(kinds, kind{facts: facts})
		}
		if kinds[at].generators++; !slices.Contains(kinds[at].nodes, m.Node) {
			kinds[at].nodes = append(kinds[at].nodes, m.Node)
		}
	}
	for _, k := range kinds {
		places = append(places, Place{"Load", append([]string{Plural(k.generators, "generator") + " on " + Few(k.nodes, mostListed)}, k.facts...)})
	}
	return places
}

func withSidecars(facts []string, m result.Machine) []string {
	return append(facts, present(When(len(m.Sidecars) > 0, "beside "+List(m.Sidecars)+", which may affect the figures"))...)
}

// Machine describes the machines in one line.
func Machine(doc *result.Document) string {
	var lines []string
	for _, place := range Places(doc) {
		lines = append(lines, When(len(doc.Machines) > 0, place.Role+": ")+Dots(place.Facts...))
	}
	return strings.Join(lines, "; ")
}

func machineFacts(env result.Environment) []string {
	return present(env.CPU, When(env.Cores > 0, Plural(env.Cores, "core")),
		When(env.CPUQuota > 0, "quota "+Count(env.CPUQuota)+" CPUs"),
		env.OS+When(env.Arch != "" && !strings.Contains(env.OS, env.Arch), "/"+env.Arch), env.Go)
}

// generatorLoads says what each of a row's generators carried, and how busy that kept it.
func generatorLoads(row result.Row) []string {
	if row.Load == nil || len(row.Load.Generators) == 0 {
		return nil
	}
	var rates, busy []float64
	var eachRate, eachBusy []string
	for _, g := range row.Load.Generators {
		rates, busy = append(rates, g.RequestsPerSecond), append(busy, 100*g.Busy)
		eachRate, eachBusy = append(eachRate, Number(g.RequestsPerSecond)), append(eachBusy, fmt.Sprintf("%.0f%%", 100*g.Busy))
	}
	if len(rates) > mostListed {
		return []string{fmt.Sprintf("%s to %s req/s each; busy %.0f%% to %.0f%%", Number(slices.Min(rates)), Number(slices.Max(rates)), slices.Min(busy), slices.Max(busy))}
	}
	return []string{strings.Join(eachRate, " + ") + " req/s; busy " + strings.Join(eachBusy, ", ")}
}
