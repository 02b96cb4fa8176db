package loadgen

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net"

	"routebench/internal/private"
)

// ErrNoHTTP2 means that a server was asked for HTTP/2 and spoke something else.
var ErrNoHTTP2 error = private.PublicError("the server does not speak HTTP/2")

// The names of protocols in TLS's handshake.
const (
	alpnHTTP1 = "http/1.1"
	alpnHTTP2 = "h2"
)

// Endpoint says where a server is, and how it is spoken to.
type Endpoint struct {
	Address string // host:port
	Socket  string // the path of a Unix socket, which is dialled in the place of Address
	TLS     *TLS   // nil for plain HTTP
	HTTP2   bool   // by prior knowledge, where there is no TLS
}

// TLS says how a server's certificate is checked. No session is ever resumed.
type TLS struct {
	ServerName string // the address's host where empty
	Insecure   bool   // accept any certificate
	// Certificate, in PEM, is the only one to trust. A server that has it was set up for
	// a comparison, so it is offered only the key exchange X25519, which all have. TLS 1.2
	// stays on offer, since Undertow gives no HTTP/2 to a client without it.
	Certificate []byte
	// Root, in DER, stands in for the system's roots on a machine that may have none.
	Root []byte
	// Authorities, in PEM, are the user's own choice of roots.
	Authorities []byte
	// ClientCertificate and ClientKey are in PEM. They must never be sent to an agent.
	ClientCertificate, ClientKey []byte
}

// Peer is what to dial.
func (e Endpoint) Peer() (network, address string) {
	if e.Socket != "" {
		return "unix", e.Socket
	}
	return "tcp", e.Address
}

// TLSConfig is nil for plain HTTP.
func (e Endpoint) TLSConfig() *tls.Config {
	if e.TLS == nil {
		return nil
	}
	host, _, _ := net.SplitHostPort(e.Address)
	config := &tls.Config{ServerName: cmp.Or(e.TLS.ServerName, host), InsecureSkipVerify: e.TLS.Insecure, NextProtos: []string{alpnHTTP1}}
	config.ClientSessionCache = forgetful{}
	if e.HTTP2 { // with both on offer, a server that lacks HTTP/2 says so plainly
		config.NextProtos = []string{alpnHTTP2, alpnHTTP1}
	}
	if e.TLS.Certificate != nil {
		config.RootCAs, config.CurvePreferences = x509.NewCertPool(), []tls.CurveID{tls.X25519}
		config.RootCAs.AppendCertsFromPEM(e.TLS.Certificate)
	}
	if e.TLS.Authorities != nil {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM(e.TLS.Authorities)
	}
	if e.TLS.ClientCertificate != nil {
		// Config.Certificates would withhold a certificate whose issuer the server does not list, and so hide why it fails.
		pair, err := tls.X509KeyPair(e.TLS.ClientCertificate, e.TLS.ClientKey)
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, err }
	}
	if root, err := x509.ParseCertificate(e.TLS.Root); err == nil {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AddCert(root)
	}
	return config
}

// Scheme is that of the endpoint's URLs.
func (e Endpoint) Scheme() string {
	if e.TLS != nil {
		return "https"
	}
	return "http"
}

// forgetful asks for tickets, as a browser does, and keeps none. Unasked, some servers
// would make them and others would not.
type forgetful struct{}

func (forgetful) Get(string) (*tls.ClientSessionState, bool) { return nil, false }
func (forgetful) Put(string, *tls.ClientSessionState)        {}
