//go:build unix

package fleet

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"testing"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/testenv/certs"
)

func TestGeneratorsTrustTheUsersAuthorityAndGetNothingElseOfItsFile(t *testing.T) {
	authority := certs.Authority(t, "ours")
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{authority.Issue(t, time.Hour).Pair}}
	server.StartTLS()
	defer server.Close()
	f, plan := open(t, config(t, processes{generators: 2})), planFor(server.Listener.Addr().String())
	plan.TLS = &loadgen.TLS{ServerName: "localhost", Authorities: slices.Concat(authority.CertPEM, authority.KeyPEM)}
	if got, _ := follow(t, connect(t, f, plan), loadgen.Schedule{Rate: 200, Window: 100 * time.Millisecond}); got.Right != 20 {
		t.Errorf("got %+v, want 20 correct responses", got.Counts)
	}
	sent := plan.Endpoint
	if err := f.trust(t.Context(), &sent); err != nil || !reflect.DeepEqual(sent.TLS, &loadgen.TLS{ServerName: "localhost", Root: authority.Pair.Leaf.Raw}) {
		t.Errorf("generators get %+v, with %v", sent.TLS, err)
	}
}
