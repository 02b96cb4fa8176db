package load

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"time"

	"routebench/internal/loadgen"
)

// MaxBody is the most that is read of an answer when it is verified.
const MaxBody = 64 << 20

// client asks a server one thing at a time, outside any timing. It reads with
// net/http, so verification does not rest on the generator's own reader.
type client struct {
	loadgen.Endpoint
	patience time.Duration // for each answer

	conn   net.Conn
	in     *bufio.Reader
	forget func() bool
	http2  *http.Transport
}

// response is an answer with its whole body.
type response struct {
	status int
	header http.Header // as sent, including what frames the body
	body   []byte
	closes bool
}

// ask sends a request, on the open connection if there is one.
func (c *client) ask(ctx context.Context, request *loadgen.Request, keepAlive bool) (*response, error) {
	if c.HTTP2 {
		return c.askInHTTP2(ctx, request, keepAlive)
	}
	if err := c.write(ctx, request.Encode(c.Address, keepAlive)); err != nil {
		return nil, err
	}
	got, err := c.read(request.Method)
	if err != nil || got.closes || !keepAlive {
		c.close()
	}
	return got, err
}

func (c *client) dial(ctx context.Context) error {
	dialer := &net.Dialer{Timeout: c.patience}
	dial := dialer.DialContext
	if c.TLS != nil {
		dial = (&tls.Dialer{NetDialer: dialer, Config: c.TLSConfig()}).DialContext
	}
	conn, err := dial(ctx, "tcp", c.Address)
	if err == nil {
		c.conn, c.in, c.forget = conn, bufio.NewReader(conn), context.AfterFunc(ctx, func() { conn.Close() })
	}
	return err
}

func (c *client) write(ctx context.Context, data []byte) (err error) {
	if c.conn == nil {
		if err := c.dial(ctx); err != nil {
			return err
		}
	}
	if err = c.conn.SetDeadline(time.Now().Add(c.patience)); err == nil {
		_, err = c.conn.Write(data)
	}
	return err
}

// read returns the next final answer. Where its body breaks off, it returns
// what came together with the error.
func (c *client) read(method string) (*response, error) {
	for {
		raw, err := http.ReadResponse(c.in, &http.Request{Method: method})
		if err != nil {
			return nil, err
		}
		if raw.StatusCode < 200 && raw.StatusCode != http.StatusSwitchingProtocols {
			continue
		}
		got := &response{status: raw.StatusCode, header: raw.Header, closes: raw.Close}
		if len(raw.TransferEncoding) > 0 {
			got.header["Transfer-Encoding"] = raw.TransferEncoding
		}
		if got.body, err = io.ReadAll(io.LimitReader(raw.Body, MaxBody)); len(got.body) == MaxBody {
			got.closes = true
			c.conn.Close() // or closing the body would read it to its end
		}
		raw.Body.Close()
		return got, err
	}
}

func (c *client) close() {
	if c.http2 != nil {
		c.http2.CloseIdleConnections()
	}
	if c.conn != nil {
		c.forget()
		c.conn.Close()
		c.conn = nil
	}
}
