// Package traffic is what a server is sent, and what it must answer: requests, the values that
// vary in them, mixes, and the one judge of a response. It opens no socket.
package traffic

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Request is something to send, with the response that is correct for it.
type Request struct {
	Method  string // GET where empty
	Target  string // path and query, already escaped
	Header  http.Header
	Body    []byte
	Varying *Varying // only with a Weight
	Want    Expected

	Name   string  // if set, a result has a Tally for the requests that share it
	Weight float64 // its share of the load; where none has one, they are sent in order
	Role
	Require string // limits on its own figures, as --require takes them
}

// Verb is the method that is sent.
func (r *Request) Verb() string { return cmp.Or(r.Method, http.MethodGet) }

// IsWrite reports whether the request may change data: see RFC 9110, section 9.2.1.
func (r *Request) IsWrite() bool {
	return !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace}, r.Verb())
}

// String is the request line without its version.
func (r *Request) String() string { return r.Verb() + " " + r.Target }

// Validate reports what would keep the request from being one well-formed message.
func (r *Request) Validate() error {
	if r.Varying != nil {
		example := r.Drawn(Draw{})
		return example.Validate()
	}
	if !httpguts.ValidHeaderFieldName(r.Verb()) {
		return fmt.Errorf("%q is not an HTTP method", r.Method)
	}
	if r.Target == "" || strings.ContainsFunc(r.Target, func(c rune) bool { return c <= ' ' || c == 0x7f }) {
		return errors.New("the path or the query holds a space or a control character; escape it, as in %20")
	}
	for name, values := range r.Header {
		if !httpguts.ValidHeaderFieldName(name) {
			return fmt.Errorf("%q is not a header name", name)
		}
		if strings.EqualFold(name, "Content-Length") || strings.EqualFold(name, "Transfer-Encoding") {
			return fmt.Errorf("leave out the header %s: it is set from the body", name)
		}
		if strings.EqualFold(name, "Connection") && strings.Contains(strings.ToLower(strings.Join(values, ",")), "close") {
			return errors.New("leave out the header Connection: close, and use --no-keepalive")
		}
		if !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return fmt.Errorf("the header %s holds a control character", name)
		}
	}
	return nil
}

// Encode returns the bytes to send. A Host header overrides host.
func (r *Request) Encode(host string, keepAlive bool) []byte {
	var wire bytes.Buffer
	fmt.Fprintf(&wire, "%s HTTP/1.1\r\nHost: %s\r\n", r, cmp.Or(r.Header.Get("Host"), host))
	_ = r.Header.WriteSubset(&wire, map[string]bool{"Host": true}) // a buffer cannot fail
	if !keepAlive {
		wire.WriteString("Connection: close\r\n")
	}
	if r.HasLength() {
		fmt.Fprintf(&wire, "Content-Length: %d\r\n", len(r.Body))
	}
	wire.WriteString("\r\n")
	wire.Write(r.Body)
	return wire.Bytes()
}

// HasLength reports whether the request states the length of its body.
func (r *Request) HasLength() bool {
	return len(r.Body) > 0 || r.Method == http.MethodPost || r.Method == http.MethodPut || r.Method == http.MethodPatch
}

// Varying is what differs each time that a request is sent. Its target and its body follow
// the request's own, and a header of the request's own takes the place of one here.
type Varying struct {
	Target, Body Text
	Header       map[string]Text // by canonical name
}

// FollowsLink reports whether the server names the whole target, as in a Location header.
func (r *Request) FollowsLink() bool {
	return r.Varying != nil && slices.ContainsFunc(r.Varying.Target, func(p Piece) bool { return p.Kind == Captured && p.Spot == WholeTarget })
}

// Drawn is the request as it is sent once.
func (r Request) Drawn(d Draw) Request {
	if r.Varying == nil && d.Run == nil {
		return r
	}
	r.Varying = cmp.Or(r.Varying, &Varying{})
	header := http.Header{}
	for name, value := range r.Varying.Header {
		header.Set(name, value.Drawn(d))
	}
	maps.Copy(header, r.Header)
	r.Target, r.Header = r.Target+r.Varying.Target.Drawn(d), header
	r.Body, r.Varying = r.Varying.Body.Append(slices.Clip(r.Body), &d), nil
	if d.Run != nil {
		if cookies := d.Run.AppendCookies([]byte(header.Get("Cookie")), []byte(r.Target), d.At); len(cookies) > 0 {
			header.Set("Cookie", string(cookies))
		}
	}
	return r
}

// WithUserAgent names the sender in each request, unless the user chose another name.
func WithUserAgent(requests []Request) []Request {
	const name = "User-Agent"
	requests = slices.Clone(requests)
	for i, request := range requests {
		if request.Header[name] == nil && (request.Varying == nil || request.Varying.Header[name] == nil) {
			requests[i].Header = http.Header{name: {"routebench"}}
			maps.Copy(requests[i].Header, request.Header)
		}
	}
	return requests
}
