package requests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"routebench/internal/traffic"
)

// example is a file, what it sends or the error that it gives, and a part of its notes.
type example struct {
	text, want, says string
	options          Options
}

func checkExamples(t *testing.T, name string, others []string, examples []example) {
	t.Helper()
	for _, e := range examples {
		m, err := load(t, e.options, name, e.text, slices.Clone(others)...)
		if err != nil {
			if e.want != "" || !strings.Contains(err.Error(), e.says) {
				t.Errorf("%q: %v", e.text, err)
			}
			continue
		}
		var got []string
		for _, line := range sent(m) {
			_, request, _ := strings.Cut(line, "2xx: ")
			got = append(got, request)
		}
		if notes := strings.Join(m.Notes, "\n"); strings.Join(got, "; ") != e.want || !strings.Contains(notes, e.says) {
			t.Errorf("%q\n got %q\nwant %q\n%s", e.text, got, e.want, notes)
		}
	}
}

func TestOnlyWhatWasAskedForIsSent(t *testing.T) {
	const text = "POST /a\nContent-Type: text/plain\n\n"
	checkExamples(t, "api.http", nil, []example{
		{text: text + "# To do\n@who = me\nDELETE /a\n{% raw %}\n> a.txt", want: "POST /a|Content-Type: text/plain|@who = me\nDELETE /a\n{% raw %}\n> a.txt", says: "dropped as comments (a file named as in < body.txt is sent as it is): 1 (line 4)"},
		{text: text + "/*\nb\n*/ c\n  ### d\nDELETE /a", want: "POST /a|Content-Type: text/plain|/*\nb\n*/ c\nDELETE /a"},
		{text: "GET /a\u00a0HTTP/1.1\n###\n# @disabled\nDELETE /{{none}}", want: "GET /a", says: "@disabled, left out: 1 (line 3)"},
		{text: "GET /a\n\n/*\n###\nDELETE /a\nAccept: */*\n###\nDELETE /b\n*/\n###\nGET /b", want: "GET /a; GET /b"},
		{text: "POST /a\n\n{}\n\nHTTP/1.1 201 Created\nEtag: 1\n\n{\"id\": 1}", want: "POST /a|{}", says: "pasted responses"},
		{text: "GET /a\n\n@id = 7\n###\n< before.js\nGET /b/{{id}} HTTP/2 # c\n  /c?\n  d=100%", want: "GET /a; GET /b/7/c?d=100%25", says: "scripts"},
	})
	checkExamples(t, "unnamed", nil, []example{
		{text: "DELETE /{{$uuid}}", says: "--allow-writes"},
		{text: "### wipe\nDELETE /a", want: "DELETE /a"},
		{text: "GET /a HTTP/1.1\n###\nDELETE /a HTTP/1.1\nDELETE /b HTTP/1.1", says: "no ###"},
		{text: `{"info": {"name": "a"}, "item": [{"request": "http://h/a"}]}`, want: "GET /a"},
	})
}

func TestCredentialsStayWithTheirHost(t *testing.T) {
	const own = "GET http://shop/a\nX-Key: 1\n###\nGET https://SHOP:443/b\n###\n"
	const sent, leftOut = "GET /a|X-Key: 1; GET /b", "credentials for another host"
	checkExamples(t, "api.http", nil, []example{
		{text: own + "GET http://pay/c\nAccept: */*", want: sent + "; GET /c|Accept: */*", says: "it names 2 hosts"},
		{text: own + "GET http://pay/c\nAuthorization: Bearer 2", want: sent, says: leftOut},
		{text: own + "GET /c\nHost: pay\nCookie: a=2", want: sent, says: leftOut},
		{text: own + "GET http://me:2@pay/c", want: sent, says: leftOut},
		{text: own + "GET {{pay}}/c?api_key=2", want: sent, says: leftOut},
		{text: own + "GET http://pay/{{$processEnv TOKEN}}", want: sent, says: leftOut},
		{text: own + "POST http://pay/c\n\n{\"client_secret\": 2}", want: sent, says: leftOut},
		{text: own + "POST http://chat/services/T01/B02/x7Kq2LmN9pRs4TuV8wYz1AbC", want: sent, says: leftOut},
		{text: "GET /a\nX-Key: 1\n###\nGET /b\n###\nGET http://pay/c\nX-Key: 2", want: sent, says: leftOut},
		{text: "GET /a\nX-Key: 1\n###\nGET http://shop/b\nX-Key: 2", want: sent + "|X-Key: 2", options: Options{URLs: []string{"http://shop"}}},
		{text: own + "GET /c\nX-Key: 2", want: sent + "; GET /c|X-Key: 2"},
		{text: own + "GET http://pay/c\nX-Key: 2", want: "GET /b; GET /c|X-Key: 2", options: Options{URLs: []string{"http://pay"}}},
		{text: "GET http://pay/c\nX-Key: 2\n###\nGET http://shop/b", want: "GET /b", says: "no main one"},
		{text: "GET http://me:p%40ss@h/a", want: "GET /a|Authorization: Basic bWU6cEBzcw=="},
		{text: "GET /a\nAuthorization: Digest username=\"me\", nonce=\"1\"", want: `GET /a|Authorization: Digest username="me", nonce="1"`},
		{text: "GET /a\nAuthorization: AWS id:signature", want: "GET /a|Authorization: AWS id:signature"},
	})
}

