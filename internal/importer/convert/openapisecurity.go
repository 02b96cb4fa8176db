package convert

import (
	"slices"
	"strings"

	"routebench/internal/importer/openapi"
	"routebench/internal/traffic"
)

// drawback ranks a scheme. A token is best, since servers check a password slowly on purpose.
func drawback(s openapi.Scheme) int {
	switch {
	case slices.Contains([]string{"bearer", "oauth2", "openidconnect"}, s.Type), s.Type == "apikey" && strings.EqualFold(s.Name, "Authorization"):
		return 1
	case s.Type == "apikey" && s.In == "header":
		return 2
	case s.Type == "basic":
		return 3
	case s.Type == "apikey":
		return 4
	}
	return 100
}

func (o *openAPIReading) addSecurity(r *request, alternatives [][]openapi.Scheme) {
	if alternatives == nil {
		return
	}
	total := func(schemes []openapi.Scheme) (sum int) {
		for _, scheme := range schemes {
			sum += drawback(scheme)
		}
		return sum
	}
	for _, s := range slices.MinFunc(alternatives, func(a, b []openapi.Scheme) int { return total(a) - total(b) }) {
		// A variable holds each, so that one edit changes every request.
		shared := func(name string, value Text) Text {
			return o.variable(name, variable{value: value, remark: s.Description})
		}
		secret := func(name string) Text { return o.credentials.refer(name, "") }
		switch s.Type {
		case "bearer", "oauth2", "openidconnect":
			r.set("Authorization", shared("authorization", "Bearer "+secret("token")))
		case "basic":
			r.set("Authorization", shared("authorization", "Basic "+secret("user")+":"+secret("password")))
		case "apikey":
			r.addKey(s.In, s.Name, shared(strings.ToLower(s.Name), secret(s.Name)))
		case "mutualtls":
			r.remarks = append(r.remarks, "It needs a client certificate: give load --cert and --key.")
		default:
			r.turnOff(signsIn)
		}
	}
}

const signsIn = "it signs in by a scheme that routebench does not have; get a token first, and send that in a header"

func (r *request) addKey(in, name string, value Text) {
	switch in {
	case "query":
		r.addQuery(Text(traffic.EscapeValue(name)) + "=" + value)
	case "cookie":
		r.header = append(r.header, field{"Cookie", literal(name) + "=" + value})
	default:
		r.set(name, value)
	}
}
