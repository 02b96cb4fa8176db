package host

import (
	"errors"
	"strings"
)

const supported = "routebench sends HTTP/1.1 and HTTP/2 requests to http:// and https:// URLs"

// RefuseScheme says what to do about a URL, which may have a name, of a protocol that other load tools take.
// It is nil for any other text.
func RefuseScheme(text string) error {
	_, url := SplitName(text)
	switch scheme, _, _ := strings.Cut(strings.ToLower(url), "://"); scheme {
	case "ws", "wss":
		return errors.New("WebSocket is not supported; " + supported)
	case "grpc", "grpcs":
		return errors.New("gRPC has no scheme of its own here; " + supported + ". For a unary call, give http://HOST:PORT/package.Service/Method " +
			"with --http2, -H 'Content-Type: application/grpc', -H 'TE: trailers' and --body @FILE, where the file holds one framed message. Streaming calls are not supported")
	case "unix", "http+unix":
		return errors.New("a Unix socket has a flag of its own; write --unix-socket PATH --url http://localhost/path")
	}
	return nil
}
