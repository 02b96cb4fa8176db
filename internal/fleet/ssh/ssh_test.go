package ssh

import (
	"strings"
	"testing"
)

func TestAResultNamesOnlyTheHost(t *testing.T) {
	for host, want := range map[string]string{"a": "a", "me@a.b": "a.b", "ssh://me@a:2222": "a", "ssh://[::1]:22": "[::1]", "fe80::1": "fe80::1"} {
		if got := seatAt(host).Node; got != want {
			t.Errorf("%s: %s", host, got)
		}
	}
}

func TestAHostIsNoOption(t *testing.T) {
	for _, host := range []string{"-oProxyCommand=x", "a b", "a;b", ""} {
		if err := (Hosts{GeneratorHosts: []string{host}}).Validate(); err == nil || !strings.Contains(err.Error(), "is not a host") {
			t.Errorf("%q: %v", host, err)
		}
	}
}
