//go:build !go1.24

package worker

import "net/http"

// allowH2C leaves the server to HTTP/1.1, since this net/http has HTTP/2 only over TLS.
func allowH2C(*http.Server) {}
