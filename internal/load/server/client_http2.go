package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/net/http2"

	"routebench/internal/loadgen"
	"routebench/internal/traffic"
)

func (c *Client) askInHTTP2(ctx context.Context, request *traffic.Request, keepAlive bool) (*Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(c.Patience, func() { cancel(os.ErrDeadlineExceeded) })
	defer deadline.Stop()
	if err := c.readyForHTTP2(ctx); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	var sent atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})
	asked, err := http.NewRequestWithContext(ctx, request.Method, "", bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	asked.Host, asked.Close = cmp.Or(request.Header.Get("Host"), c.Endpoint.Address), !keepAlive
	asked.URL = &url.URL{Scheme: c.Endpoint.Scheme(), Host: c.Endpoint.Address, Opaque: "//" + asked.Host + request.Target} // sent as it is
	asked.Header["User-Agent"] = nil                                                                                        // as under load
	maps.Copy(asked.Header, request.Header)
	raw, err := c.http2.RoundTrip(asked)
	if sent.Load() || err == nil {
		c.noteSend(request)
	}
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer raw.Body.Close()
	if raw.ProtoMajor != 2 {
		return nil, loadgen.ErrNoHTTP2
	}
	got := &Response{Status: raw.StatusCode, Header: raw.Header}
	if _, err = c.readBody(got, raw.Body, func() { deadline.Reset(c.Patience) }); err != nil {
		return got, cmp.Or(context.Cause(ctx), err)
	}
	got.takeTrailers(raw.Trailer)
	return got, nil
}

// readyForHTTP2 keeps to one connection, since a whole Transport repeats requests unseen.
func (c *Client) readyForHTTP2(ctx context.Context) (err error) {
	if c.http2 != nil && c.http2.Available() > 0 {
		return nil
	}
	c.Close()
	transport := &http.Transport{
		DialContext:     func(ctx context.Context, _, _ string) (net.Conn, error) { return c.dialPeer(ctx) },
		TLSClientConfig: c.Endpoint.TLSConfig(), Protocols: new(http.Protocols),
		DisableCompression: true, MaxResponseHeaderBytes: loadgen.MaxHead,
	}
	transport.Protocols.SetHTTP2(true)
	transport.Protocols.SetUnencryptedHTTP2(true)
	c.http2, err = transport.NewClientConn(ctx, c.Endpoint.Scheme(), c.Endpoint.Address)
	return err
}

func (c *Client) exchangePrefaces(ctx context.Context) error {
	preface := bytes.NewBufferString(http2.ClientPreface)
	_ = http2.NewFramer(preface, nil).WriteSettings() // a buffer cannot fail
	if err := c.Write(ctx, preface.Bytes()); err != nil {
		return err
	}
	first, err := http2.ReadFrameHeader(c.In)
	if err == nil && first.Type != http2.FrameSettings {
		return errors.New("its first frame is not SETTINGS")
	}
	return err
}
