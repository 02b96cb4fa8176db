package requests

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"routebench/internal/traffic"
)

const sessionFile = `@token = {{login.response.body.$.access-token}}
@device = {{$uuid}}
@key = {{$uuid}}

### create
# @flow checkout
# @weight 2
POST /orders/{{key}}?device={{device}}
Authorization: Bearer {{token}}

### alone
GET /users/{{user}}

### login
# @setup
# @refresh 10m
POST /login?device={{device}}
Authorization: Basic {{user}} pw

### read
# @flow checkout
# @think 200ms
# @require p99<50ms
PUT /orders/{{key}}/{{create.response.body.$.id}}?q={{create.response.body.$.id}}
Content-Type: application/json

{"quoted": "{{create.response.body.$.id}}", "bare": {{create.response.body.$.id}}, "last": {{create.response.body.$.all[-1]}}}

### follow
# @flow checkout
GET {{create.response.headers.Location}}
`

// play gives the requests as a user sends them, setups first, where every response is the same.
func play(t *testing.T, m *traffic.Mix, user int, body string) (lines []string) {
	session := &traffic.NewSessions(user+1, m.Requests)[user]
	run, setups := &traffic.Run{}, traffic.FirstSetup(m.Requests)
	for i := range m.Requests {
		request := &m.Requests[(setups+i)%len(m.Requests)]
		draw := traffic.Draw{Seed: 1, Run: run}
		run.Session = session
		sent := request.Drawn(draw)
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(&sent, " ", sent.Header.Get("Authorization"), " ", string(sent.Body))), " "))
		got := traffic.Whole(&request.Want, 200, http.Header{"Location": {"https://elsewhere/a b"}}, []byte(body))
		if err := new(traffic.Judge).Check(request, got, &draw); err != nil {
			t.Fatalf("%s: %v", request.Name, err)
		}
		if request.Setup {
			session = session.AfterSetup(i, request, run, true, draw.At, draw.At)
		}
	}
	return lines
}

