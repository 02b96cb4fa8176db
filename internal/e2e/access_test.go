package e2e

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"routebench/internal/result"
	"routebench/internal/testenv"
	"routebench/internal/testenv/certs"
)

func greet(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"state":"paid"}`) }

// serveTLS gives a URL by the name in the server's certificate.
func serveTLS(t *testing.T, config *tls.Config, handler http.HandlerFunc) string {
	server := httptest.NewUnstartedServer(handler)
	config.NextProtos = []string{"h2", "http/1.1"}
	server.TLS, server.EnableHTTP2, server.Config.ErrorLog = config, true, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}

func pemFile(t *testing.T, blocks ...[]byte) string {
	path := filepath.Join(t.TempDir(), "file.pem")
	if err := os.WriteFile(path, slices.Concat(blocks...), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func loadBriefly(t *testing.T, args ...string) testenv.Outcome {
	t.Helper()
	return testenv.Run(t, append([]string{"load", "-d", "40ms", "--rounds", "2", "--warmup", "10ms", "-c", "2"}, args...)...)
}

// inEveryClient loads by each generator in each protocol, and wants only correct responses.
func inEveryClient(t *testing.T, args ...string) (rows []result.Row) {
	t.Helper()
	generators := []string{"portable"}
	if runtime.GOOS == "linux" {
		generators = append(generators, "epoll")
	}
	for _, generator := range generators {
		for _, protocol := range []string{"--http2=false", "--http2"} {
			row := loadBriefly(t, append([]string{"--json", "--generator", generator, protocol}, args...)...).Document(t).Results[0]
			if row.Status != result.OK || row.Iterations == 0 || row.Load.Requests.Right+row.Load.Requests.Unanswered != row.Load.Requests.Sent {
				t.Fatalf("%s, %s: %s %s, with %+v", generator, protocol, row.Status, row.Reason, row.Load)
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func TestAClientCertificateIsPresentedAndNeverSaved(t *testing.T) {
	t.Parallel()
	authority := certs.Authority(t, "ours")
	server, client := authority.Issue(t, time.Hour), authority.Issue(t, time.Hour)
	url := serveTLS(t, &tls.Config{Certificates: []tls.Certificate{server.Pair}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: authority.Pool()}, greet)
	args := []string{url, "--cacert", pemFile(t, authority.CertPEM), "--expect-contains", "paid"}
	for _, row := range inEveryClient(t, append(args, "--cert", pemFile(t, client.CertPEM), "--key", pemFile(t, client.KeyPEM))...) {
		if row.Notes != nil {
			t.Errorf("a sound certificate got the notes %q", row.Notes)
		}
	}

	out := t.TempDir()
	outcome := loadBriefly(t, append(args, "--cert", pemFile(t, client.KeyPEM, client.CertPEM), "--out", out)...)
	if outcome.Status != 0 {
		t.Fatal(outcome.Stdout, outcome.Stderr)
	}
	written := []byte(outcome.Stdout + outcome.Stderr)
	for _, name := range []string{result.DocumentName, result.PageName} {
		file, err := os.ReadFile(filepath.Join(out, name))
		if err != nil {
			t.Fatal(err)
		}
		written = append(written, file...)
	}
	const encodedDashes = "LS0tLS1CRUdJ" // how PEM starts in JSON's encoding of bytes
	for _, piece := range append(bytes.Fields(slices.Concat(client.KeyPEM, client.CertPEM, authority.CertPEM)), []byte(encodedDashes)) {
		if len(piece) > 8 && bytes.Contains(written, piece) {
			t.Errorf("%s was written", piece)
		}
	}
}

func TestAFailedHandshakeNamesItsCause(t *testing.T) {
	t.Parallel()
	authority := certs.Authority(t, "ours")
	identity := func(i certs.Identity) []string { return []string{"--cert", pemFile(t, i.CertPEM, i.KeyPEM)} }
	foreign, expired := identity(certs.Authority(t, "theirs").Issue(t, time.Hour)), identity(authority.Issue(t, -time.Hour))
	server, trust := authority.Issue(t, time.Hour), pemFile(t, authority.CertPEM)
	const strict, lax = tls.RequireAndVerifyClientCert, tls.RequestClientCert
	for name, test := range map[string]struct {
		config *tls.Config
		args   []string
		want   string
	}{
		"none":            {&tls.Config{ClientAuth: strict}, nil, "the server requires a client certificate; give --cert and --key"},
		"none in HTTP/2":  {&tls.Config{ClientAuth: strict}, []string{"--http2"}, "the server requires a client certificate"},
		"none in TLS 1.2": {&tls.Config{ClientAuth: strict, MaxVersion: tls.VersionTLS12}, nil, "the server requires a client certificate"},
		"foreign":         {&tls.Config{ClientAuth: strict}, foreign, "the server refused the client certificate; check that it trusts the issuer"},
		"expired":         {&tls.Config{ClientAuth: strict}, expired, "the server refused the client certificate, which expired on"},
		"old cipher": {
			&tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256}},
			nil, "takes none of routebench's ciphers; it wants an obsolete one, such as TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256",
		},
		"old version": {&tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS11}, nil, "the server speaks only TLS 1.1"},
		"other name":  {&tls.Config{}, []string{"-H", "Host: other.test"}, "-H 'Host: name' sets the name to verify"},
		// nginx finishes the handshake, and refuses with a status.
		"none, by status":    {&tls.Config{ClientAuth: lax}, nil, "The server asked for a client certificate, and got none"},
		"foreign, by status": {&tls.Config{ClientAuth: lax}, foreign, "asked for a client certificate from another issuer"},
		"expired, by status": {&tls.Config{ClientAuth: lax}, expired, "The client certificate expired on"},
	} {
		test.config.Certificates, test.config.ClientCAs = []tls.Certificate{server.Pair}, authority.Pool()
		url := serveTLS(t, test.config, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadRequest) })
		outcome := loadBriefly(t, append(test.args, url, "--cacert", trust)...)
		if outcome.Status != 3 || !strings.Contains(strings.Join(strings.Fields(outcome.Stdout), " "), test.want) {
			t.Errorf("%s: exit status %d, and want %q\n%s%s", name, outcome.Status, test.want, outcome.Stdout, outcome.Stderr)
		}
	}
}

func TestAServiceOnAUnixSocket(t *testing.T) {
	t.Parallel()
	folder, err := os.MkdirTemp("", "socket") // the path of t.TempDir may be too long
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "s")
	listener, err := net.Listen("unix", path)
	if err != nil {
		t.Fatal(err)
	}
	server := &http.Server{Protocols: new(http.Protocols), Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Host) })}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	go func() { _ = server.Serve(listener) }()
	defer server.Close()
	for _, row := range inEveryClient(t, "http://shop.localhost/", "--unix-socket", path, "--expect-body", "shop.localhost", "--no-keepalive") {
		if !row.Load.Session.UnixSocket {
			t.Errorf("the session is %+v", row.Load.Session)
		}
	}
}

func TestChecksReadBrotliAndZstd(t *testing.T) {
	t.Parallel()
	identity := certs.Authority(t, "ours").Issue(t, time.Hour)
	var inBrotli bytes.Buffer
	body, compressor := []byte(`{"state":"paid","note":"`+strings.Repeat("again ", 500)+`"}`), brotli.NewWriter(&inBrotli)
	_, _ = compressor.Write(body)
	_ = compressor.Close()
	encoder, _ := zstd.NewWriter(nil)
	for coding, encoded := range map[string][]byte{"br": inBrotli.Bytes(), "zstd": encoder.EncodeAll(body, nil)} {
		url := serveTLS(t, &tls.Config{Certificates: []tls.Certificate{identity.Pair}}, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", coding)
			_, _ = w.Write(encoded)
		})
		args := []string{url, "--insecure", "-H", "Accept-Encoding: gzip, deflate, br, zstd", "--expect-contains", "again again", "--expect-json"}
		inEveryClient(t, append(args, `/state "paid"`)...)
		if row := loadBriefly(t, append(args, `/state "open"`, "--json")...).Document(t).Results[0]; row.Status != result.Wrong {
			t.Errorf("%s: another value is %s", coding, row.Status)
		}
	}
}

func TestWhatCannotReachAServiceIsRefused(t *testing.T) {
	t.Parallel()
	const secure, plain = "https://localhost:1", "http://localhost:1"
	one, other := certs.Authority(t, "one"), certs.Authority(t, "other")
	cert, both := pemFile(t, one.CertPEM), pemFile(t, one.CertPEM, one.KeyPEM)
	encrypted := pemFile(t, pem.EncodeToMemory(&pem.Block{Type: "ENCRYPTED PRIVATE KEY", Bytes: []byte("ciphertext")}))
	for want, args := range map[string][]string{
		"WebSocket is not supported; routebench sends HTTP/1.1 and HTTP/2": {"ws://localhost:1"},
		"--url: WebSocket is not supported":                                {"--url", "chat=wss://localhost:1"},
		"For a unary call, give http://":                                   {"grpc://localhost:1"},
		"a Unix socket has a flag of its own":                              {"unix:///shop.sock"},
		"--key needs --cert":                                               {secure, "--key", both},
		"holds no private key":                                             {secure, "--cert", cert},
		"does not match":                                                   {secure, "--cert", cert, "--key", pemFile(t, other.KeyPEM)},
		"the private key is encrypted":                                     {secure, "--cert", cert, "--key", encrypted},
		"--key: the file cannot be read":                                   {secure, "--cert", cert, "--key=" + string(one.KeyPEM)},
		"--cacert: the file holds no certificate":                          {secure, "--cacert", pemFile(t, one.KeyPEM)},
		"--cert is for TLS":                                                {plain, "--cert", both},
		"give either that or --cacert":                                     {secure, "--cacert", cert, "--insecure"},
		"give one for each":                                                {"a=" + plain, "b=" + plain, "--unix-socket", "s"},
		"longer than the system takes":                                     {plain, "--unix-socket", strings.Repeat("s", 200)},
		"a private key never leaves this machine":                          {secure, "--cert", both, "--generator-hosts", "localhost"},
	} {
		outcome := loadBriefly(t, append(args, "--dry-run")...)
		if outcome.Status != 2 || !strings.Contains(outcome.Stderr, want) || strings.Contains(outcome.Stderr, "PRIVATE KEY") {
			t.Errorf("exit status %d, and want %q: %s", outcome.Status, want, outcome.Stderr)
		}
	}
}
