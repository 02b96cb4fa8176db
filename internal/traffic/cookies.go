package traffic

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

// SetCookie is the name of the header, in lower case.
const SetCookie = "set-cookie"

// The least that RFC 6265, section 6.1, asks a client to hold.
const mostCookies, longestCookie = 50, 4096

// Jar is the cookies of one server, the longest path first. Unlike net/http's, it is plain data that can go to another
// machine. It ignores Domain and Secure, since --url has taken the place of the host for which the server sets them.
type Jar []Cookie

// Cookie is one that has expired where the server deleted it.
type Cookie struct {
	Name, Value, Path string
	Expires           time.Time // zero where it lasts
}

func (j Jar) find(like *Cookie) int {
	return slices.IndexFunc(j, func(c Cookie) bool { return c.Name == like.Name && c.Path == like.Path })
}

// with leaves j as it is.
func (j Jar) with(newer Jar) Jar {
	if len(newer) == 0 {
		return j
	}
	all := append(make(Jar, 0, len(j)+len(newer)), j...)
	for _, cookie := range newer {
		if at := all.find(&cookie); at >= 0 {
			all[at] = cookie
		} else if all = append(all, cookie); len(all) > mostCookies {
			oldest := max(slices.IndexFunc(all, func(c Cookie) bool { return !c.Expires.IsZero() }), 0) // a session's cookie goes last
			all = slices.Delete(all, oldest, oldest+1)
		}
	}
	slices.SortStableFunc(all, func(a, b Cookie) int { return len(b.Path) - len(a.Path) })
	return all
}

// TakeCookie keeps what one Set-Cookie header says, in a response to this target.
func (r *Run) TakeCookie(header, target string, now time.Time) {
	parsed, err := http.ParseSetCookie(header)
	if err != nil || len(header) > longestCookie {
		return
	}
	cookie := Cookie{parsed.Name, parsed.Value, parsed.Path, parsed.Expires}
	if parsed.Quoted {
		cookie.Value = `"` + cookie.Value + `"`
	}
	if !strings.HasPrefix(cookie.Path, "/") { // section 5.1.4
		path, _, _ := strings.Cut(target, "?")
		cookie.Path = strings.Clone(path[:min(max(strings.LastIndexByte(path, '/'), 1), len(path))])
	}
	if parsed.MaxAge != 0 {
		cookie.Expires = now.Add(time.Duration(min(int64(parsed.MaxAge), int64(forever/time.Second))) * time.Second)
	}
	r.Cookies = r.Cookies.with(Jar{cookie})
}

// HasCookies is false where AppendCookies would add nothing.
func (r *Run) HasCookies() bool { return len(r.Cookies)+len(r.Session.Cookies) > 0 }

// AppendCookies adds those for a target to the value of a Cookie header, which may be empty.
func (r *Run) AppendCookies(value, target []byte, now time.Time) []byte {
	path, _, _ := strings.Cut(asString(target), "?")
	for own, jar := range [...]Jar{r.Cookies, r.Session.Cookies} {
		for i := range jar {
			if c := &jar[i]; c.goesTo(path, now) && (own == 0 || r.Cookies.find(c) < 0) {
				if len(value) > 0 {
					value = append(value, "; "...)
				}
				value = append(append(append(value, c.Name...), '='), c.Value...)
			}
		}
	}
	return value
}

func (c *Cookie) goesTo(path string, now time.Time) bool {
	rest, under := strings.CutPrefix(path, c.Path)
	return under && (rest == "" || rest[0] == '/' || strings.HasSuffix(c.Path, "/")) && (c.Expires.IsZero() || now.Before(c.Expires))
}
