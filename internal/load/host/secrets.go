package host

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Hidden stands for what a result leaves out, since results get shared.
const Hidden = "…"

// Conceal takes what the user sent out of a quoted answer, as error pages often
// repeat it.
func (u *URL) Conceal(text string) string {
	const shortest = 4 // or every digit and letter would go
	for _, secret := range u.secrets() {
		if quoted := strconv.Quote(secret); len(secret) >= shortest {
			text = strings.ReplaceAll(text, quoted[1:len(quoted)-1], Hidden)
		}
	}
	return text
}

// secrets come longest first, since one may hold another.
func (u *URL) secrets() []string {
	password, _ := u.url.User.Password()
	secrets := []string{password, string(u.request.Body), string(u.request.Want.Body)}
	for pair := range strings.SplitSeq(u.url.RawQuery, "&") {
		value := pair[strings.IndexByte(pair, '=')+1:]
		decoded, _ := url.QueryUnescape(value) // empty where it is malformed
		secrets = append(secrets, value, decoded)
	}
	for name, values := range u.request.Header {
		if name != "Host" && name != "Content-Type" && name != "Accept" {
			secrets = append(secrets, strings.Fields(strings.Join(values, " "))...)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return secrets
}
