package load

import (
	"maps"
	"net/http"
	"slices"

	"routebench/internal/printable"
	"routebench/internal/workload/mix"
)

// harmlessHeaders are those of a foreign server's answer whose values are kept. Any
// other may hold a token or repeat the request.
var harmlessHeaders = []string{
	"Accept-Ranges", "Cache-Control", "Connection", "Content-Encoding", "Content-Length", "Content-Type",
	"Date", "Keep-Alive", "Server", "Transfer-Encoding", "Vary",
}

func (t *target) headerLines(header http.Header) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			if name == "Set-Cookie" || t.foreign && !slices.Contains(harmlessHeaders, name) {
				value = mix.Hidden
			}
			lines = append(lines, printable.Line(name+": "+value))
		}
	}
	return lines
}
