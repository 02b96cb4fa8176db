package server

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"os"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/private"
	"routebench/internal/traffic"
)

const errLongHead = private.PublicError("over 256 KiB of headers")

// Client asks a server one thing at a time, outside any timing. It reads with
// net/http, so verification does not rest on the generator's own reader.
type Client struct {
	Endpoint loadgen.Endpoint
	site     Site
	Patience time.Duration // for each answer
	readsOn  bool          // past traffic.MaxBody, to see whether a body ends
	answered bool          // it has had an answer
	// onWrite is called for each write that is sent. Where it is set, no write is ever repeated.
	onWrite func()

	lastEvent int // of the request in hand
	conn      net.Conn
	In        *bufio.Reader
	limit     *io.LimitedReader // under In
	forget    func() bool
	http2     *http.ClientConn
}

// Response is an answer with its whole body.
type Response struct {
	Status int
	Header http.Header // as sent, including what frames the body
	Body   []byte
	closes bool
	events traffic.Events
}

// takeTrailers puts the only one that is judged among the headers.
func (r *Response) takeTrailers(trailers http.Header) {
	for _, value := range trailers.Values(traffic.GRPCHeader) {
		r.Header.Add(traffic.GRPCHeader, value)
	}
}

// Ask sends a request, on the open connection if there is one.
func (c *Client) Ask(ctx context.Context, request *traffic.Request, keepAlive bool) (*Response, error) {
	if c.guards(request) {
		c.Close() // the server may be closing a used connection
	}
	if c.lastEvent = request.Want.Events; c.Endpoint.HTTP2 {
		return c.askInHTTP2(ctx, request, keepAlive)
	}
	if err := c.ready(ctx); err != nil {
		return nil, err
	}
	c.noteSend(request)
	// A server may answer before it has read the whole request, and then read no more (RFC 9112, section 9.5).
	written := make(chan error)
	go func(conn net.Conn, data []byte) {
		_, err := conn.Write(data)
		written <- err
	}(c.conn, request.Encode(c.Endpoint.Address, keepAlive))
	got, err := c.Read(request.Method)
	_ = c.conn.SetWriteDeadline(time.Now()) // it fails only on a closed connection, which ends the write too
	if cutShort := <-written != nil; cutShort || err != nil || got.closes || !keepAlive {
		c.Close()
	}
	return got, err
}

func (c *Client) guards(request *traffic.Request) bool { return c.onWrite != nil && request.IsWrite() }

func (c *Client) noteSend(request *traffic.Request) {
	if c.guards(request) {
		c.onWrite()
	}
}

// AskAgainIfClosed asks twice where the server closed a used connection without notice, as it may,
// or where routebench was stopped meanwhile. It also says how long the answer took.
func (c *Client) AskAgainIfClosed(ctx context.Context, request *traffic.Request) (got *Response, took time.Duration, err error) {
	for range 2 {
		sent := time.Now()
		got, err = c.Ask(ctx, request, true)
		took = time.Since(sent)
		closed := got == nil && c.answered && !errors.Is(err, os.ErrDeadlineExceeded)
		if wasStopped := took > c.Patience+time.Second && (got == nil || got.events.Framing == traffic.NoStream); err == nil || c.guards(request) || !closed && !wasStopped {
			break
		}
		c.Close()
	}
	c.answered = c.answered || err == nil
	return got, took, err
}

func (c *Client) dialPeer(ctx context.Context) (net.Conn, error) {
	network, address := c.Endpoint.Peer()
	return c.site.Dial(ctx, network, address)
}

func (c *Client) connect(ctx context.Context) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Patience)
	defer cancel()
	conn, err := c.dialPeer(ctx)
	if err != nil || c.Endpoint.TLS == nil {
		return conn, err
	}
	secured := tls.Client(conn, c.Endpoint.TLSConfig())
	if err := secured.HandshakeContext(ctx); err != nil {
		conn.Close()
		return nil, err
	}
	return secured, nil
}

func (c *Client) dial(ctx context.Context) error {
	conn, err := c.connect(ctx)
	if err == nil {
		c.limit = &io.LimitedReader{R: conn, N: math.MaxInt64}
		c.conn, c.In, c.forget = conn, bufio.NewReader(c.limit), context.AfterFunc(ctx, func() { conn.Close() })
	}
	return err
}

// ready dials if need be, and starts the wait for an answer.
func (c *Client) ready(ctx context.Context) error {
	if c.conn == nil {
		if err := c.dial(ctx); err != nil {
			return err
		}
	}
	return c.conn.SetDeadline(time.Now().Add(c.Patience))
}

// Write sends bytes as they are.
func (c *Client) Write(ctx context.Context, data []byte) (err error) {
	if err = c.ready(ctx); err == nil {
		_, err = c.conn.Write(data)
	}
	return err
}

// Read returns the next final answer. Where its body breaks off, it returns
// what came together with the error.
func (c *Client) Read(method string) (*Response, error) {
	for {
		c.limit.N = loadgen.MaxHead
		raw, err := http.ReadResponse(c.In, &http.Request{Method: method})
		if err != nil && c.limit.N == 0 {
			return nil, errLongHead
		} else if err != nil {
			return nil, err
		}
		c.limit.N = math.MaxInt64
		if raw.StatusCode < 200 && raw.StatusCode != http.StatusSwitchingProtocols {
			continue
		}
		got := &Response{Status: raw.StatusCode, Header: raw.Header, closes: raw.Close}
		if len(raw.TransferEncoding) > 0 {
			got.Header["Transfer-Encoding"] = raw.TransferEncoding
		}
		renew := func() { _ = c.conn.SetDeadline(time.Now().Add(c.Patience)) } // it fails only on a closed connection
		if whole, failed := c.readBody(got, raw.Body, renew); !whole {
			err = failed
			got.closes = true
			c.conn.Close() // or closing the body would read it to its end
		}
		raw.Body.Close()
		got.takeTrailers(raw.Trailer)
		return got, err
	}
}

// Close ends the connection. The next request opens another.
func (c *Client) Close() {
	if c.http2 != nil {
		c.http2.Close()
		c.http2 = nil
	}
	if c.conn != nil {
		c.forget()
		c.conn.Close()
		c.conn = nil
	}
}
