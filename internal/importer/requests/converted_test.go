package requests

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"routebench/internal/importer/convert"
	"routebench/internal/testenv"
	"routebench/internal/traffic"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func convertText(text string, choice convert.Choice) (*Converted, error) {
	return Convert("-", Options{Stdin: strings.NewReader(text)}, choice)
}

func loadText(text string) (*traffic.Mix, error) {
	return Load("-", Options{Stdin: strings.NewReader(text), LookupEnv: func(string) (string, bool) { return "exported", true }})
}

// Every credential in these files starts with CANARY.
func TestEachFormatIsConverted(t *testing.T) {
	paths, _ := filepath.Glob("testdata/shop.*")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		converted, err := Convert(path, Options{}, convert.Choice{})
		if err != nil {
			t.Fatal(err)
		}
		checkWellFormed(t, converted)
		got := converted.Text + "\n" + strings.Join(converted.Notes, "\n") + "\n"
		golden := filepath.Join("testdata", "want", filepath.Base(path)+".golden")
		if *update {
			_ = os.WriteFile(golden, []byte(got), 0o600)
		}
		if want, _ := os.ReadFile(golden); got != strings.ReplaceAll(string(want), "\r\n", "\n") || strings.Contains(got, "CANARY") {
			t.Errorf("%s gives\n%s", path, got)
		}
	}
}

func collectionOf(items ...string) string {
	return `{"variable": [{"key": "base", "value": "http://h"}], "item": [` + "\n" + strings.Join(items, ",\n") + "]}"
}

func TestAConvertedFileIsSentAsItsOwnToolWouldSendIt(t *testing.T) {
	const form = "|Content-Type: application/x-www-form-urlencoded|"
	checkExamples(t, "unnamed", []string{"body.txt", "{{raw}}"}, []example{
		{text: "curl -X DELETE http://h/a", want: "DELETE /a"},
		{text: "$ curl h:1/a\\ b -H 'X-Key: own' -H \"X-Env: $TOKEN\" -H 'X-Empty;' -A '' -H User-Agent:", want: "GET /a%20b|X-Empty: |X-Env: s3cret|X-Key: own"},
		{text: "curl http://h/a -u 'me:p w' http://me:x@h/b", want: "GET /a|Authorization: Basic bWU6cCB3; GET /b|Authorization: Basic bWU6cCB3"},
		{text: "curl http://h/a -u sk:\ncurl http://h/b -u :pat\ncurl http://me:x@h/c", want: "GET /a|Authorization: Basic c2s6; GET /b|Authorization: Basic OnBhdA==; GET /c|Authorization: Basic bWU6eA=="},
		{text: "curl http://h/a -d a=1 --data-urlencode 'pass=x&y' --data-raw @b", want: "POST /a" + form + "a=1&pass=x%26y&@b"},
		{text: "curl http://h/a -d @body.txt", want: "POST /a" + form + "{{raw}}"},
		{text: `curl http://h/a -d '{"key": "a\"b"}'`, want: `POST /a|Content-Type: application/json|{"key": "a\"b"}`},
		{text: "curl http://h/a --json @- <<END\n{\"a\": \"$TOKEN\\$\"}\nEND", want: `POST /a|Accept: application/json|Content-Type: application/json|{"a": "s3cret$"}`},
		{text: "curl http://h/a -F a=1", want: "POST /a|Content-Type: multipart/form-data; boundary=routebench-form-boundary|--routebench-form-boundary\r\n" +
			"Content-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n--routebench-form-boundary--\r\n"},
		{text: "curl http://h/a\ncurl http://h/b -T ../up\ncurl http://h/c -d @.env", want: "GET /a", says: "outside this folder: 2 (lines 2, 3)"},
		{text: "curl http://h/a\ncurl http://h/b -d $'\\x01a\\x02' -H 'Content-Type: a/b'", want: "GET /a", says: "not plain text: 1 (line 2)"},
		{text: "curl http://h/a\ncurl http://h/b -H $'X: 1\\nY: 2'", want: "GET /a", says: "a header that"},
		{text: "curl http://h/a\ncurl 'http://h/[1-9]'", want: "GET /a", says: "several URLs"},
		{text: "curl http://h/a\ncurl http://h/b\n\n\ncurl http://pay/c -b a=1", want: "GET /a; GET /b", says: "credentials for another host than the main one, left out (give them the same host to send them): 1 (line 5)"},
		{
			text: collectionOf(`{"request": "{{base}}/a"}`, `{"request": {"method": "POST", "url": {"host": ["{{base}}"], "path": ["a"]}, "body": {"mode": "raw", "raw": "hi"}}}`),
			want: "GET /a; POST /a|Content-Type: text/plain|hi",
		},
		{
			text: collectionOf(`{"request": "/a"}`, `{"event": [{"script": {"exec": "if (live) pm.execution.skipRequest()"}}], "item": [{"request": "/b"}]}`),
			want: "GET /a", says: "a script decides whether it is sent: 1 (line 3)",
		},
		{text: "openapi: 3.0.0\npaths:\n  /a: {get: {}, delete: {}}\n  /a/{id}: {get: {}}", options: Options{AllowWrites: true}, want: "GET /a", says: "may change data: 1 (line 3)"},
		{text: "```json\n" + `{"paths": {"/a": {"get": {"parameters": [{"in": "Query", "name": "q"}]}}}}` + "\n```\n", want: "GET /a", says: `a known "in", left out: 1 (line 2)`},
		{text: "```sh\ncurl http://h/a\n```", want: "GET /a"},
		{text: "openapi: 3.0.0\ninfo:\n  description: |\n    curl -X DELETE http://h/a\npaths: {/a: {get: {}}}", want: "GET /a"},
	})
}

