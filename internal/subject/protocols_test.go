package subject

import (
	"slices"
	"strings"
	"testing"

	"routebench/internal/wire"
)

func TestWhatASubjectSpeaks(t *testing.T) {
	const server, adapter = "name = 'a'\nstart = ['./a']\n", "name = 'a'\nmodule = 'example.com/a'\n"
	for manifest, want := range map[string][]wire.Protocol{
		server:                                {wire.HTTP},
		server + "protocols = ['h2c']":        {wire.HTTP, wire.H2C},
		adapter:                               wire.Protocols,
		adapter + "request_type = 'fasthttp'": {wire.HTTP, wire.HTTPS},
		adapter + "protocols = []":            {wire.HTTP},
	} {
		m, err := parseManifest([]byte(manifest), "subject.toml")
		got := slices.DeleteFunc(slices.Clone(wire.Protocols), func(p wire.Protocol) bool { return !m.Speaks(p) })
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q speaks %v, %v", manifest, got, err)
		}
	}
	if _, err := parseManifest([]byte(server+"protocols = ['h3']"), "subject.toml"); err == nil || !strings.Contains(err.Error(), `no protocol "h3"`) {
		t.Errorf("got %v", err)
	}
}
