package host

import (
	"net/url"
	"strings"

	"routebench/internal/workload/mix"
)

// Secrets implements Host. Error pages often repeat what they were sent.
func (u *URL) Secrets() []string {
	password, _ := u.url.User.Password()
	secrets := []string{password, string(u.request.Body), string(u.request.Want.Body)}
	for pair := range strings.SplitSeq(u.url.RawQuery, "&") {
		value := pair[strings.IndexByte(pair, '=')+1:]
		decoded, _ := url.QueryUnescape(value) // empty where it is malformed
		secrets = append(secrets, value, decoded)
	}
	return append(secrets, mix.SecretsIn(u.request.Header)...)
}
