package requests

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"routebench/internal/importer/accesslog"
	"routebench/internal/importer/source"
)

// readHAR keeps to one host, since the others' cookies and paths are not meant for this server.
func (r *reading) readHAR(raw io.Reader) error {
	text, err := source.ReadText(raw, &r.notes)
	if err != nil {
		return err
	}
	counts, hasResponses := map[string]int{}, false
	err = accesslog.ReadHAR(text, func(entry accesslog.HAREntry) {
		if host := webHost(entry.URL); host != "" && (counts[host] > 0 || len(counts) < MaxRecorded) {
			counts[strings.Clone(host)]++
		}
		hasResponses = hasResponses || entry.Status != 0
	})
	if err != nil {
		return err
	}
	if r.Source, err = r.chooseHost(counts); err != nil {
		return err
	}
	recording := r.record()
	err = accesslog.ReadHAR(text, func(entry accesslog.HAREntry) {
		switch {
		case webHost(entry.URL) != r.Source:
			r.notes.Add("requests to other hosts, left out (--har-host chooses the host)", 0, "")
		case entry.FromCache:
			r.notes.Add(accesslog.FromCacheNote, 0, "")
		case entry.Status == 0 && hasResponses: // an export from an API client has none at all
			r.notes.Add("requests that got no response, left out", 0, "")
		case recording.admits(entry.Method, entry.Status):
			r.origin = entry.URL[:strings.Index(entry.URL, "//")+2] + r.Source
			recording.addEntry(entry)
		}
	})
	if err != nil {
		return err
	}
	return recording.finish()
}

func webHost(url string) string {
	if !strings.HasPrefix(url, "http://") && !strings.HasPrefix(url, "https://") {
		return ""
	}
	return hostOf(url)
}

func (r *reading) chooseHost(counts map[string]int) (string, error) {
	hosts := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	switch chosen := hostOf(r.HARHost); {
	case len(hosts) == 0:
		return "", errors.New("it holds no request over HTTP; record it again")
	case chosen == "":
		return hosts[0], nil
	case counts[chosen] == 0:
		return "", fmt.Errorf("it has no request to %s; its commonest hosts are %s", chosen, source.Printable(strings.Join(hosts[:min(len(hosts), 5)], ", ")))
	default:
		return chosen, nil
	}
}

func (r *recording) addEntry(entry accesslog.HAREntry) {
	if entry.HeaderCount() > MaxHeaders {
		r.notes.Add(fmt.Sprintf("requests with over %d headers and cookies, left out", MaxHeaders), 0, "")
		return
	}
	header := entry.Header()
	body, isWhole := entry.Body(header)
	if !isWhole && entry.Method != http.MethodGet && entry.Method != http.MethodHead {
		r.notes.Add("requests whose body was not recorded in full, left out", 0, "")
		return
	}
	header.Del("If-None-Match") // these would get a 304
	header.Del("If-Modified-Since")
	for name, values := range header {
		header[name] = append(values[:0], strings.Join(values, listSeparator(name)))
	}
	r.add(recorded{method: entry.Method, target: entry.Target(), header: header, body: body})
}
