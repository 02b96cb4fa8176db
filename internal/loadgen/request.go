package loadgen

import (
	"cmp"
	"hash/maphash"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/traffic"

	"golang.org/x/net/http2/hpack"
)

// The places of two pseudo-headers among a request's fields.
const methodField, pathField = 0, 3

// fieldsOf gives the request's headers in HTTP/2.
func fieldsOf(r *traffic.Request, to Endpoint) []hpack.HeaderField {
	fields := []hpack.HeaderField{
		{Name: ":method", Value: r.Verb()}, {Name: ":scheme", Value: to.Scheme()},
		{Name: ":authority", Value: cmp.Or(r.Header.Get("Host"), to.Address)}, {Name: ":path", Value: r.Target},
	}
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		for _, value := range r.Header[name] {
			if name != "Host" {
				fields = append(fields, hpack.HeaderField{Name: strings.ToLower(name), Value: value})
			}
		}
	}
	if r.HasLength() {
		fields = append(fields, hpack.HeaderField{Name: "content-length", Value: strconv.Itoa(len(r.Body))})
	}
	return fields
}

// prepared is a request in the form that the hot path needs.
type prepared struct {
	*traffic.Request
	index        int
	head         bool  // the answer has no body, whatever its headers say
	writes       int64 // 1 for a write
	wire         []byte
	fields       []hpack.HeaderField
	template     *template // in place of those two, where it varies
	tally        int       // its place among a shard's; 0 without a name
	next         *prepared // step of its flow
	flowTally    int       // the same for its flow
	header       string    // Want.Header, in lower case
	keptHeaders  []string  // the plan's
	headerDigest uint64    // of Want.HeaderValue
}

func (p *Plan) prepare() []prepared {
	all, tallies := make([]prepared, len(p.Requests)), map[string]int{"": 0}
	flows, hasUsers, kept := 0, p.hasUsers(), p.keptHeaders()
	for i := range p.Requests {
		request := &p.Requests[i]
		all[i] = prepared{
			Request: request, index: i, head: request.Method == http.MethodHead, keptHeaders: kept,
			header: strings.ToLower(request.Want.Header), headerDigest: maphash.String(digestSeed, request.Want.HeaderValue),
		}
		if request.IsWrite() {
			all[i].writes = 1
		}
		if _, known := tallies[request.Name]; !known {
			tallies[request.Name] = len(tallies)
		}
		all[i].tally = tallies[request.Name]
		if traffic.Continues(p.Requests, i) {
			all[i-1].next = &all[i]
		} else if request.Flow != "" {
			flows++
		}
		if request.Flow != "" {
			all[i].flowTally = flows
		}
		switch {
		case request.Varying != nil || hasUsers:
			all[i].template = p.template(request)
		case p.HTTP2:
			all[i].fields = fieldsOf(request, p.Endpoint)
		default:
			all[i].wire = request.Encode(p.Address, !p.NoKeepAlive)
		}
	}
	return all
}

// isConnectionHeader knows the names, in lower case, that HTTP/2 forbids.
func isConnectionHeader(name string) bool {
	switch name {
	case "connection", "keep-alive", "proxy-connection", "transfer-encoding", "upgrade":
		return true
	}
	return false
}
