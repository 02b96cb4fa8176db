package convert

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"routebench/internal/importer/source"
	"routebench/internal/traffic"
)

// Recorded takes the mix that was read from a log, a HAR file or a list of targets. Each of
// its requests stands for many URLs, and is written with the commonest of them.
func Recorded(mix []traffic.Request, origin string, statuses traffic.Statuses, notes *source.Notes) (*File, error) {
	f := newFile(notes)
	base := f.declare("base", variable{value: literal(cmp.Or(origin, unknownOrigin)).withWords(escapeURL)})
	for _, recorded := range mix {
		target, distinct := commonest(recorded.Varying.Target[0].Values)
		r := &request{
			title: recorded.Name, weight: int(recorded.Weight), statuses: statusList(statuses),
			method: recorded.Method, target: reference(base.name) + literal(target), body: literal(string(recorded.Body)),
		}
		if !isMethod(r.method) { // scanners send anything
			notes.Add("requests whose method a .http file cannot hold, left out", 0, "")
			continue
		}
		if distinct > 1 {
			r.remarks = append(r.remarks, fmt.Sprintf("This is the commonest of %d URLs. Vary it with --data, or a cache may serve it.", distinct))
		}
		if recorded.IsWrite() {
			r.turnOff(changesData)
			r.remarks = append(r.remarks, fmt.Sprintf("Its weight in the recording is %d.", r.weight))
		}
		for _, name := range slices.Sorted(maps.Keys(recorded.Header)) {
			for _, value := range recorded.Header[name] {
				r.header = append(r.header, field{name, literal(value)})
			}
		}
		if err := f.add(r); err != nil {
			return nil, err
		}
	}
	return f, f.needRequests("record it again")
}

func commonest(targets []string) (target string, distinct int) {
	counts := map[string]int{}
	for _, next := range targets {
		if counts[next]++; counts[next] > counts[target] {
			target = next
		}
	}
	return target, len(counts)
}

func statusList(statuses traffic.Statuses) (list []string) {
	for _, span := range statuses {
		wild := strings.Count(fmt.Sprint(span[1]-span[0]), "9")
		list = append(list, fmt.Sprint(span[0])[:3-wild]+strings.Repeat("x", wild))
	}
	return list
}