func TestBodiesAreMadeAsTheEditorsMakeThem(t *testing.T) {
	const posted = "POST /g|Content-Type: application/json|"
	checkExamples(t, "api.http", []string{"q.graphql", "{ a }", "old.txt", "caf\xe9"}, []example{
		{text: "GRAPHQL /g\n\n{ a(b: \"c\") }", want: posted + `{"query":"{ a(b: \"c\") }"}`},
		{text: "POST /g\nX-REQUEST-TYPE: GraphQL\n\nquery A($b: Int) {\n  a\n\n  c\n}\n\n{\n\"b\": 1}", want: posted + `{"query":"query A($b: Int) {\n  a\n\n  c\n}","operationName":"A","variables":{` + "\n" + `"b": 1}}`},
		{text: "POST /g\nContent-Type: application/json\n\nmutation { a }", want: posted + `{"query":"mutation { a }"}`},
		{text: "GRAPHQL /g\n\n< q.graphql\n\n{}", want: posted + `{"query":"{ a }","variables":{}}`},
		{text: "@v = a&b c\nPOST /f\nContent-Type: application/x-www-form-urlencoded\n\na=é 5%\n&b={{%v}}&c=%41", want: "POST /f|Content-Type: application/x-www-form-urlencoded|a=%C3%A9%205%25&b=a%26b%20c&c=%41"},
		{text: "@h = Accept: a/b\n@n = X-N\nPUT /a\n{{h}}\n{{n}}: 1\n\n<@latin1 old.txt", want: "PUT /a|Accept: a/b|X-N: 1|café"},
	})
	checkExamples(t, "api.http", []string{"data.csv", "text;list\n\"a\"\"b\";1,2"}, []example{
		{text: "GRAPHQL /g\n\n{ a(b: \"{{text}}\", c: [{{list}}]) }", want: posted + `{"query":"{ a(b: \"a\\\"b\", c: [1,2]) }"}`},
		{text: "POST /a\n\n[{{list}}]", want: "POST /a|[1,2]"},
		{text: "POST /a\n\n{{text}}", want: `POST /a|a"b`},
	})
}

func TestValuesComeFromTheEditorsFiles(t *testing.T) {
	jetBrains := []string{
		".git/HEAD", "", ".env", "A=pa$SWORD\n", "api/.env.live", "export A='live'",
		publicEnvironments, `{"$shared": {"v": 1, "id": 0}, "dev": {"base": "http://h/v{{v}}", "id": 7, "key": "", "o": {"l": ["x"]}}, "live": {"name": "A"}}`,
		privateEnvironments, `{"dev": {"key": "hidden"}}`,
	}
	dev := Options{Env: "dev"}
	checkExamples(t, "api/api.http", jetBrains, []example{
		{text: "GET {{base}}/{{id}}/{{key}}/{{o.l[0]}}/{{$dotenv A}}", want: "GET /v1/7/hidden/x/pa$SWORD", options: dev},
		{text: "@id = 8\nGET /{{id}}", want: "GET /8", options: dev},
		{text: "GET /{{id}}/{{$dotenv %name}}", want: "GET /0/live", options: Options{Env: "live"}},
		{text: "GET /{{key}}", says: "choose an environment with --env: dev, live"},
		{text: "GET /", says: `did you mean "dev"`, options: Options{Env: "deb"}},
	})
	vsCode := `{ // mine
		"rest-client.defaultHeaders": {"Accept": "a/b", "X-A": "1"},
		"rest-client.environmentVariables": {"$shared": {"t": "s"}, "only": {"t": "{{$shared t}}2",},},}`
	checkExamples(t, "api.http", []string{vsCodeSettings, vsCode}, []example{{text: "GET /{{t}}\nX-A: 2", want: "GET /s2|Accept: a/b|X-A: 2", says: vsCodeSettings}})
	checkExamples(t, "api.http", []string{publicEnvironments, `{"dev": {"a": 1`}, []example{{text: "GET /", want: "GET /"}, {text: "GET /{{a}}", says: "not valid JSON"}})
}

