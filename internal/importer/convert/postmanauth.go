package convert

import (
	"cmp"
	"strings"
)

func (f *folder) authorize(r *request) {
	kind := f.auth.Get("type").Text()
	setting := func(name string) string {
		for _, pair := range f.auth.Get(kind).Items() { // version 2.1
			if pair.Get("key").Text() == name {
				return pair.Get("value").Text()
			}
		}
		return f.auth.Get(kind).Get(name).Text()
	}
	secret := func(key, name string) Text {
		if setting(key) == "" {
			return f.credentials.refer(name, "")
		}
		f.size += len(setting(key))
		return f.conceal(name, f.text(setting(key)))
	}
	switch {
	case kind == "" || kind == "noauth":
	case kind == "bearer":
		r.set("Authorization", "Bearer "+secret("token", "token"))
	case kind == "basic" && setting("username")+setting("password") == "":
		r.set("Authorization", "Basic "+secret("username", "user")+":"+secret("password", "password"))
	case kind == "basic":
		r.set("Authorization", "Basic "+f.concealLogin(f.text(setting("username")), f.text(setting("password"))))
	case kind == "apikey":
		r.addKey(setting("in"), setting("key"), secret("value", setting("key")))
	case kind == "oauth2" && setting("addTokenTo") == "queryParams":
		r.addKey("query", "access_token", secret("accessToken", "token"))
	case kind == "oauth2":
		r.set("Authorization", literal(cmp.Or(strings.TrimSpace(setting("headerPrefix")), "Bearer"))+" "+secret("accessToken", "token"))
	default:
		r.turnOff(signsIn)
	}
}
