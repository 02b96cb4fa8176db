package host

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/wire"
)

// Credentials are what subjects serve TLS with.
type Credentials struct {
	Certificate, Key []byte // in PEM; the key is PKCS #8
	// Cipher is the one that crypto/tls asks for first, which depends on the CPU. It
	// offers all of TLS 1.3's, so only a server can keep to one.
	Cipher string
}

const serverName = "localhost"

// Throwaway gives the credentials of this run, which nothing else trusts.
var Throwaway = sync.OnceValues(func() (c Credentials, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return c, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: serverName}, DNSNames: []string{serverName},
		NotBefore: time.Now().AddDate(-1, 0, 0), NotAfter: time.Now().AddDate(1, 0, 0), // other machines' clocks may be off
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, errCertificate := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	private, errKey := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(errCertificate, errKey); err != nil {
		return c, err
	}
	c.Certificate = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	c.Key = pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})
	c.Cipher, err = preferredCipher(c.Client(), tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: key})
	return c, err
})

// Client trusts these credentials alone.
func (c Credentials) Client() *loadgen.TLS {
	return &loadgen.TLS{ServerName: serverName, Certificate: c.Certificate}
}

// preferredCipher shakes hands in memory.
func preferredCipher(trust *loadgen.TLS, certificate tls.Certificate) (string, error) {
	ours, theirs := net.Pipe()
	defer ours.Close()
	server := tls.Server(theirs, &tls.Config{Certificates: []tls.Certificate{certificate}, SessionTicketsDisabled: true})
	go server.HandshakeContext(context.Background()) //nolint:errcheck // the client meets the same failure
	client := tls.Client(ours, loadgen.Endpoint{TLS: trust}.TLSConfig())
	err := client.HandshakeContext(context.Background())
	return tls.CipherSuiteName(client.ConnectionState().CipherSuite), err
}

// setProtocol tells the server what to speak, and routebench how to reach it.
func (s *process) setProtocol(protocol wire.Protocol, given *Credentials, variables map[string]string) error {
	variables[wire.ProtocolVariable] = string(protocol)
	variables[wire.CertificateVariable], variables[wire.KeyVariable], variables[wire.CipherVariable] = "", "", ""
	if s.endpoint.HTTP2 = protocol.HTTP2(); !protocol.TLS() {
		return nil
	}
	credentials, err := Throwaway()
	credentials = *cmp.Or(given, &credentials)
	certificate, key := filepath.Join(s.scratch, "certificate.pem"), filepath.Join(s.scratch, "key.pem")
	variables[wire.CertificateVariable], variables[wire.KeyVariable], variables[wire.CipherVariable] = certificate, key, credentials.Cipher
	s.endpoint.TLS = credentials.Client()
	return errors.Join(err, os.WriteFile(certificate, credentials.Certificate, 0o600), os.WriteFile(key, credentials.Key, 0o600))
}