func TestNamesAndNotesHoldNoValues(t *testing.T) {
	m, err := load(t, Options{}, "api.http", "@url = http://me:canary@canary/canary?canary\nGET {{url}}\n###\nGET {{base}}/a/{{p}}/{{$dotenv A}}#/canary\nHost: canary\n###\nGET {{own}}",
		".env", "A=hidden", publicEnvironments, `{"canary": {"base": "http://canary/canary", "p": "canary"}}`, privateEnvironments, `{"canary": {"own": "http://other/hidden2"}}`)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, request := range m.Requests {
		names = append(names, request.Name)
	}
	if !slices.Equal(names, []string{"GET {url}", "GET /a/{p}/{dotenv}"}) || strings.Contains(fmt.Sprint(m.Notes), "canary") {
		t.Error(names, m.Notes)
	}
	if preview := m.Preview(); strings.Contains(preview, "hidden") || !strings.Contains(preview, "### GET /canary\n# named GET {url} in results") {
		t.Error(preview)
	}
}

func TestATokenInAPathIsNoPartOfAName(t *testing.T) {
	for target, want := range map[string]string{
		"https://bots/bot123456:ABC-DEF/send":                    "GET /{id}/send",
		"https://chat/services/T01/B02/xKqLmNpRsTuVwYzAbCdEfGhI": "GET /services/{id}/{id}/{id}",
		"/ping/0b5c7e1a-93f2-4d6e-8a41-5f0c2d9b7e33?a#b":         "GET /ping/{id}",
		"{{base}}/key-9f2{{$uuid}}/cart;jsessionid=a1/{{$uuid}}": "GET /{id}/{id}/{uuid}",
	} {
		if m, err := load(t, Options{}, "api.http", "GET "+target); err != nil {
			t.Errorf("%s: %v", target, err)
		} else if got := m.Requests[0].Name; got != want {
			t.Errorf("%s is named %s", target, got)
		}
	}
}

func TestJSONTargetsAreSentWholeOrRefused(t *testing.T) {
	const bare, whole = `{"method": "GET", "url": "http://h/a"}`, `{"method": "GET", "url": "http://h/a", "header": {"X": ["1"]}}`
	const remedy = "alone on one line"
	checkExamples(t, "targets", nil, []example{
		{text: whole + " \n", want: "GET /a|X: 1"},
		{text: "[" + bare + ",\n" + whole + "]", says: remedy},
		{text: "```json\n" + whole + "\n```\n", says: remedy},
		{text: strings.ReplaceAll(whole, `"method"`, "\n\"method\""), says: remedy},
		{text: strings.ReplaceAll(whole, "header", "headers"), says: remedy},
		{text: strings.ReplaceAll(whole, `["1"]`, `"1"`), says: remedy},
		{text: bare + whole, says: "line 1: this is not a target"},
		{text: strings.NewReplacer("X", "authorization", "1", "Digest me pw").Replace(whole), says: "line 1: Authorization: Digest"},
		{text: "[" + bare + "]", want: "GET /a"},
		{text: strings.ReplaceAll(whole, `"url"`, `"status": 200, "url"`), want: "GET /a"},
	})
}

