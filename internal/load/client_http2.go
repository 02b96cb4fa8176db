package load

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"os"

	"routebench/internal/loadgen"
)

func (c *client) askInHTTP2(ctx context.Context, request *loadgen.Request, keepAlive bool) (*response, error) {
	if c.http2 == nil {
		c.http2 = &http.Transport{DialContext: c.dialer, TLSClientConfig: c.TLSConfig(), Protocols: new(http.Protocols), DisableCompression: true}
		c.http2.Protocols.SetHTTP2(true)
		c.http2.Protocols.SetUnencryptedHTTP2(true)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.patience, os.ErrDeadlineExceeded)
	defer cancel()
	asked, err := http.NewRequestWithContext(ctx, request.Method, "", bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	asked.Host, asked.Close = cmp.Or(request.Header.Get("Host"), c.Address), !keepAlive
	asked.URL = &url.URL{Scheme: c.Scheme(), Host: c.Address, Opaque: "//" + asked.Host + request.Target} // sent as it is
	asked.Header["User-Agent"] = nil                                                                      // as under load
	maps.Copy(asked.Header, request.Header)
	raw, err := c.http2.RoundTrip(asked)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer raw.Body.Close()
	if raw.ProtoMajor != 2 {
		return nil, loadgen.ErrNoHTTP2
	}
	got := &response{status: raw.StatusCode, header: raw.Header}
	if got.body, err = c.readBody(raw.Body); err != nil {
		return got, cmp.Or(context.Cause(ctx), err)
	}
	return got, nil
}
