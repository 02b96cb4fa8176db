package worker

import (
	"bytes"
	"net/http"
	"net/url"

	"routebench/internal/wire"
)

// Conn hands requests to a router, one after another, as a connection would.
type Conn interface {
	Bind(Router)
	// Prepare makes a Call that any Conn of this kind takes.
	Prepare(method, target string) Call
	// Call resets the request and the response, then enters the router.
	Call(*Call)
	Response() (status int, header http.Header, body []byte)
}

// Call is a request, parsed beforehand as a server parses it before routing.
type Call struct {
	Native any // the whole request, for a Conn other than net/http's

	method, target, path, rawPath, rawQuery string
	message                                 *wire.Message // where it has headers
}

// AttachHTTP is the Service's Attach for net/http.
func AttachHTTP(call *Call, message *wire.Message) { call.message = message }

type requestBody struct{ bytes.Reader }

func (*requestBody) Close() error { return nil }

func (*httpConn) Prepare(method, target string) Call {
	call := Call{method: method, target: target, path: target}
	if parsed, err := url.ParseRequestURI(target); err == nil {
		call.path, call.rawPath, call.rawQuery = parsed.Path, parsed.RawPath, parsed.RawQuery
	}
	return call
}

type httpConn struct {
	handler http.Handler
	request http.Request
	url     url.URL
	header  http.Header
	body    requestBody
	writer  responseWriter
	_       [128]byte // keeps two processors' conns off one cache line
}

// NewHTTPConn returns the Conn for routers that are an http.Handler.
func NewHTTPConn() Conn {
	return &httpConn{
		header: http.Header{},
		writer: responseWriter{header: http.Header{}, body: make([]byte, 0, 1024)},
	}
}

type idleHandler struct{}

func (idleHandler) ServeHTTP(http.ResponseWriter, *http.Request) {}

func (c *httpConn) Bind(router Router) {
	if router.Entry == nil {
		c.handler = idleHandler{}
		return
	}
	c.handler = router.Entry.(http.Handler)
}

// Call zeroes the whole request, which is the only way to clear the private
// fields that hold its context and path values.
func (c *httpConn) Call(call *Call) {
	c.url = url.URL{}
	c.url.Path, c.url.RawPath, c.url.RawQuery = call.path, call.rawPath, call.rawQuery
	if len(c.header) > 0 {
		clear(c.header)
	}
	r := &c.request
	*r = http.Request{}
	r.Method, r.URL, r.RequestURI = call.method, &c.url, call.target
	r.Proto, r.ProtoMajor, r.ProtoMinor = "HTTP/1.1", 1, 1
	r.Header, r.Body = c.header, http.NoBody
	r.Host, r.RemoteAddr = "localhost", "127.0.0.1:49152"
	if message := call.message; message != nil {
		c.body.Reset(message.Body)
		r.Header, r.Body, r.ContentLength = message.Header, &c.body, int64(len(message.Body))
	}

	w := &c.writer
	w.status, w.body = 0, w.body[:0]
	if len(w.header) > 0 {
		clear(w.header)
	}
	c.handler.ServeHTTP(w, r)
}

func (c *httpConn) Response() (int, http.Header, []byte) {
	c.writer.WriteHeader(http.StatusOK)
	return c.writer.status, c.writer.header, c.writer.body
}

// responseWriter buffers an answer, as net/http's does.
type responseWriter struct {
	status int
	header http.Header
	body   []byte
}

func (w *responseWriter) Header() http.Header { return w.header }

func (w *responseWriter) WriteHeader(status int) {
	if w.status == 0 {
		w.status = status
	}
}

func (w *responseWriter) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	w.body = append(w.body, data...)
	return len(data), nil
}

// WriteString is here because net/http's writer has it, and spares routers a copy.
func (w *responseWriter) WriteString(text string) (int, error) {
	w.WriteHeader(http.StatusOK)
	w.body = append(w.body, text...)
	return len(text), nil
}