func TestValuesComeFromEarlierResponses(t *testing.T) {
	m, err := load(t, Options{}, "api.http", sessionFile, "data.csv", "user\nada\nbob\n")
	if err != nil {
		t.Fatal(err)
	}
	var roles []string
	for _, r := range m.Requests {
		roles = append(roles, fmt.Sprint(r.Name, " ", r.Weight, r.Role, r.Require))
	}
	if want := []string{"create 2 {false 0s checkout 0s}", "read 2 {false 0s checkout 200ms}p99<50ms", "follow 2 {false 0s checkout 0s}", "alone 1 {false 0s  0s}", "login 1 {true 10m0s  0s}"}; !slices.Equal(roles, want) {
		t.Errorf("got %q", roles)
	}
	got := play(t, m, 1, `{"access-token": "t0k", "id": "a/\"b\" &", "all": [1, 12345678901234567890]}`)
	device, key := got[0][len("POST /login?device="):][:36], got[1][len("POST /orders/"):][:36]
	want := []string{
		"POST /login?device=" + device + " Basic Ym9iOnB3",
		"POST /orders/" + key + "?device=" + device + " Bearer t0k",
		"PUT /orders/" + key + `/a%2F%22b%22%20&?q=a%2F%22b%22+%26 {"quoted": "a/\"b\" \u0026", "bare": "a/\"b\" \u0026", "last": 12345678901234567890}`,
		"GET /a%20b",
		"GET /users/bob",
	}
	if !slices.Equal(got, want) || device == key {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if preview := m.Preview(); !strings.Contains(preview, "/{{create.response.body.$.id}}?") || !strings.Contains(preview, "every 10m") {
		t.Error(preview)
	}
}

func TestAFileWithoutRolesIsOneFlowIfItUsesAResponse(t *testing.T) {
	const text = "@id = stale\nPOST /a\n\n> {%\n  // its id; {\n  client.test('x', function() { client.assert(true) });\n" +
		"  client.global.set(\"id\", response.body.items[0]['the id']);\n  client.global.set('at', response.headers.valueOf(\"Location\"))\n%}\n" +
		"###\nGET /b/{{id}}?at={{at}}\n"
	m, err := load(t, Options{}, "api.http", text)
	if err != nil {
		t.Fatal(err)
	}
	got := play(t, m, 0, `{"items": [{"the id": 7}]}`)
	if flows := traffic.Flows(m.Requests); len(flows) != 1 || flows[0].Steps != 2 || got[1] != "GET /b/7?at=https%3A%2F%2Felsewhere%2Fa+b" {
		t.Errorf("%+v sends %q", flows, got)
	}
}

func TestRowsBelongToUsersOnlyWhereASetupOrTheFlagSaysSo(t *testing.T) {
	for users, want := range map[int]string{0: "GET /ada", 2: "GET /bob"} {
		m, err := load(t, Options{Users: users}, "api.http", "# @setup\nPOST /login\n###\nGET /{{user}}", "data.csv", "user\nada\nbob\n")
		if err != nil {
			t.Fatal(err)
		} else if got := play(t, m, 1, "")[1]; got != want {
			t.Errorf("with --users %d, the second user sends %s in row 0", users, got)
		}
	}
}

func TestABadSessionIsRefusedWithItsPlace(t *testing.T) {
	const set = "POST /a\n\n> {%\n"
	for text, want := range map[string]string{
		"# @setup\nPOST /login":                      "or is a setup",
		"# @refresh 1m\nGET /":                       "line 1: @refresh repeats a setup",
		"# @setup\n# @refresh 10\nGET /":             "line 2: @refresh takes a time",
		"# @setup\n# @flow a\nGET /":                 "line 2: a @setup is no part of the load",
		"# @think 1s\nGET /":                         "line 1: @think is a wait before a step",
		"# @flow\nGET /":                             "line 1: @flow takes a name",
		"# @flw a\nGET /":                            "line 1: there is no setting",
		"# @events 0\nGET /":                         "line 1: @events takes",
		"# @require p99>1s\nGET /":                   "line 1: @require",
		"GET /{{b.response.body.$.a}}\n### b\nGET /": "line 1: \"b\" is the request at line 3, which is not sent before",
		"### a\n# @weight 0\nGET /\n###\nGET /{{a.response.body.$.a}}":                                                      "line 5: \"a\" is the request at line 3, which is disabled",
		"### a\nGET /\n###\n# @flow f\nGET /{{a.response.body.$.a}}":                                                        "line 5: \"a\" is the request at line 2, which is neither",
		"### a\nGET /\n###\nGET /{{a.response.body.$[}}":                                                                    "line 4: {{a.response.body.$[}}",
		"### a\nGET /\n###\nGET /{{a.response.body.//id}}":                                                                  "XPath",
		"# @flow f\nGET /\n###\n# @flow f\n# @weight 3\nGET /":                                                              "line 5: this is a step of the flow that starts at line 2",
		"# @setup\nPOST http://auth/token\nX: 1\n###\nGET http://api/\n###\nGET http://api/":                                "line 2: this setup or step may hold credentials for another host",
		set + "client.global.set('t', 'x' + response.body.t)\n%}":                                                           "line 4: this script sets a value",
		set + "client.global.set('t', response.body.all.length)\n%}":                                                        "line 4: this script sets a value",
		set + "if (ok) {\nclient.global.set('t', response.body.t)\n}\n%}":                                                   "line 5: this script sets a value",
		set + "if (ok)\nclient.global.set('t', response.body.t)\n%}":                                                        "line 5: this script sets a value",
		"POST /a\n\n> handler.js":                                                                                           "line 3: this script sets a value",
		"@id = 9\n# @setup\nPOST /login\n###\n" + set + "client.global.set('id', response.body.id) %}\n###\nDELETE /{{id}}": "line 10: {{id}} is set by the request at line 5",
		"< {% request.variables.set('a', 1) %}\nGET /":                                                                      "line 1: this script sets a value",
	} {
		if _, err := load(t, Options{}, "api.http", text, "handler.js", "\n\nclient.global.set('t', Date.now())"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v; want %q", text, err, want)
		}
	}
}
