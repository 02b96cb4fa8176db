package traffic

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// Mix is requests with names and weights. Several may share a name.
type Mix struct {
	Requests []Request
	// Recorded requests come from a log, a HAR file or a list of targets. Only their names may be shown.
	Recorded bool
	Source   string   // the host of a HAR file's requests, which is for the terminal alone
	Notes    []string // what was left out or changed; they hold nothing private
	Secrets  []string // values that no message may quote
}

// Part is the requests that share a name.
type Part struct {
	Name  string
	Share float64 // of the load
	First int     // in Requests
}

// Parts come in the order of the requests. Setups are no part of the load.
func Parts(requests []Request) (parts []Part) {
	total, places := 0.0, map[string]int{}
	for i, request := range requests[:FirstSetup(requests)] {
		if _, known := places[request.Name]; !known {
			places[request.Name], parts = len(parts), append(parts, Part{Name: request.Name, First: i})
		}
		weight := request.Weight
		if weight == 0 {
			weight = 1
		}
		parts[places[request.Name]].Share += weight
		total += weight
	}
	for i := range parts {
		parts[i].Share /= total
	}
	return parts
}

// Hash is equal for mixes with the same names, shares and flows. It takes in nothing private.
func (m *Mix) Hash() string {
	var lines []string
	for _, part := range Parts(m.Requests) {
		line := fmt.Sprintf("%q %.6g", part.Name, part.Share)
		if step := &m.Requests[part.First]; step.Flow != "" || step.Want.Events > 0 {
			line += fmt.Sprintf(" %q %v %d", step.Flow, step.Think, step.Want.Events)
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, lines)))
}
