package experiment

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"

	"routebench/internal/loadgen"
)

// TLS is what the flags say of the certificates for a URL. The strings are the paths of files in PEM.
type TLS struct {
	CACert, Cert, Key string
	Insecure          bool
}

var certificateFlags = []string{"cert", "key", "cacert"}

const mostPEM = 4 << 20

func (o *Options) accessRules() []rule {
	const empty = "--%s needs the name of a file, and is empty"
	first := o.first
	return []rule{
		{o.URLs == nil, cmp.Or(first(certificateFlags...), first("unix-socket")), "--%s needs --url"},
		{o.TLS.CACert == "", first("cacert"), empty},
		{o.TLS.Cert == "", first("cert"), empty},
		{o.TLS.Key == "", first("key"), empty},
		{slices.Contains(o.Sockets, ""), first("unix-socket"), empty},
		{slices.ContainsFunc(o.Sockets, tooLongForASocket), first("unix-socket"), "the path of --%s is longer than the system takes; give a relative path, or a shorter link to the socket"},
		{o.TLS.Cert == "", first("key"), "--%s needs --cert"},
		{o.TLS.Insecure, first("cacert"), "--insecure accepts any certificate, so give either that or --%s"},
		// One socket for two URLs would have a gate compare a server with itself.
		{len(o.Sockets) != len(o.URLs), first("unix-socket"), "--%s takes the place of a --url's host, so give one for each, in the same order"},
		{o.remote(), first("cert"), "a private key never leaves this machine, so --%s cannot go with generators on others; run routebench itself there"},
		{o.remote(), first("unix-socket"), "--%s is on this machine, so it cannot go with generators on others"},
		{o.Generator == loadgen.Wrk, first("cert", "unix-socket"), "wrk has nothing like --%s; use the built-in generator"},
	}
}

func tooLongForASocket(path string) bool { return len(path) >= len(syscall.RawSockaddrUnix{}.Path) }

func (t TLS) read() (read loadgen.TLS, err error) {
	read.Insecure = t.Insecure
	if t.CACert != "" {
		if read.Authorities, err = readPEM("--cacert", t.CACert); err != nil {
			return read, err
		} else if !x509.NewCertPool().AppendCertsFromPEM(read.Authorities) {
			return read, errors.New("--cacert: the file holds no certificate in PEM, which starts with -----BEGIN CERTIFICATE-----")
		}
	}
	if t.Cert == "" {
		return read, nil
	}
	if read.ClientCertificate, err = readPEM("--cert", t.Cert); err != nil {
		return read, err
	}
	if read.ClientKey = read.ClientCertificate; t.Key != "" {
		if read.ClientKey, err = readPEM("--key", t.Key); err != nil {
			return read, err
		}
	}
	return read, t.refusePair(read.ClientCertificate, read.ClientKey)
}

func (t TLS) refusePair(certificate, key []byte) error {
	has := func(data []byte, text string) bool { return bytes.Contains(data, []byte(text)) }
	switch _, err := tls.X509KeyPair(certificate, key); {
	case err == nil:
		return nil
	case !has(certificate, "BEGIN CERTIFICATE-"):
		return errors.New("--cert: the file holds no certificate in PEM; 'openssl x509' converts DER, and 'openssl pkcs12' a .p12 file")
	case has(key, "BEGIN ENCRYPTED") || has(key, "4,ENCRYPTED"):
		return errors.New("the private key is encrypted; give --key a decrypted one, as in --key <(openssl pkey -in key.pem)")
	case t.Key == "" && !has(key, "PRIVATE KEY-"):
		return errors.New("--cert: the file holds no private key; name that with --key")
	default:
		return fmt.Errorf("--cert and its key cannot be used: %w", err)
	}
}

// readPEM takes a pipe too, so that a key need not be on disk. Its errors leave out the path, in case that is the key itself.
func readPEM(flag, path string) (data []byte, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, mostPEM+1))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the file cannot be read: %w", flag, errors.Unwrap(err))
	} else if len(data) > mostPEM {
		return nil, fmt.Errorf("%s: the file is over %d MiB, so it is no certificate or key", flag, mostPEM>>20)
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), nil
}