func TestABadConvertedFileIsRefusedWithItsOwnPlace(t *testing.T) {
	for text, want := range map[string]string{
		"curl http://h/a\n\ncurl http://h/b -H \"X: $NONE\"":                "unnamed: line 3: the environment variable NONE",
		"curl http://h/a\ncurl http://h/b -d @gone.json":                    "line 2: the body",
		"curl http://h/a\ncurl -H 'X: s3cret":                               "line 2, column 9: a shell could not",
		"curl http://h/a\nrm -r s3cret":                                     "line 2: this is not a curl command",
		"curl http://h/$(cat s3cret)":                                       "line 1: a shell would work this value out",
		"curl http://h/${A:-s3cret}":                                        "line 1: a shell would work this value out",
		"curl http://h/a\necho s3cret | curl -d @- http://h/a":              "line 2: this curl depends",
		"curl http://h/a?b=1&c=s3cret":                                      "put quotes around the URL",
		"curl http://h/a -Zs3cret":                                          `option "Z"`,
		"curl http://h/a" + strings.Repeat(" -s", 5000):                     "over the limit of 5000 words",
		"curl http://h/a -H":                                                "--header has no value",
		"curl -H 'X: 1'":                                                    "has no URL",
		"curl http://h/a –u s3cret":                                         "neither an option nor a URL",
		"curl http://h/a -X GRAPHQL":                                        "not a method",
		"curl ^\"http://h/a^\" ^\n  -H ^\"X: s3cret^\"":                     "Copy as cURL (bash)",
		"curl " + strings.Repeat("$(", 1<<20):                               "nested too deep",
		"curl http://h\nA=xxxxxxxx\n" + strings.Repeat("A=$A$A\n", 40):      "over the limit of 64 MiB",
		"curl http://h/a -d " + strings.Repeat("x", MaxHTTPFile):            "over the limit of 16 MiB",
		collectionOf(`{"request": "{{base}}/a"}`, `{"request": "/{{id}}"}`): "line 3: {{id}} has no value",
		collectionOf(`{"request": "/{{$processEnv TOKEN}}"}`):               "line 2: the environment variable API_PROCESS_ENV_TOKEN",
		collectionOf():                                 "it holds no request",
		collectionOf(`{"request": "a" "b"}`):           "line 2: this is not valid JSON",
		`{"name": "a", "values": [{"enabled": true}]}`: "an environment of Postman",
		`{"requests": [{"collectionId": "a"}]}`:        "version 1",
		"swagger: '2.0'\npaths:\n  /a: {post: {}}":     "no request is left to send; it has: requests that are off because it may change data: 1 (line 3); 'routebench requests FILE'",
		"swagger: '2.0'\nsecurityDefinitions: {a: {type: apiKey, in: header, name: Token}}\npaths:\n  /a:\n    get: {security: [a: []]}": "line 5: the environment variable API_TOKEN is not set",
	} {
		if _, err := load(t, Options{}, "unnamed", text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%.60q: %v; want %q", text, err, want)
		}
	}
}

