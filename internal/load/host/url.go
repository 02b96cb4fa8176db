package host

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/route"
)

// URL is a server that routebench did not start.
type URL struct {
	ID       string // the URL without its credentials and query
	url      *url.URL
	endpoint loadgen.Endpoint
	request  loadgen.Request
	row      result.Row
}

// ParseURL reads a URL. The request, less its target, is what it is sent where a
// scenario has no requests; its headers go with a scenario's requests too.
func ParseURL(text string, request loadgen.Request, insecure bool) (*URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("%q is not a URL such as http://host:8080/path", text)
	}
	u := &URL{ID: parsed.Scheme + "://" + parsed.Host + parsed.EscapedPath(), url: parsed, request: request}
	port := cmp.Or(parsed.Port(), "80")
	if parsed.Scheme == "https" {
		port = cmp.Or(parsed.Port(), "443")
		u.endpoint.TLS = &loadgen.TLS{ServerName: parsed.Hostname(), Insecure: insecure}
	}
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, fmt.Errorf("%s has no valid port; one is from 1 to 65535", u.ID)
	}
	u.endpoint.Address = net.JoinHostPort(parsed.Hostname(), port)
	u.request.Target = parsed.RequestURI()
	u.request.Header = http.Header{"Host": {parsed.Host}}
	if password, _ := parsed.User.Password(); parsed.User != nil {
		u.request.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(parsed.User.Username()+":"+password)))
	}
	maps.Copy(u.request.Header, request.Header)
	return u, u.request.Validate()
}

// Secure reports whether the URL is https.
func (u *URL) Secure() bool { return u.endpoint.TLS != nil }

// OnThisMachine reports whether the server shares this machine, as far as its URL tells.
func (u *URL) OnThisMachine() bool {
	host := u.url.Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// In returns the host of this server in a case.
func (u URL) In(name string, params result.Params) Host {
	u.row = result.Row{ID: u.ID, Subject: u.ID, Case: name, Params: params, Status: result.OK}
	u.endpoint.HTTP2 = params.HTTP2
	return &u
}

// Row implements Host.
func (u *URL) Row() result.Row { return u.row }

// Traits implements Host.
func (u *URL) Traits() Traits { return Traits{Borrowed: true} }

// WithTable implements Host.
func (u *URL) WithTable(route.Table) Host { return nil }

// Start implements Host.
func (u *URL) Start(context.Context) (Server, error) { return borrowed{u.endpoint}, nil }

// Direct puts a scenario's paths under the URL's.
func (u *URL) Direct(requests []loadgen.Request) (directed []loadgen.Request) {
	if len(requests) == 0 {
		return []loadgen.Request{u.request}
	}
	for _, request := range requests {
		request.Target = strings.TrimSuffix(u.url.EscapedPath(), "/") + request.Target
		header := http.Header{}
		maps.Copy(header, request.Header)
		maps.Copy(header, u.request.Header)
		request.Header = header
		directed = append(directed, request)
	}
	return directed
}

// borrowed is a server of which only the address is known.
type borrowed struct{ endpoint loadgen.Endpoint }

func (b borrowed) Endpoint() loadgen.Endpoint { return b.endpoint }
func (borrowed) Launched() time.Time          { return time.Time{} }
func (borrowed) Control() string              { return "" }
func (borrowed) Pause()                       {}
func (borrowed) Resume()                      {}
func (borrowed) AwaitIdle(time.Duration)      {}
func (borrowed) Usage() Usage                 { return Usage{} }
func (borrowed) Ended(time.Duration) error    { return nil }
func (borrowed) Output() string               { return "" }
func (borrowed) Close(time.Duration)          {}
