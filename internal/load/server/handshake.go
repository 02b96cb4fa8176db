package server

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"routebench/internal/private"
)

// The alerts of RFC 8446 that tell causes apart.
const (
	alertHandshakeFailure     tls.AlertError = 40
	alertProtocolVersion      tls.AlertError = 70
	alertInsufficientSecurity tls.AlertError = 71
	alertInternalError        tls.AlertError = 80
	alertUnrecognizedName     tls.AlertError = 112
)

// handshake is how one went. No request follows it.
type handshake struct {
	err   error
	alert string // that the server ended it with, in the words of crypto/tls
	asked bool   // the server asked for a client certificate
	sent  *x509.Certificate
	// unlisted says that the server's request named other issuers, or other kinds of key, than those of sent.
	unlisted bool
	state    tls.ConnectionState
}

func (h handshake) endedWith(alerts ...tls.AlertError) bool {
	return slices.ContainsFunc(alerts, func(alert tls.AlertError) bool { return "tls: "+h.alert == alert.Error() })
}

func (h handshake) expired() bool { return h.sent != nil && time.Now().After(h.sent.NotAfter) }

// tryHandshake waits so long for a refusal of the client's certificate, which in TLS 1.3 comes after the client has finished.
func (c *Client) tryHandshake(ctx context.Context, config *tls.Config, wait time.Duration) (h handshake) {
	ctx, cancel := context.WithTimeout(ctx, c.Patience)
	defer cancel()
	conn, err := c.dialPeer(ctx)
	if err != nil {
		return handshake{err: err}
	}
	defer conn.Close()
	own := config.GetClientCertificate
	config.GetClientCertificate = func(request *tls.CertificateRequestInfo) (*tls.Certificate, error) {
		if h.asked = true; own == nil {
			return new(tls.Certificate), nil
		}
		pair, err := own(request)
		h.sent, h.unlisted = pair.Leaf, request.SupportsCertificate(pair) != nil
		return pair, err
	}
	secured := tls.Client(conn, config)
	if h.err = secured.HandshakeContext(ctx); h.err == nil && h.asked && secured.ConnectionState().Version >= tls.VersionTLS13 {
		_ = conn.SetReadDeadline(time.Now().Add(wait)) // it fails only on a closed connection, and then so does the read
		if _, err := secured.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
			h.err = err
		}
	}
	if remote, is := errors.AsType[*net.OpError](h.err); is && remote.Op == "remote error" {
		h.alert = strings.TrimPrefix(remote.Err.Error(), "tls: ")
	}
	h.state = secured.ConnectionState()
	return h
}

// explainHandshake says why a running server refuses TLS. It is nil unless a further handshake shows that it does.
func (c *Client) explainHandshake(ctx context.Context) error {
	if c.Endpoint.TLS == nil || c.Endpoint.TLS.Certificate != nil { // routebench set that server up
		return nil
	}
	h := c.tryHandshake(ctx, c.Endpoint.TLSConfig(), probePatience)
	var cause string
	switch {
	case h.err == nil || h.alert == "" && !h.asked:
		return nil
	case h.alert == "": // a server that asks may not insist, and may have closed for another reason
		return fmt.Errorf("the TLS handshake failed: the server asked for a client certificate, and then closed the connection (%s); check --cert and --key", private.Describe(h.err))
	case h.asked && h.sent == nil:
		cause = "the server requires a client certificate; give --cert and --key"
	case h.expired():
		cause = "the server refused the client certificate, which expired on " + h.sent.NotAfter.Format(time.DateOnly)
	case h.asked:
		cause = "the server refused the client certificate; check that it trusts the issuer of --cert, and that the file holds any intermediate certificates"
	case h.endedWith(alertHandshakeFailure, alertInsufficientSecurity, alertProtocolVersion):
		cause = c.explainMismatch(ctx, h)
	case h.endedWith(alertUnrecognizedName, alertInternalError):
		cause = "the server may have no certificate for this host name; put a name that it serves in the URL, or in -H 'Host: name'"
	default:
		cause = "the server ended it without asking for a client certificate"
	}
	return fmt.Errorf("the TLS handshake failed with the alert %q: %s", h.alert, cause)
}

// clientCertificateNote says what a running server may hold against the client, or is "". nginx finishes every
// handshake, and refuses a client with status 400, which would look like a fault in the request.
func (c *Client) clientCertificateNote(ctx context.Context) string {
	if c.Endpoint.TLS == nil || c.Endpoint.TLS.Certificate != nil {
		return ""
	}
	switch h := c.tryHandshake(ctx, c.Endpoint.TLSConfig(), 0); {
	case h.asked && h.sent == nil:
		return "the server asked for a client certificate, and got none; --cert and --key give one"
	case h.expired():
		return "the client certificate expired on " + h.sent.NotAfter.Format(time.DateOnly)
	case h.unlisted:
		return "the server asked for a client certificate from another issuer, or with another kind of key, than that of --cert"
	}
	return ""
}

// explainMismatch offers all that crypto/tls has, to learn what the server wants.
func (c *Client) explainMismatch(ctx context.Context, refused handshake) string {
	config := c.Endpoint.TLSConfig()
	// Nothing is sent over this handshake, not even the user's certificate.
	config.MinVersion, config.InsecureSkipVerify, config.GetClientCertificate = tls.VersionTLS10, true, nil
	for _, suite := range slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites()) {
		config.CipherSuites = append(config.CipherSuites, suite.ID)
	}
	switch h := c.tryHandshake(ctx, config, 0); {
	case h.err == nil && h.state.Version < tls.VersionTLS12:
		return "the server speaks only " + tls.VersionName(h.state.Version) + ", and routebench needs TLS 1.2 or 1.3"
	case refused.endedWith(alertProtocolVersion):
		return "the server takes neither TLS 1.2 nor TLS 1.3"
	case h.err == nil:
		return "the server takes none of routebench's ciphers; it wants an obsolete one, such as " + tls.CipherSuiteName(h.state.CipherSuite)
	}
	return "the server had not asked for a client certificate, so it probably shares no cipher or key exchange with routebench"
}

func explainDistrust(untrusted *tls.CertificateVerificationError) error {
	remedy := ""
	if errors.As(untrusted, new(x509.UnknownAuthorityError)) {
		remedy = "--cacert names the authority to trust, and "
	} else if errors.As(untrusted, new(x509.HostnameError)) {
		remedy = "-H 'Host: name' sets the name to verify, and "
	}
	return fmt.Errorf("its certificate is not trusted (%s); %s--insecure accepts any", private.Describe(untrusted.Err), remedy)
}
