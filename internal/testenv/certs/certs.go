// Package certs makes certificates for tests.
package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"testing"
	"time"
)

// Identity is a certificate for localhost, for a server or a client, with its key.
type Identity struct {
	CertPEM, KeyPEM []byte
	Pair            tls.Certificate
}

// Authority makes a self-signed identity that can issue others.
func Authority(t testing.TB, name string) Identity {
	t.Helper()
	return newIdentity(t, &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
}

// Issue makes an identity that expires after so long. A negative life makes one that has expired.
func (i Identity) Issue(t testing.TB, life time.Duration) Identity {
	t.Helper()
	return newIdentity(t, &x509.Certificate{Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{"localhost"}, NotAfter: time.Now().Add(life)}, &i.Pair)
}

// Pool trusts this identity alone.
func (i Identity) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(i.Pair.Leaf)
	return pool
}

func newIdentity(t testing.TB, template *x509.Certificate, issuer *tls.Certificate) (i Identity) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(err)
	if template.NotBefore = time.Now().AddDate(0, 0, -7); issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	check(err)
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	check(err)
	i.CertPEM = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	i.KeyPEM = pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey})
	i.Pair, err = tls.X509KeyPair(i.CertPEM, i.KeyPEM)
	check(err)
	return i
}
