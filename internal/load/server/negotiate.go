package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"

	"golang.org/x/net/http2"

	"routebench/internal/load/figures"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/private"
	"routebench/internal/result"
)

// negotiate finds out what the server really speaks, and sends no request. One that
// speaks something else than was asked for is unsupported.
func negotiate(ctx context.Context, in *Instance) {
	t, c := in.Target, in.Client()
	defer c.Close()
	unsupported := func(reason string) { t.Log.Add(figures.Dropout{Status: result.Unsupported, Reason: reason}) }
	session, err := c.session(ctx)
	ourCertificate := c.Endpoint.TLS != nil && c.Endpoint.TLS.Certificate != nil
	var untrusted *tls.CertificateVerificationError
	switch notTLS := errors.As(err, new(tls.RecordHeaderError)); {
	case err != nil && in.Server.Ended(deathNotice) != nil:
		in.fail(ctx, err)
	case errors.Is(err, loadgen.ErrNoHTTP2) && c.Endpoint.TLS != nil:
		unsupported("was offered HTTP/2, and chose HTTP/1.1")
	case errors.Is(err, loadgen.ErrNoHTTP2):
		unsupported("does not take HTTP/2 by prior knowledge")
	case notTLS && ourCertificate:
		unsupported("was asked for TLS, and answered without it")
	case notTLS:
		in.fail(ctx, errors.New("it answered without TLS; write http:// in place of https://"))
	case errors.As(err, &untrusted) && !ourCertificate:
		in.fail(ctx, explainDistrust(untrusted))
	case err != nil:
		in.fail(ctx, explainSilence(ctx, in, &t.Log.Requests[0], nil, err))
	case t.Case.Generator != t.Case.CheckingGenerator(): // which has a TLS of its own
		t.Log.Add(figures.Facts{Session: &result.Session{Protocol: session.Protocol}})
	case ourCertificate && session.Cipher != ourCipher(): // ciphers differ in cost
		unsupported(fmt.Sprintf("chose the cipher %s, where every subject must use TLS_CIPHER, which is %s here", session.Cipher, ourCipher()))
	default:
		c.Close() // some servers take one connection at a time
		t.Log.Add(figures.Facts{Session: &session, Note: c.clientCertificateNote(ctx)})
	}
}

func ourCipher() string {
	credentials, _ := host.Throwaway() // the server was started with them
	return credentials.Cipher
}

func (c *Client) session(ctx context.Context) (result.Session, error) {
	session := result.Session{Protocol: "HTTP/1.1", UnixSocket: c.Endpoint.Socket != ""}
	if c.Endpoint.TLS == nil && !c.Endpoint.HTTP2 {
		return session, nil
	}
	if err := c.dial(ctx); err != nil {
		return session, err
	}
	if secured, ok := c.conn.(*tls.Conn); ok {
		state := secured.ConnectionState()
		session.TLSVersion, session.Cipher, session.Resumed = tls.VersionName(state.Version), tls.CipherSuiteName(state.CipherSuite), &state.DidResume
		if state.CurveID != 0 {
			session.KeyExchange = state.CurveID.String()
		}
		if c.Endpoint.HTTP2 && state.NegotiatedProtocol != http2.NextProtoTLS {
			return session, loadgen.ErrNoHTTP2
		}
	}
	if !c.Endpoint.HTTP2 {
		return session, nil
	}
	session.Protocol = "HTTP/2"
	if err := c.exchangePrefaces(ctx); err != nil && c.Endpoint.TLS != nil {
		return session, private.PublicError("it agreed to HTTP/2 in the TLS handshake, but then did not speak it: " + private.Describe(err))
	} else if err != nil { // silence too, since a server of HTTP/1.1 may wait for more
		return session, loadgen.ErrNoHTTP2
	}
	return session, nil
}
