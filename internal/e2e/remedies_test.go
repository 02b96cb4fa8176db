package e2e

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"routebench/internal/result"
	"routebench/internal/testenv"
)

func TestWhatWentWrongWithAURLHasItsRemedy(t *testing.T) {
	t.Parallel()
	large := "@" + writeFile(t, "large", strings.Repeat("x", 30<<20))
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	plain, onlyHTTP2 := (*httptest.Server).Start, new(http.Protocols)
	onlyHTTP2.SetUnencryptedHTTP2(true)
	for says, c := range map[string]struct {
		handler http.HandlerFunc
		start   func(*httptest.Server)
		args    []string
	}{
		"--insecure":                 {status(200), (*httptest.Server).StartTLS, nil},
		"add --http2":                {status(200), func(s *httptest.Server) { s.Config.Protocols = onlyHTTP2; s.Start() }, nil},
		"--expect-status 204":        {status(204), plain, nil},
		"redirects are not followed": {status(301), plain, nil},
		"so large a body":            {status(413), plain, []string{"--body", large}},
		"had not ended": {func(w http.ResponseWriter, r *http.Request) {
			for ; r.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
				_, _ = io.WriteString(w, "data: more\n\n")
				_ = http.NewResponseController(w).Flush()
			}
		}, plain, nil},
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewUnstartedServer(c.handler)
			server.Config.ErrorLog = log.New(io.Discard, "", 0)
			c.start(server)
			defer server.Close()
			outcome := testenv.Run(t, append([]string{"load", server.URL, "--json"}, c.args...)...)
			if row := outcome.Document(t).Results[0]; !strings.Contains(row.Reason, says) || row.Problems[0].Kind == result.ProblemCrash {
				t.Errorf("%s: %+v", row.Reason, row.Problems)
			}
		})
	}
}

func TestAServerMayEchoALargeBodyAsItReads(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex()
		_, _ = io.Copy(w, r.Body)
	}))
	defer server.Close()
	large := "@" + writeFile(t, "large", strings.Repeat("x", 30<<20))
	outcome := testenv.Run(t, "load", server.URL, "--body", large, "--expect-body", large, "-c", "1", "-d", "40ms", "--rounds", "2", "--warmup", "1ms", "--timeout", "60s", "--json")
	if row := outcome.Document(t).Results[0]; row.Status != result.OK || row.Iterations == 0 {
		t.Errorf("got %+v", row)
	}
}

func TestTheServersNameFollowsTheHostHeader(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.TLS.ServerName) }))
	server.TLS = &tls.Config{}
	server.StartTLS()
	defer server.Close()
	if row := quickLoad(t, "--url", server.URL, "-H", "Host: shop.example:8443", "--insecure", "--expect-body", "shop.example").Results[0]; row.Status != result.OK {
		t.Error(row.Reason)
	}
}

func TestTheTerminalKeepsAURLsPort(t *testing.T) {
	t.Parallel()
	var args []string
	for range 2 {
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		defer server.Close()
		args = append(args, server.URL+"/api/v1/a/long/path")
	}
	outcome := testenv.Run(t, append([]string{"load", "-c", "2", "-d", "40ms", "--rounds", "2"}, args...)...)
	for _, url := range args {
		if server := strings.Split(url, "/")[2]; !strings.Contains(outcome.Stdout, " "+server+"/") {
			t.Errorf("no row shows %s\n%s", server, outcome.Stdout)
		}
	}
}
