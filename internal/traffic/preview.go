package traffic

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"routebench/internal/printable"
	"routebench/internal/private"
)

const shownBody = 2000 // bytes

// Preview writes one example of each named request, with its secrets blanked.
func (m *Mix) Preview() string {
	var out strings.Builder
	var setups []Part
	for at := FirstSetup(m.Requests); at < len(m.Requests); at++ {
		setups = append(setups, Part{Name: m.Requests[at].Name, First: at})
	}
	draw := Draw{Seed: rand.Uint64(), At: time.Now(), Named: true}
	for _, part := range append(setups, Parts(m.Requests)...) {
		request := m.Requests[part.First].Drawn(draw)
		fmt.Fprintf(&out, "### %s\n# %s; expects status %s\n", m.heading(request), whenSent(request.Role, part.Share), request.Want.StatusText())
		for _, check := range m.checks(request.Want, draw) {
			fmt.Fprintln(&out, "# expects", check)
		}
		if m.Recorded {
			fmt.Fprintln(&out, part.Name)
		} else {
			fmt.Fprintln(&out, m.blank(request.String()))
		}
		for _, name := range slices.Sorted(maps.Keys(request.Header)) {
			value := private.Hidden
			if slices.Contains(plainHeaders, name) {
				value = m.blank(strings.Join(request.Header[name], ", "))
			}
			fmt.Fprintf(&out, "%s: %s\n", name, value)
		}
		fmt.Fprint(&out, m.body(request), "\n")
	}
	return printable.Text(strings.TrimSuffix(out.String(), "\n"))
}

func whenSent(role Role, share float64) string {
	when := fmt.Sprintf("%.3g%% of the requests", 100*share)
	switch {
	case role.Refresh > 0:
		return fmt.Sprint("sent for each user before the load, and then every ", role.Refresh)
	case role.Setup:
		return "sent for each user before the load"
	case role.Think > 0:
		return fmt.Sprintf("%s, in the flow %s after a wait of %v", when, role.Flow, role.Think)
	case role.Flow != "":
		return when + ", in the flow " + role.Flow
	}
	return when
}

// heading is a request's name. Where that is only a variable's, such as GET {url}, the terminal may show the path too.
func (m *Mix) heading(request Request) string {
	if !strings.HasPrefix(request.Name, request.Method+" {") {
		return request.Name
	}
	line, _, _ := strings.Cut(m.blank(request.String()), "?")
	return line + "\n# named " + request.Name + " in results"
}

func (m *Mix) checks(want Expected, draw Draw) (checks []string) {
	if !want.AnyBody {
		checks = append(checks, fmt.Sprintf("the given body of %d bytes", len(want.Body)))
	}
	for _, text := range want.Contains {
		checks = append(checks, "a body that contains "+m.blank(text.Drawn(draw)))
	}
	for _, field := range want.Fields {
		switch {
		case field.Value == nil:
			checks = append(checks, "JSON with "+field.Pointer)
		case SoundsSecret(field.Pointer):
			checks = append(checks, "JSON with "+private.Hidden+" at "+field.Pointer)
		default:
			checks = append(checks, "JSON with "+m.blank(field.Value.Drawn(draw))+" at "+field.Pointer)
		}
	}
	for _, capture := range want.Captures {
		checks = append(checks, "a value for later requests at "+capture.String())
	}
	if want.Events > 0 {
		checks = append(checks, fmt.Sprintf("a stream, and ends it after %d events", want.Events))
	}
	return checks
}

// body shows only JSON and forms, in which a secret can be told by its name.
func (m *Mix) body(request Request) string {
	body := string(request.Body)
	hasNames := strings.IndexAny(strings.TrimSpace(body), "{[") == 0 || strings.Contains(request.Header.Get("Content-Type"), "urlencoded")
	switch {
	case body == "":
		return ""
	case m.Recorded || !hasNames || len(body) > shownBody || !utf8.ValidString(body):
		return fmt.Sprintf("\n(a body of %d bytes)\n", len(body))
	}
	return "\n" + m.blank(body) + "\n"
}
