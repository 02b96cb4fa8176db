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
	// Edition counts the setups that have set it. A run that still has an older one must not bring that back.
	Edition int
}

func (j Jar) find(like *Cookie) int {
	return slices.IndexFunc(j, func(c Cookie) bool { return c.Name == like.Name && c.Path == like.Path })
}

func newerOf(kept, set *Cookie) *Cookie {
	if kept.Edition > set.Edition {
		return kept
	}
	return set
}

func (j Jar) editionOf(like *Cookie) int {
	if at := j.find(like); at >= 0 {
		return j[at].Edition
	}
	return 0
}

// with leaves j as it is.
func (j Jar) with(newer Jar) Jar {
	if len(newer) == 0 {
		return j
	}
	return j.appendWith(make(Jar, 0, len(j)+len(newer)), newer)
}

func (j Jar) appendWith(empty, newer Jar) Jar {
	all := append(empty, j...)
	for _, cookie := range newer {
		if at := all.find(&cookie); at >= 0 {
			all[at] = *newerOf(&all[at], &cookie)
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
	cookie := Cookie{Name: parsed.Name, Value: parsed.Value, Path: parsed.Path, Expires: parsed.Expires}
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
	cookie.Edition = r.Session.Cookies.editionOf(&cookie)
	r.Cookies = r.Cookies.with(Jar{cookie})
}

// HasCookies is false where AppendCookies would add nothing.
func (r *Run) HasCookies() bool { return len(r.Cookies)+len(r.Session.Cookies) > 0 }

// AppendCookies adds those for a target to the value of a Cookie header, which may be empty.
func (r *Run) AppendCookies(value, target []byte, now time.Time) []byte {
	path, _, _ := strings.Cut(asString(target), "?")
	jar := r.Session.Cookies
	if len(r.Cookies) > 0 {
		r.merged = jar.appendWith(r.merged[:0], r.Cookies)
		jar = r.merged
	}
	for i := range jar {
		if c := &jar[i]; c.goesTo(path, now) {
			if len(value) > 0 {
				value = append(value, "; "...)
			}
			value = append(append(append(value, c.Name...), '='), c.Value...)
		}
	}
	return value
}

func (c *Cookie) goesTo(path string, now time.Time) bool {
	rest, under := strings.CutPrefix(path, c.Path)
	return under && (rest == "" || rest[0] == '/' || strings.HasSuffix(c.Path, "/")) && (c.Expires.IsZero() || now.Before(c.Expires))
}
