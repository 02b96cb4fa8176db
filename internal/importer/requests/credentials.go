package requests

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"routebench/internal/traffic"
)

// splitAuthority gives what stands before and after the @ in the origin of a URL.
func splitAuthority(target string) (login, host string) {
	authority := traffic.Origin.FindString(target)
	if _, rest, hasScheme := strings.Cut(authority, "://"); hasScheme {
		authority = rest
	}
	at := strings.LastIndexByte(authority, '@')
	return authority[:max(at, 0)], authority[at+1:]
}

// hostOf is empty for a path.
func hostOf(target string) string {
	_, host := splitAuthority(target)
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(host), ":80"), ":443")
}

// loginOf gives the Authorization that clients send for user:password@ in a URL, if it has that.
func loginOf(target string) string {
	login, _ := splitAuthority(target)
	if login == "" {
		return ""
	}
	if decoded, err := url.PathUnescape(login); err == nil {
		login = decoded
	}
	user, password, _ := strings.Cut(login, ":")
	return basicAuth(user, password)
}

func basicAuth(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

var (
	basicLogin   = regexp.MustCompile(`^(?i:basic)\s+([^\s:]+)(?::|\s+)(.*)`)
	basicScheme  = regexp.MustCompile(`^(?i:basic)\s+`)
	loginDivider = regexp.MustCompile(`:|\s+`)
	// instruction tells an editor to sign in or to sign the request. The secrets in it are not for the wire.
	instruction = regexp.MustCompile(`^(?i)(?:(digest)\s+[^\s=]+(?:\s+[^=\s]|:|$)|(aws|cognito|ntlm|negotiate)\s+\S+\s+\S|` +
		`(oauth2|openid)(?:$|\s+(?:client_credentials|authorization_code|device_code|password|implicit|hybrid|client|code|device)(?:\s|$)))`)
)

func isAuthorization(header string) bool {
	return header == "Authorization" || header == "Proxy-Authorization"
}

func refuseInstruction(header, value string) error {
	if !isAuthorization(header) {
		return nil
	}
	if found := instruction.FindStringSubmatch(strings.Join(strings.Fields(value), " ")); found != nil {
		return fmt.Errorf("%s: %s tells an editor to sign in, which routebench cannot do, and the secrets in it must not be sent as they are; "+
			"get a token first, and send it as in Bearer {{$processEnv TOKEN}}", header, strings.Join(found[1:], ""))
	}
	return nil
}

// encodeBasic does what the editors do with "Basic user password".
func encodeBasic(value traffic.Text) traffic.Text {
	switch login := basicLogin.FindStringSubmatch(value.Drawn(traffic.Draw{})); {
	case login == nil:
		return value
	case !value.Varies():
		return traffic.Fixed(basicAuth(login[1], login[2]))
	}
	login := slices.Clone(value)
	login[0].Literal = basicScheme.ReplaceAllString(login[0].Literal, "")
	for i := range login {
		if at := loginDivider.FindStringIndex(login[i].Literal); at != nil {
			login[i].Literal = login[i].Literal[:at[0]] + ":" + login[i].Literal[at[1]:]
			break
		}
	}
	return traffic.Fixed("Basic ").Joined(traffic.Piece{Kind: traffic.Base64, Inner: login})
}

// hasCredentials errs towards yes: any header may hold a token, but for a few such as Accept.
func hasCredentials(header http.Header, target, body string) bool {
	path, query, _ := strings.Cut(target, "?")
	return traffic.SecretsIn(header) != nil || slices.ContainsFunc(strings.Split(path, "/"), couldBeToken) || traffic.SoundsSecret(query) || traffic.SoundsSecret(body)
}

// couldBeToken knows the long segment that is all the credentials of a webhook or a bot.
func couldBeToken(segment string) bool { return len(segment) >= 16 && !plainWord.MatchString(segment) }

// destination is whom a request was written for.
type destination struct {
	host           string // empty where the file names none
	line           int
	hasCredentials func() bool
}

// withoutForeignCredentials leaves out the requests that would bring --url the credentials of another host than the file's main one.
func withoutForeignCredentials[R any](r *reading, requests []R, destinationOf func(R) destination) []R {
	counts := map[string]int{}
	for _, request := range requests {
		counts[destinationOf(request).host]++
	}
	main := r.mainHost(counts)
	switch delete(counts, ""); {
	case len(counts) < 2:
	case main == "":
		r.notes.Say("it names %d hosts, and no main one that has the most requests", len(counts))
	default:
		r.notes.Say("it names %d hosts", len(counts))
	}
	return slices.DeleteFunc(requests, func(request R) bool {
		switch to := destinationOf(request); {
		case to.host == "" || to.host == main:
		case to.hasCredentials():
			r.notes.Add("requests that may hold credentials for another host than the main one, left out (give them the same host to send them)", to.line, "")
			return true
		default:
			r.notes.Add("requests for another host than the main one, sent to --url too", to.line, "")
		}
		return false
	})
}

// mainHost is that of --url if the file names it, or else the one with the most requests. A tie gives none,
// and so does a majority of requests without a host, which are written for --url.
func (r *reading) mainHost(counts map[string]int) (main string) {
	if len(r.URLs) == 1 && counts[hostOf(r.URLs[0])] > 0 {
		return hostOf(r.URLs[0])
	}
	most := 0
	for host, count := range counts {
		if count > most {
			main, most = host, count
		} else if count == most {
			main = ""
		}
	}
	return main
}
