package text

import (
	"net/url"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"routebench/internal/result"
)

// shortID is the whole ID where a short one would be another row's too.
func shortID(id string, rows []result.Row) string {
	short := shortName(id)
	if slices.ContainsFunc(rows, func(row result.Row) bool { return row.ID != id && shortName(row.ID) == short }) {
		return id
	}
	return short
}

// shortName keeps a URL's port, which is often all that tells it from another.
func shortName(id string) string {
	parsed, err := url.Parse(id)
	if err != nil || parsed.Port() == "" || ansi.StringWidth(id) <= widestName {
		return shorten(id, widestName)
	}
	const widestHost = 12
	server := shorten(parsed.Hostname(), widestHost) + ":" + parsed.Port()
	return server + shorten(id[len(parsed.Scheme+"://"+parsed.Host):], widestName-ansi.StringWidth(server))
}
