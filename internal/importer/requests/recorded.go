package requests

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"

	"routebench/internal/importer/source"
	"routebench/internal/printable"
	"routebench/internal/traffic"
)

// recorded is one request of a log, a HAR file or a list of targets.
type recorded struct {
	method, target string
	header         http.Header
	body           string
	host           string
}

// recording keeps an even sample of them.
type recording struct {
	*reading
	kept   []recorded
	seen   int
	random *rand.Rand
}

func (r *reading) record() *recording {
	r.Recorded = true
	return &recording{reading: r, random: rand.New(rand.NewPCG(1, 1))}
}

// admits a request that was sent for real, and got this status, or 0 if that is unknown.
func (r *recording) admits(method string, status int) bool {
	if status == http.StatusNotModified { // which becomes 200 without the headers of a cache
		status = http.StatusOK
	}
	switch {
	case r.withholdsWrite(method, 0):
	case status != 0 && !r.Want.Accepts(status):
		r.notes.Add("requests whose status was not "+r.Want.StatusText()+", left out (list their status in --expect-status to send them)", 0, "")
	default:
		return true
	}
	return false
}

// withholdsWrite is asked of each request that could be a line of a log, which a site's visitors write.
func (r *reading) withholdsWrite(method string, line int) bool {
	if method == http.MethodGet || method == http.MethodHead || r.AllowWrites {
		return false
	}
	r.notes.Add("requests other than GET and HEAD, left out (--allow-writes sends them)", line, "")
	return true
}

func (r *recording) add(request recorded) {
	if len(request.target) > MaxTarget {
		r.notes.Add("requests with a URL of over "+source.Size(MaxTarget)+", left out", 0, "")
		return
	}
	at := r.seen
	if r.seen++; at < MaxRecorded {
		r.kept = append(r.kept, recorded{})
	} else if at = r.random.IntN(r.seen); at >= MaxRecorded {
		return
	}
	request.host = strings.Clone(hostOf(request.target))
	request.method, request.target = strings.Clone(request.method), traffic.PathOf(request.target)
	maps.DeleteFunc(request.header, func(name string, _ []string) bool { return isSetForUs(name) })
	r.kept[at] = request
}

// finish makes one request of those that differ only in their target.
func (r *recording) finish() error {
	if r.seen > len(r.kept) {
		r.notes.Say("an even sample of %d of its %d requests is sent", len(r.kept), r.seen)
	}
	r.kept = withoutForeignCredentials(r.reading, r.kept, func(request recorded) destination {
		return destination{host: request.host, hasCredentials: func() bool { return hasCredentials(request.header, request.target, request.body) }}
	})
	if len(r.kept) == 0 {
		return r.nothingLeft()
	}
	places, distinct := map[[3]string]int{}, map[string]bool{}
	for i, name := range r.names() {
		request := r.kept[i]
		key := [3]string{name, fmt.Sprint(request.header), request.body}
		if _, known := places[key]; !known {
			if err := r.spend(len(key[1]) + len(key[2])); err != nil {
				return err
			}
			places[key], r.Requests = len(r.Requests), append(r.Requests, r.newRequest(name, request))
		}
		alike := &r.Requests[places[key]]
		alike.Weight, distinct[request.target] = alike.Weight+1, true
		alike.Varying.Target[0].Values = append(alike.Varying.Target[0].Values, request.target)
	}
	if len(distinct) < fewValues {
		r.notes.Say("different URLs: only %d, so a cache could hold them all", len(distinct))
	}
	for i := range r.Requests {
		if err := r.Requests[i].Validate(); err != nil {
			return fmt.Errorf("a request %s: %w", r.Requests[i].Name, err)
		}
	}
	return nil
}

func (r *reading) nothingLeft() error {
	return errors.New(strings.Join(append([]string{"no request is left to send"}, r.notes.List("it has")...), "; "))
}

func (r *recording) newRequest(name string, from recorded) traffic.Request {
	header := http.Header{}
	maps.Copy(header, from.header)
	maps.Copy(header, r.Header)
	return traffic.Request{
		Name: name, Method: from.method, Header: header, Body: []byte(from.body), Want: r.Want,
		Varying: &traffic.Varying{Target: traffic.Text{{Kind: traffic.Choice}}},
	}
}

// names gives the commonest patterns their own, and the rest one for each method.
func (r *recording) names() []string {
	var targets []string
	for _, request := range r.kept {
		targets = append(targets, request.target)
	}
	names, counts := patterns(targets), map[string]int{}
	for i := range names {
		names[i] = printable.Shorten(r.kept[i].method+" "+names[i], longestName)
		counts[names[i]]++
	}
	commonest := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for _, rare := range commonest[min(len(commonest), MaxPatterns):] {
		delete(counts, rare)
	}
	for i, name := range names {
		if counts[name] == 0 {
			names[i] = r.kept[i].method + " (other paths)"
		}
	}
	return names
}