func TestTimes(t *testing.T) {
	now := time.Date(2024, 1, 31, 10, 4, 5, 6e6, time.FixedZone("", 2*3600))
	for written, want := range map[string]string{
		"$timestamp -1 d":                          "1706601845",
		"$isoTimestamp":                            "2024-01-31T08:04:05.006Z",
		"$datetime iso8601 1 M":                    "2024-02-29T08:04:05.006Z",
		"$datetime rfc1123 -1 y":                   "Tue, 31 Jan 2023 08:04:05 GMT",
		"$localDatetime iso8601 30 m":              "2024-01-31T10:34:05+02:00",
		`$datetime "D MMMM YY [at] h:mm A, 1" 1 w`: "7 February 24 at 8:04 AM, 1",
	} {
		name, arguments, _ := strings.Cut(written, " ")
		if text, err := timeValue(name, arguments, now); err != nil || text.Drawn(traffic.Draw{At: now}) != want {
			t.Errorf("%s: %q, %v", written, text.Drawn(traffic.Draw{At: now}), err)
		}
	}
}

func harOf(request string) string {
	return `{"log": {"entries": [{"request": {"method": "POST", "url": "http://h/a", ` + request + `}, "response": {"status": 200}}]}}`
}

func TestARecordedBodyIsSentWholeOrNotAtAll(t *testing.T) {
	const (
		lost      = "body was not recorded"
		form      = `"postData": {"mimeType": "application/x-www-form-urlencoded", "params": [{"name": "z", "value": "a%40b"}, {"name": "a", "value": "c d&"}]}`
		multipart = `"postData": {"mimeType": "multipart/form-data; boundary=b", `
		filePart  = `--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"p\"\r\n\r\n`
	)
	length := func(n int) string { return fmt.Sprintf(`"headers": [{"name": "content-length", "value": "%d"}], `, n) }
	examples := []example{
		{text: length(2) + `"postData": {"text": "é"}`, want: "POST /a|é"},
		{text: length(1) + `"postData": {"text": "é"}`, want: "POST /a|\xe9"},
		{text: `"postData": {"text": "\u0089P\u00ff"}`, want: "POST /a|\x89P\xff"},
		{text: `"postData": {"text": "/wA=", "encoding": "base64"}`, want: "POST /a|\xff\x00"},
		{text: length(99) + `"postData": {"text": "{}"}`, want: "POST /a|{}"},
		{text: form, want: "POST /a|Content-Type: application/x-www-form-urlencoded|z=a%40b&a=c+d%26"},
		{
			text: multipart + `"params": [{"name": "t", "value": "1"}, {"name": "f", "fileName": "p", "value": "2"}]}`,
			want: "POST /a|Content-Type: multipart/form-data; boundary=b|--b\r\nContent-Disposition: form-data; name=\"t\"\r\n\r\n1\r\n" +
				"--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"p\"\r\n\r\n2\r\n--b--\r\n",
		},
		{text: `"cookies": [{"name": "a", "value": "1"}, {"name": "b", "value": "2"}], "queryString": [{"name": "q", "value": "x y"}]`, want: "POST /a?q=x+y|Cookie: a=1; b=2"},
		{text: length(9) + `"bodySize": -1`, says: lost},
		{text: `"bodySize": 9`, says: lost},
		{text: length(900) + `"postData": {"text": "cut"}`, says: lost},
		{text: `"postData": {"text": "\ufffdPNG"}`, says: lost},
		{text: multipart + `"text": "` + filePart + `\r\n--b--\r\n"}`, says: lost},
		{text: multipart + `"params": [{"name": "f", "value": "(binary)"}]}`, says: lost},
	}
	for i := range examples {
		examples[i].text, examples[i].options.AllowWrites = harOf(examples[i].text), true
	}
	const get = `{"request": {"method": "GET", "url": "http://h/%s"}%s}`
	entries := func(a, b string) string {
		return fmt.Sprintf(`{"log": {"entries": [`+get+","+get+"]}}", "a", a, "b", b)
	}
	const answered = `, "response": {"status": 200}`
	checkExamples(t, "a.har", nil, append(examples,
		example{text: entries("", ""), want: "GET /a; GET /b"},
		example{text: entries(answered, `, "response": {"status": 0}`), want: "GET /a", says: "got no response"},
		example{text: entries(answered, answered+`, "_fromCache": "disk"`), want: "GET /a", says: "browser's cache"},
		example{text: `{"log": {"entries": [` + strings.Repeat("{},", 1_000_001) + "{}]}}", says: "entries in a row without a request"},
	))
}
