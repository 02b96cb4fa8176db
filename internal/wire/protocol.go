package wire

// Protocol is how a server is spoken to. Its values are promised to users, in
// manifests and in a server's environment.
type Protocol string

// The protocols.
const (
	HTTP  Protocol = "http"  // HTTP/1.1
	HTTPS Protocol = "https" // HTTP/1.1 over TLS
	H2C   Protocol = "h2c"   // HTTP/2 by prior knowledge
	H2    Protocol = "h2"    // HTTP/2 over TLS
)

// The variables that tell any server what to speak. Without TLS all but the first are empty.
const (
	ProtocolVariable    = "PROTOCOL"
	CertificateVariable = "TLS_CERT"
	KeyVariable         = "TLS_KEY"
	CipherVariable      = "TLS_CIPHER"
)

// Protocols lists them all.
var Protocols = []Protocol{HTTP, HTTPS, H2C, H2}

// ProtocolOf gives the protocol that --tls and --http2 choose.
func ProtocolOf(tls, http2 bool) Protocol {
	switch {
	case tls && http2:
		return H2
	case http2:
		return H2C
	case tls:
		return HTTPS
	}
	return HTTP
}

// TLS reports whether the protocol runs over TLS.
func (p Protocol) TLS() bool { return p == HTTPS || p == H2 }

// HTTP2 reports whether the protocol is HTTP/2.
func (p Protocol) HTTP2() bool { return p == H2C || p == H2 }

// Spelled names the protocol for a reader.
func (p Protocol) Spelled() string {
	name := "HTTP/1.1"
	if p.HTTP2() {
		name = "HTTP/2"
	}
	if p.TLS() {
		return name + " over TLS"
	}
	return name + " without TLS"
}
