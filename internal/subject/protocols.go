package subject

import (
	"fmt"
	"slices"

	"routebench/internal/suggest"
	"routebench/internal/wire"
)

// Speaks reports whether the subject's server has a protocol. Where a Go
// subject's manifest does not say, it has what the harness can give it.
func (m Manifest) Speaks(protocol wire.Protocol) bool {
	if m.Protocols == nil && m.isAdapter() {
		return !protocol.HTTP2() || m.RequestType == "net/http"
	}
	return protocol == wire.HTTP || slices.Contains(m.Protocols, string(protocol))
}

func (m *Manifest) validateProtocols() error {
	var known []string
	for _, protocol := range wire.Protocols {
		known = append(known, string(protocol))
	}
	for _, name := range m.Protocols {
		if !slices.Contains(known, name) {
			return fmt.Errorf("protocols: there is no protocol %q%s", name, suggest.Hint(name, known))
		}
	}
	return nil
}
