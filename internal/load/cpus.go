package load

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/load/host"
	"routebench/internal/machine"
	"routebench/internal/proc"
)

// CPUs divides the machine between the server and the generator.
type CPUs struct {
	Server, Generator []int  // empty where nothing is pinned
	Workers, Threads  int    // of the server, and of the generator
	Unpinned          string // why they may meet on one CPU
	SharedNode        string // that the server and a generator both run on, where they were to be apart
}

// DivideCPUs reads two lists such as "0-3,8". An empty one gets the CPUs that
// the other leaves, or half where both are empty. Where all servers are on
// other machines, the generator gets all.
func DivideCPUs(server, generator string, remotes []*host.URL) (CPUs, error) {
	allowed := machine.BySibling(proc.AllowedCPUs())
	var c CPUs
	var err error
	if c.Server, err = ParseCPUs("--server-cpus", server, allowed); err != nil {
		return c, err
	}
	if c.Generator, err = ParseCPUs("--generator-cpus", generator, allowed); err != nil {
		return c, err
	}
	local := len(remotes) == 0 || slices.ContainsFunc(remotes, (*host.URL).OnThisMachine)
	c.fill(allowed, machine.UsableCPUs(), local)
	switch {
	case !local:
		c.Unpinned = ""
	case len(remotes) > 0 && generator == "":
		c.Unpinned = "routebench did not start the server (pin that yourself, and give the rest to --generator-cpus)"
	}
	if !proc.CanPin {
		c.Server, c.Generator = nil, nil
	}
	if !proc.CanPin && local {
		c.Unpinned = "this system cannot pin processes"
	}
	return c, nil
}

// fill hands out no more than the usable CPUs, which a container's quota may set below the allowed.
func (c *CPUs) fill(allowed []int, usable int, local bool) {
	rest := func(taken []int, count int) []int {
		free := slices.DeleteFunc(slices.Clone(allowed), func(cpu int) bool { return slices.Contains(taken, cpu) })
		if len(free) == 0 {
			free = allowed
		}
		return free[:min(max(count, 1), len(free))]
	}
	switch {
	case !local || c.Server != nil:
	case c.Generator == nil:
		c.Server = rest(nil, usable/2)
	default:
		c.Server = rest(c.Generator, usable-len(c.Generator))
	}
	if c.Generator == nil {
		c.Generator = rest(c.Server, usable-len(c.Server))
	}
	c.Workers, c.Threads = max(len(c.Server), 1), len(c.Generator)
	switch {
	case len(allowed) == 1:
		c.Unpinned = "there is only one"
	case slices.ContainsFunc(c.Server, func(cpu int) bool { return slices.Contains(c.Generator, cpu) }):
		c.Unpinned = "their lists of CPUs overlap"
	case len(c.Server)+len(c.Generator) > usable:
		c.Unpinned = "they share the container's CPU quota"
	}
}

// ParseCPUs reads the list that a flag gave.
func ParseCPUs(flag, list string, allowed []int) (cpus []int, err error) {
	if list == "" {
		return nil, nil
	}
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(item), "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		if firstErr != nil || lastErr != nil || last < first {
			return nil, fmt.Errorf("%s: %q is not a list of CPUs such as 0-3,8", flag, list)
		}
		for cpu := first; cpu <= last; cpu++ {
			if !slices.Contains(allowed, cpu) {
				return nil, fmt.Errorf("%s: CPU %d is not one of those available, %v", flag, cpu, slices.Sorted(slices.Values(allowed)))
			}
			cpus = append(cpus, cpu)
		}
	}
	return distinct(cpus), nil
}