func TestCredentialsAreSentAndNeverPrinted(t *testing.T) {
	const random = "CANARY4xk29Lq0ZpT7mB3vWd"
	for _, body := range []string{
		`{"user": {"apiKey": "CANARY \" x"}, "secrets": ["CANARY", "CANARY"], "pin_password": 12345678}`,
		`{"query": "{ login(password: \"CANARY\") }", "next": "https://me:CANARY@h/?a=1&sig=CANARY"}`,
		`{"token": "CANARY-77", "again": "a CANARY-77", "other": "` + random + `"}`,
		`<a token="CANARY"><x:Password kind="plain">CANARY</x:Password><key><![CDATA[<CANARY>]]></key></a>`,
		"user: ada\npassword: CANARY CANARY",
		"v=%7B%22token%22%3A%22CANARY%22%7D&user%5Bpassword%5D=CANARY",
	} {
		quoted, _ := json.Marshal(body)
		text := collectionOf(`{"name": "http://h/?key=CANARY", "request": {"method": "PUT", "url": "/hook/` + random + `", "body": {"mode": "raw", "raw": ` + string(quoted) + `}}}`)
		converted, err := convertText(text, convert.Choice{})
		if err != nil || strings.Contains(converted.Text, "CANARY") || strings.Contains(converted.Text, "12345678") {
			t.Errorf("%v: %+v", err, converted)
		}
		m, err := loadText(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := m.Requests[0].Drawn(traffic.Draw{}); string(got.Body) != body || got.Target != "/hook/"+random || strings.Contains(m.Preview(), "CANARY") {
			t.Errorf("%s sends %s with %s, and shows\n%s", body, got.Target, got.Body, m.Preview())
		}
	}
}

func TestOnlyPlainScriptsBecomeCaptures(t *testing.T) {
	for script, want := range map[string]string{
		`var d = JSON.parse(responseBody); postman.setEnvironmentVariable("a", d.b)`:        `set("a", response.body.b)`,
		"let id = pm.response.json().data.id\npm.test('if', () => pm.globals.set('a', id))": `set("a", response.body.data.id)`,
		`pm.environment.set("a", "Bearer " + pm.response.json().b)`:                         "",
		`pm.environment.set("a", pm.response.json().b.length)`:                              "",
		`if (ok) pm.environment.set("a", pm.response.json().b)`:                             "",
		`let d = pm.response.json(); d = other; pm.environment.set("a", d.b)`:               "",
		`pm.environment.set(name, pm.response.json().b)`:                                    "",
	} {
		quoted, _ := json.Marshal(script)
		converted, err := convertText(collectionOf(`{"request": "/a", "event": [{"listen": "test", "script": {"exec": `+string(quoted)+`}}]}`), convert.Choice{})
		if err != nil {
			t.Fatal(err)
		}
		isCalledOut := strings.Contains(strings.Join(converted.Notes, ""), "you must give it: 1 (line 2)")
		if !strings.Contains(converted.Text, want) || strings.Contains(converted.Text, "{%") == isCalledOut || isCalledOut != (want == "") {
			t.Errorf("%s gives %+v", script, converted)
		}
	}
}

func TestADocumentOverTheLimitOfRequestsCanBeUsed(t *testing.T) {
	document := "openapi: 3.0.0\npaths:\n"
	for i := range MaxRequests {
		document += fmt.Sprintf("  /r%d: {put: {}, get: {tags: [t%[1]d]}}\n  /r%[1]d/{id}: {get: {}}\n", i)
	}
	converted, err := convertText(document, convert.Choice{})
	if err != nil || !strings.Contains(strings.Join(converted.Notes, ""), "--only chooses others): 2000") {
		t.Fatalf("%v: %+v", err, converted)
	}
	for _, text := range []string{document, converted.Text} {
		if m, err := loadText(text); err != nil || len(m.Requests) != MaxRequests {
			t.Errorf("%.30q: %v", text, err)
		}
	}
	if converted, err = convertText(document, convert.Choice{Only: []string{"T998", "/r999/"}, Values: map[string]string{"id": "42"}}); err != nil {
		t.Fatal(err)
	}
	if m, err := loadText(converted.Text); err != nil || !slices.Equal(sent(m), []string{"GET /r998 ×1 2xx: GET /r998", "GET /r999/{id} ×1 2xx: GET /r999/42"}) {
		t.Errorf("%v:\n%s", err, converted.Text)
	}
}

func TestSchemasThatExplodeAreCutShort(t *testing.T) {
	document := "openapi: 3.0.0\npaths: {/a: {post: {requestBody: {content: {application/json: {schema: {$ref: '#/s0'}}}}}}}\n"
	for i := range 40 {
		document += fmt.Sprintf("s%d: {required: [a, b, c], properties: {a: {$ref: '#/s%d'}, b: {$ref: '#/s%[2]d'}, c: {minItems: 1e9, items: {$ref: '#/s%[2]d'}}}}\n", i, i+1)
	}
	if converted, err := convertText(document, convert.Choice{}); err != nil || len(converted.Text) > 2<<20 {
		t.Error(err)
	}
}

func TestRealDocumentsConvertAndLoad(t *testing.T) {
	for name, operations := range map[string]int{
		"azure-devops-wit.json": 86, "docker.yaml": 108, "gitea.json": 279, "kubeflow.json": 40,
		"kubernetes.json": MaxRequests, "openai.yaml": 288, "redocly/openapi.yaml": 12, "twilio.json": 197,
	} {
		converted, err := Convert(testenv.RealAPI(t, name), Options{}, convert.Choice{})
		if err != nil {
			t.Fatal(err)
		}
		checkWellFormed(t, converted)
		if m, err := loadText(strings.ReplaceAll(converted.Text, "\n# @weight 0\n", "\n")); err != nil {
			t.Errorf("%s, with every request on: %v", name, err)
		} else if len(m.Requests) != operations {
			t.Errorf("%s has %d requests", name, len(m.Requests))
		}
	}
}
