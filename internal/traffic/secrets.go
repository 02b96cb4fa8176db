package traffic

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/private"
)

const secretWords = `(?i:pass|pwd|secret|token|key|auth|sig|session|cookie|credential|jwt|bearer)`

var (
	secretName = regexp.MustCompile(secretWords)
	// secretValue follows such a name in JSON, a query or a form.
	secretValue = regexp.MustCompile(`(` + secretWords + `[\w.-]*(?:\\?"?\s*:|\s*=)\s*)(?:(\\?")(?:[^"\\]|\\.)*|(\[)[^\]]*|[^&\s,{}"]+)`)
)

// SoundsSecret reports whether a variable, a column or a header has a name such as "password".
func SoundsSecret(name string) bool { return secretName.MatchString(name) }

// plainHeaders are those whose values may be shown. Any other may hold a token.
var plainHeaders = []string{"Accept", "Accept-Encoding", "Accept-Language", "Cache-Control", "Content-Encoding", "Content-Type", "Host", "User-Agent"}

// SecretsIn lists the words of the other headers.
func SecretsIn(header http.Header) (secrets []string) {
	for name, values := range header {
		if !slices.Contains(plainHeaders, name) {
			secrets = append(secrets, strings.Fields(strings.Join(values, " "))...)
		}
	}
	return secrets
}

// Conceal takes secrets out of a text, as they are and as Go would quote them.
func Conceal(text string, secrets []string) string {
	const shortest = 4 // or every digit and letter would go
	// One may hold another.
	for _, secret := range slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if quoted := strconv.Quote(secret); len(secret) >= shortest {
			text = strings.NewReplacer(quoted[1:len(quoted)-1], private.Hidden, secret, private.Hidden).Replace(text)
		}
	}
	return text
}

// Secrets lists its values and cookies, in each form in which a server could repeat them.
func (s *Session) Secrets() (secrets []string) {
	for _, value := range s.Values {
		secrets = append(secrets, slices.Compact([]string{value, InPath.Escape(value), InQuery.Escape(value), InJSONString.Escape(value), InXML.Escape(value)})...)
	}
	for _, cookie := range s.Cookies {
		secrets = append(secrets, cookie.Value)
	}
	return secrets
}

// conceal takes out what a run has captured or was about to, and whatever its name marks as a secret.
func (r *Run) conceal(text []byte, uncaptured ...string) []byte {
	const enough = 64 << 10 // for any secret that starts within a quote
	if r == nil {
		return text
	}
	own := Session{Cookies: r.Cookies, Values: uncaptured}
	for _, value := range r.Values {
		own.Values = append(own.Values, string(value))
	}
	secrets := append(own.Secrets(), r.Session.Secrets()...)
	return []byte(blank(string(text[:min(len(text), enough)]), secrets))
}

func (m *Mix) blank(text string) string { return blank(text, m.Secrets) }

var credentials = regexp.MustCompile(`\b((?:Bearer|Basic) +|(?i:authorization|cookie)"?: *(?:Bearer +|Basic +)?)[\w.~+/=-]+`)

// BlankCredentials is for text that may hold the values of flows, which no one keeps once they have ended.
func BlankCredentials(text string) string {
	return credentials.ReplaceAllString(text, "$1"+private.Hidden)
}

func blank(text string, secrets []string) string {
	return secretValue.ReplaceAllString(Conceal(text, secrets), "$1$2$3"+private.Hidden)
}
