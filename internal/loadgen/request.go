package loadgen

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Request is something to send, with the answer that is right for it.
type Request struct {
	Method string // GET where empty
	Target string // path and query, already escaped
	Header http.Header
	Body   []byte
	Want   Answer
}

// Answer is what a request must get.
type Answer struct {
	Status  int
	Body    []byte
	AnyBody bool
}

func (r *Request) method() string { return cmp.Or(r.Method, http.MethodGet) }

// String is the request line without its version.
func (r *Request) String() string { return r.method() + " " + r.Target }

// Validate reports what would keep the request from being one well-formed message.
func (r *Request) Validate() error {
	if !isToken(r.method()) {
		return fmt.Errorf("%q is not an HTTP method", r.Method)
	}
	if r.Target == "" || strings.ContainsFunc(r.Target, func(c rune) bool { return c == ' ' || isControl(c) }) {
		return fmt.Errorf("%q is not a request target; escape spaces and control characters", r.Target)
	}
	for name, values := range r.Header {
		if !isToken(name) {
			return fmt.Errorf("%q is not a header name", name)
		}
		if strings.EqualFold(name, "Content-Length") || strings.EqualFold(name, "Transfer-Encoding") {
			return fmt.Errorf("leave out the header %s: it is set from the body", name)
		}
		if strings.EqualFold(name, "Connection") && strings.Contains(strings.ToLower(strings.Join(values, ",")), "close") {
			return errors.New("leave out the header Connection: close, and use --no-keepalive")
		}
		if strings.ContainsFunc(strings.Join(values, ""), func(c rune) bool { return c != '\t' && isControl(c) }) {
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
	if len(r.Body) > 0 || r.Method == http.MethodPost || r.Method == http.MethodPut || r.Method == http.MethodPatch {
		fmt.Fprintf(&wire, "Content-Length: %d\r\n", len(r.Body))
	}
	wire.WriteString("\r\n")
	wire.Write(r.Body)
	return wire.Bytes()
}

// prepared is a request in the form that the hot path needs.
type prepared struct {
	*Request
	index int
	wire  []byte
	head  bool // the answer has no body, whatever its headers say
}

func (p *Plan) prepare() []prepared {
	all := make([]prepared, len(p.Requests))
	for i := range p.Requests {
		request := &p.Requests[i]
		all[i] = prepared{request, i, request.Encode(p.Address, !p.NoKeepAlive), request.Method == http.MethodHead}
	}
	return all
}

func isControl(c rune) bool { return c < ' ' || c == 0x7f }

func isToken(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(c rune) bool {
		return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c)
	})
}
