package host

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/loadgen"
	"routebench/internal/private"
	"routebench/internal/result"
	"routebench/internal/route"
	"routebench/internal/traffic"
)

// URL is a server that routebench did not start.
type URL struct {
	ID       string // its name, or else Public
	Public   string // the URL without its credentials and query, and with its path marked as private
	url      *url.URL
	endpoint loadgen.Endpoint
	request  traffic.Request
	row      result.Row
	pid      int // of its process, where the user gave that
}

// Access is what it takes to reach a URL, besides its address.
type Access struct {
	TLS    loadgen.TLS // for https
	Socket string
}

var named = regexp.MustCompile(`^([\pL\pN][\pL\pM\pN._@+/-]{0,63})=`)

// SplitName reads NAME=URL. The name is "" where there is none.
func SplitName(text string) (name, url string) {
	if found := named.FindStringSubmatch(text); found != nil {
		return found[1], text[len(found[0]):]
	}
	return "", text
}

// ParseURL reads a URL, which may have a name. The request, less its target, is what it is sent
// where a scenario has no requests; its headers go with a scenario's requests too.
func ParseURL(text string, request traffic.Request, access Access) (*URL, error) {
	if err := RefuseScheme(text); err != nil {
		return nil, err
	}
	name, text := SplitName(text)
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("this is not a URL such as http://host:8080/path; check its scheme, its port, and that each % starts an escape such as %20")
	}
	u := &URL{Public: parsed.Scheme + "://" + parsed.Host + MarkPath(parsed.EscapedPath()), url: parsed, request: request}
	u.ID = cmp.Or(name, u.Public)
	port := cmp.Or(parsed.Port(), "80")
	if parsed.Scheme == "https" {
		port = cmp.Or(parsed.Port(), "443")
		asked := url.URL{Host: cmp.Or(request.Header.Get("Host"), parsed.Host)}
		u.endpoint.TLS = &access.TLS
		u.endpoint.TLS.ServerName = asked.Hostname()
	}
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, fmt.Errorf("%s has no valid port; one is from 1 to 65535", u.ID)
	}
	u.endpoint.Address, u.endpoint.Socket = net.JoinHostPort(parsed.Hostname(), port), access.Socket
	u.request.Target = parsed.RequestURI()
	u.request.Header = http.Header{"Host": {parsed.Host}}
	if password, _ := parsed.User.Password(); parsed.User != nil {
		u.request.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(parsed.User.Username()+":"+password)))
	}
	maps.Copy(u.request.Header, request.Header)
	return u, u.request.Validate()
}

// MarkPath makes a path private, since some hold a token, as a webhook's does.
func MarkPath(path string) string {
	if rest, has := strings.CutPrefix(path, "/"); has {
		return "/" + private.Mark(rest)
	}
	return path
}

// Distinguish gives URLs IDs that differ in a saved result too. It refuses two of one name.
func Distinguish(urls []*URL) error {
	ids := func() (ids []string) {
		for _, u := range urls {
			ids = append(ids, private.Hide(u.ID))
		}
		return ids
	}
	saved := ids()
	for i, u := range urls {
		switch {
		case !slices.Contains(slices.Delete(slices.Clone(saved), i, i+1), saved[i]):
		case u.ID != u.Public:
			return fmt.Errorf("two are named %s; give each a name of its own", u.ID)
		case private.In(u.ID): // the same whatever the order of the URLs
			u.ID += "#" + u.pathHash()
			u.Public = u.ID
		}
	}
	seen := map[string]int{}
	for i, id := range ids() {
		if seen[id]++; seen[id] > 1 {
			urls[i].ID += fmt.Sprint("#", seen[id])
			urls[i].Public = urls[i].ID
		}
	}
	return nil
}

// pathHash is too short to give the path away.
func (u *URL) pathHash() string {
	return fmt.Sprintf("%.2x", sha256.Sum256([]byte(u.url.EscapedPath())))
}

// IsCalled reports whether a user who writes this means the URL.
func (u *URL) IsCalled(text string) bool {
	return text == private.Show(u.ID) || u.ID == u.Public && text == u.url.Scheme+"://"+u.url.Host+u.url.EscapedPath()
}

// Secure reports whether the URL is https.
func (u *URL) Secure() bool { return u.endpoint.TLS != nil }

// IsLoopback reports whether the URL means whichever machine reads it.
func (u *URL) IsLoopback() bool {
	host := strings.ToLower(u.url.Hostname())
	ip := net.ParseIP(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// OnThisMachine reports whether the server shares this machine, as far as its URL tells.
func (u *URL) OnThisMachine() bool {
	ip := net.ParseIP(u.url.Hostname())
	own, _ := net.InterfaceAddrs() // without them, only the usual names tell
	return u.IsLoopback() || u.endpoint.Socket != "" ||
		slices.ContainsFunc(own, func(address net.Addr) bool {
			network, ok := address.(*net.IPNet)
			return ok && network.IP.Equal(ip)
		})
}

// HasQuery reports whether the URL has one.
func (u *URL) HasQuery() bool { return u.url.RawQuery != "" }

// In returns the host of this server in a case.
func (u URL) In(name string, params result.Params) Host {
	u.row = result.Row{ID: u.ID, Subject: u.ID, Case: name, Params: params, Status: result.OK}
	if u.ID != u.Public {
		u.row.URL = u.Public
	} else if private.In(u.ID) {
		u.row.PathHash = u.pathHash()
	}
	u.endpoint.HTTP2 = params.HTTP2
	return &u
}

// Row implements Host.
func (u *URL) Row() result.Row { return u.row }

// Traits implements Host.
func (u *URL) Traits() Traits { return Traits{Private: true, Running: true} }

// WithTable implements Host. A case on a URL has no twin, so it is never called.
func (u *URL) WithTable(route.Table) Host { return nil }

// Start implements Host.
func (u *URL) Start(context.Context) (Server, error) {
	return &borrowed{endpoint: u.endpoint, pid: u.pid}, nil
}

// Direct puts a scenario's paths under the URL's.
func (u *URL) Direct(requests []traffic.Request) (directed []traffic.Request) {
	if len(requests) == 0 {
		return []traffic.Request{u.request}
	}
	for _, request := range requests {
		if !request.FollowsLink() {
			request.Target = strings.TrimSuffix(u.url.EscapedPath(), "/") + request.Target
		}
		header := http.Header{}
		maps.Copy(header, request.Header)
		maps.Copy(header, u.request.Header)
		request.Header = header
		directed = append(directed, request)
	}
	return directed
}

// Secrets implements Host. Error pages often repeat what they were sent.
func (u *URL) Secrets() []string {
	password, _ := u.url.User.Password()
	secrets := []string{password, string(u.request.Body), string(u.request.Want.Body)}
	for pair := range strings.SplitSeq(u.url.RawQuery, "&") {
		value := pair[strings.IndexByte(pair, '=')+1:]
		decoded, _ := url.QueryUnescape(value) // empty where it is malformed
		secrets = append(secrets, value, decoded)
	}
	return append(secrets, traffic.SecretsIn(u.request.Header)...)
}
