package requests

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"routebench/internal/importer/source"
)

type harEntry struct {
	Request struct {
		Method, URL string
		Headers     []harPair
		PostData    struct {
			Text   string
			Params []harPair
		}
	}
	Response struct{ Status int }
}

type harPair struct{ Name, Value string }

func (e *harEntry) host() string {
	if parsed, err := url.Parse(e.Request.URL); err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") {
		return strings.ToLower(parsed.Host)
	}
	return ""
}

// readHAR keeps to one host, since the others' cookies and paths are not meant for this server.
func (r *reading) readHAR(raw io.Reader) error {
	text, err := source.ReadText(raw, &r.notes)
	if err != nil {
		return err
	}
	var har struct{ Log struct{ Entries []harEntry } }
	if err := json.Unmarshal([]byte(text), &har); err != nil {
		return fmt.Errorf("this is not a whole HAR file (%w); export it again", err)
	}
	host, err := r.chooseHost(har.Log.Entries)
	if err != nil {
		return err
	}
	r.Source = host
	recording := r.record()
	for _, entry := range har.Log.Entries {
		switch method := strings.ToUpper(entry.Request.Method); {
		case entry.host() != host:
			r.notes.Add("requests to other hosts, left out (--har-host chooses the host)", 0, "")
		case entry.Response.Status == 0:
			r.notes.Add("requests that got no answer, left out", 0, "")
		case recording.admits(method, entry.Response.Status):
			recording.add(recorded{method, entry.Request.URL, entry.header(), entry.body()})
		}
	}
	return recording.finish()
}

func (r *reading) chooseHost(entries []harEntry) (string, error) {
	counts := map[string]int{}
	for _, entry := range entries {
		counts[entry.host()]++
	}
	delete(counts, "")
	hosts := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	switch chosen := strings.ToLower(r.HARHost); {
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

// header leaves out what would get a 304 for an answer.
func (e *harEntry) header() http.Header {
	header := http.Header{}
	for _, pair := range e.Request.Headers {
		name := http.CanonicalHeaderKey(pair.Name)
		if strings.HasPrefix(name, ":") || name == "If-None-Match" || name == "If-Modified-Since" {
			continue
		}
		if earlier := header.Get(name); earlier != "" {
			pair.Value = earlier + listSeparator(name) + pair.Value
		}
		header.Set(name, pair.Value)
	}
	return header
}

func (e *harEntry) body() string {
	form := url.Values{}
	for _, param := range e.Request.PostData.Params {
		form.Add(param.Name, param.Value)
	}
	return cmp.Or(e.Request.PostData.Text, form.Encode())
}
