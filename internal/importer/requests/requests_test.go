package requests

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"routebench/internal/traffic"
)

// load reads a file of this name beside others, which come as names and texts.
func load(t testing.TB, options Options, name, text string, others ...string) (*traffic.Mix, error) {
	folder := t.TempDir()
	for file := range slices.Chunk(append(others, name, text), 2) {
		path := filepath.Join(folder, file[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(file[1]), 0o600)); err != nil {
			t.Fatal(err)
		}
		if file[0] == "data.csv" {
			options.Data = filepath.Join(folder, file[0])
		}
	}
	options.LookupEnv = func(name string) (string, bool) { return map[string]string{"TOKEN": "s3cret"}[name], true }
	return Load(filepath.Join(folder, name), options)
}

// sent gives each request as a line.
func sent(m *traffic.Mix) (lines []string) {
	for _, request := range m.Requests {
		r := request.Drawn(traffic.Draw{})
		line := fmt.Sprintf("%s ×%g %s: %s", r.Name, r.Weight, r.Want.StatusText(), &r)
		for _, name := range slices.Sorted(maps.Keys(r.Header)) {
			line += "|" + name + ": " + r.Header.Get(name)
		}
		lines = append(lines, strings.TrimSuffix(line+"|"+string(r.Body), "|"))
	}
	return lines
}

func TestWhatAFileSends(t *testing.T) {
	const data = "sku;where\n\"a \"\"b\"\"/é&\";http://h/x y?q=1\n"
	for text, want := range map[string]string{
		"### one\n# @weight 8\n// @expect-status 201,4xx\nPOST https://h:1/a?b=1 HTTP/1.1\nHost: h\nX: {{$processEnv TOKEN}}\n\n{\n  \"a\": 1\n}\n\n": "one ×8 201 or 4xx: POST /a?b=1|X: s3cret|{\n  \"a\": 1\n}",
		"@base = http://h/api\n@id = {{$randomInt 7 8}}\nGET {{base}}/a/{{id}}\n  ?x=a b\n  &y=2":                                                     "GET /a/{id} ×1 2xx: GET /api/a/7?x=a%20b&y=2",
		"GET {{host}}:{{port}}/a\nCookie: a=1\nCookie: b=2\nAuthorization: Basic me pw":                                                               "GET /a ×1 2xx: GET /a|Authorization: Basic bWU6cHc=|Cookie: a=1; b=2",
		"# @name n\nhttp://h\n###\n# @weight 0\nGRPC h:1/{{none}}":                                                                                    "n ×1 2xx: GET /",
		"POST /q\n\nSELECT 1\nFROM public.users\n\n> {%\n client.test()\n%}\n>> out.json":                                                             "POST /q ×1 2xx: POST /q|SELECT 1\nFROM public.users",
		"POST /f\nContent-Type: multipart/form-data\n\n--b\n\n< body.txt\n--b--":                                                                      "POST /f ×1 2xx: POST /f|Content-Type: multipart/form-data|--b\r\n\r\n{{raw}}\r\n--b--\r\n",
		"POST /f\nContent-Type: application/x-www-form-urlencoded\n\na = {{sku}} &\n  b = 2%+":                                                        "POST /f ×1 2xx: POST /f|Content-Type: application/x-www-form-urlencoded|a=a+%22b%22%2F%C3%A9%26&b=2%2B",
		"@sku = demo\nPUT /{{sku}}?s={{SKU}}\n\n{\"\\\"\": \"{{sku}}\"}":                                                                              `PUT /{sku} ×1 2xx: PUT /a%20%22b%22%2F%C3%A9&?s=a+%22b%22%2F%C3%A9%26|{"\"": "a \"b\"/é\u0026"}`,
		"### w\nGET {{where}}": "w ×1 2xx: GET /x%20y?q=1",
	} {
		others := []string{"body.txt", "{{raw}}"}
		if strings.Contains(text, "{{sku}}") || strings.Contains(text, "{{where}}") {
			others = append(others, "data.csv", data)
		}
		if m, err := load(t, Options{}, "api.http", text, others...); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := sent(m); !slices.Equal(got, []string{want}) {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestABadFileIsRefusedWithItsPlace(t *testing.T) {
	for _, c := range [][3]string{
		{"GET /a\nX: {{$processEnv NONE}}", "api.http: line 2: the environment variable NONE"},
		{"GET /{{id}}", "line 1: {{id}} has no value"},
		{"GET {{host}}orders", "{{host}} has no value"},
		{"\n# @wieght 2\nGET /", `line 2: there is no setting "@wieght"; did you mean "weight"`},
		{"# @weight many\nGET /", "line 1: @weight takes"},
		{"# @expect-json state\nGET /", "starts with /"},
		{"# @expect-status ok\nGET /", "is no status"},
		{"POST /a\n{\"a\": 1}", "line 2: this is not a request"},
		{"GET /a\n\n# @weight 9\n### b\nGET /b", "line 3: this setting lies between"},
		{"GET /{{id}/a", "not closed"},
		{"GET /{{$randomInt 5 5}}", "the lower first"},
		{"GET /{{$uuuid}}", `did you mean "$uuid"`},
		{"@a = {{b}}\n@b = {{a}}\nGET /{{a}}", "leads back"},
		{"GET /{{login.response.body.id}}", "line 1: no request has # @name login"},
		{"POST /\n\n< gone.json", "line 3: the body"},
		{strings.Repeat("GET /\n###\n", MaxRequests+1), "line 2001: the file is over the limit"},
		{"GET /" + strings.Repeat("{{$uuid}}", MaxValues+1), "the limit of 1000 variables"},
		{"POST /\n\n" + strings.Repeat("x", MaxHTTPFile), "over the limit of 16 MiB"},
		{"@a = " + strings.Repeat("x", 1<<20) + "\nPOST /\n\n" + strings.Repeat("{{a}}", 100), "over the limit of 64 MiB"},
		{"GET /{{a}}", "data.csv: line 3: it has 3 cells", "a,b\n1,2\n1,2,3"},
		{"GET /{{a}}", "line 2: a quote", "a,b\n\"1,2\n3,4"},
		{"DELETE /orders/{{a}}", "is empty", "a,b\n,1"},
		{"GET {{a}}", "is not a path", "a\napi/orders"},
		{"GRAPHQL /", "line 1: this GraphQL request has no query"},
		{"GRAPHQL /\n\n{ a }\n\n{\"a\": }", "line 5: the variables"},
		{"GET /a\n\nDELETE /a", "line 3: this looks like a request, but no ###"},
		{"POST /a\nContent-Type: application/json\n\n{}\nDELETE /a", "line 5: this looks like a request"},
		{"/a\n/b", "line 2: this is not a request"},
		{"GET /a\n\nIt lists them.", "line 3: this would be the body of a GET"},
		{"GET /a // all", "line 1: a comment"},
		{"POST /a\n\n{\n}\nIt adds one.\nOr two.", "line 5: this follows the end of the body's JSON"},
		{"POST /a\nContent-Type: application/x-www-form-urlencoded\n\na=1\n\nIt adds one.", "line 6: this is not joined"},
		{"POST /a\n\n{}\n> {% x %}\nmore", "line 5: this is not a request"},
		{"GET /a\n###\n/*\nDELETE /a", "line 3: this /* is not closed"},
		{"POST /a\nContent-Type: text/plain\n\nhi\n/*\n###\nDELETE /a\n\n*/", "line 5: this /* is not closed"},
		{"# @disabled\n### wipe\nDELETE /a", "line 1: no request follows"},
		{"GET /a\n\n# @disabled\n### wipe\nDELETE /a", "line 3: this setting lies between"},
		{"# @disable\nDELETE /a", `did you mean "disabled"`},
		{"GET /a\nHTTP 200", "line 2: this is Hurl's"},
		{"GET /a\n\nHTTP/1.1 200\n\nGET /b", "line 5: this is Hurl's"},
		{"POST /a\nContent-Type: text/xml\n\n<a/>\n\n?? status == 200", "line 6: this is httpyac's"},
		{"GET /a\n\n{{\n  test()\n}}", "line 3: this is httpyac's"},
		{"# @ref login\nGET /a", "line 1: @ref is httpyac's"},
		{"@host = http://h/v3\nGET /a", "line 2: httpyac"},
		{"MQTT tcp://h:1883", "line 1: MQTT is httpyac's"},
		{"ws://h/a", "line 1: only HTTP"},
		{"curl http://h/a", "line 1: this is a curl command"},
		{"GET /\nAuthorization: Digest me s3cret", "line 2: Authorization: Digest tells an editor"},
		{"@a = AWS id s3cret region:x\nGET /\nauthorization: {{a}}", "line 3: Authorization: AWS tells"},
		{"GET /\nAuthorization: COGNITO\u00a0me s3cret r p c", "COGNITO tells"},
		{"GET /\nAuthorization: oauth2 client_credentials", "oauth2 tells"},
		{"GET http://{{user}}:x@h/", "{{user}} has no value"},
		{"GET /{{$dotenv NONE}}", "no file .env gives NONE"},
		{"GET /{{$datetime 'dd-MM-yyyy'}}", `cannot hold "dd"`},
		{"GET /{{$timestamp 1 week}}", "write a time as in"},
		{"POST /\n\n{\"p\": {{p}}}", `the cell of "p" in line 3 of`, "q;p\na;1.5\nb;12,5"},
		{"POST /\n\n{\"p\": {{p}}}", "would make the body invalid JSON", "q,p\na,"},
		{"POST /\n\n" + strings.Repeat("{{a}}", 900), "over the limit of 64 MiB", "a\nx\n" + strings.Repeat("x", 1<<20)},
		{strings.Repeat("GET /\n", MaxHTTPLines+1), "250000 lines"},
		{"GET /{{a}}", "no rows", "a,b\n"},
		{"GET /", "no request uses a column", "a\n1"},
		{"GET /\nX: {{a}}", "in line 2 of", "a\n\"1\nY: 2\""},
	} {
		var others []string
		if c[2] != "" {
			others = []string{"data.csv", c[2]}
		}
		if _, err := load(t, Options{}, "api.http", c[0], others...); err == nil || !strings.Contains(err.Error(), c[1]) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%.60q: %v; want %q", c[0], err, c[1])
		}
	}
}

func TestEveryRowBelowTheHeaderIsData(t *testing.T) {
	for text, want := range map[string][]string{
		"sep=;\nStock, in March\n\nword;count\na;1\nb;2\nTotal;3\n": {"a", "b", "Total"},
		"word\nword\nWord\n---\nsum\n":                              {"word", "Word", "---", "sum"},
		"word,n\na,1\nword,other\n":                                 {"a", "word"},
		"word\tjson\na\t{\"b\":[1,2]}\n":                            {"a"},
		"| word |\n|---|\n| a |\n":                                  {"a"},
	} {
		m, err := load(t, Options{}, "api.http", "@other = 1\nGET /{{word}}?{{other}}", "data.csv", text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := m.Requests[0].Varying.Target[1].Values; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func logOf(requests ...string) (log string) {
	for _, request := range requests {
		cut := strings.LastIndexByte(request, ' ')
		log += fmt.Sprintf("::1 - - [10/Oct/2025:13:55:36 +0000] \"%s HTTP/1.1\"%s 5\n", request[:cut], request[cut:])
	}
	return log
}

const harFile = `{"log": {"entries": [
{"request": {"method": "GET", "url": "https://api/users/7", "headers": [{"name": ":path", "value": "/"}, {"name": "cookie", "value": "a"}, {"name": "If-None-Match", "value": "e"}]}, "response": {"status": 304}},
{"request": {"method": "POST", "url": "https://api/users", "postData": {"text": "{}"}}, "response": {"status": 201}},
{"request": {"method": "GET", "url": "https://ads/track"}, "response": {"status": 200}}]}}`

func TestWhatARecordingSends(t *testing.T) {
	log := logOf("GET /users/7?k=1 200", "GET /users/alice 304", "DELETE /users/7 204", "GET /wp-admin 404")
	for _, c := range []struct {
		text       string
		options    Options
		want, says string
	}{
		{log, Options{}, "GET /users/{id} ×2 2xx", "other than GET and HEAD, left out (--allow-writes sends them): 1"},
		{log, Options{AllowWrites: true}, "GET /users/{id} ×2 2xx; DELETE /users/{id} ×1 2xx: DELETE /users/7", "status was not 2xx, left out"},
		{"GET /a 200 1.2 ms - 5\nDELETE /a 200 1.2 ms - 5\n", Options{}, "GET /a ×1 2xx: GET /a", "other than GET"},
		{"GET /a HTTP/1.1\nDELETE /a HTTP/1.1\n", Options{}, "GET /a ×1 2xx: GET /a", "other than GET"},
		{"GET /a\nDELETE /a\n", Options{}, "GET /a ×1 2xx: GET /a", "other than GET"},
		{"#Fields: cs-method cs-uri-stem cs-uri-query sc-status\nGET /a q=x 200\n", Options{}, "GET /a ×1 2xx: GET /a?q=x", ""},
		{`{"method": "GET", "path": "/a", "query": "q=x", "status": 200}`, Options{}, "GET /a ×1 2xx: GET /a?q=x", ""},
		{"GET http://h/a\nHost: shop\n", Options{}, "GET /a ×1 2xx: GET /a", "-H"},
		{"GET /a HTTP/1.1\nDELETE /a HTTP/1.1\nGET http://h/a HTTP/1.1\n", Options{}, "GET /a ×2 2xx: GET /a", "other than GET"},
		{"GET /a\nDELETE /a\nGET /a?{{7*7}}###\n", Options{}, "GET /a ×2 2xx: GET /a", "other than GET"},
		{"GET http://h/a\nDELETE /a\nX: 1\n", Options{}, "GET /a ×1 2xx: GET /a", "other than GET"},
		{"GET http://h/a\nDELETE http://h/a\n", Options{}, "GET /a ×1 2xx: GET /a", "other than GET"},
		{"DELETE http://h/a\n", Options{AllowWrites: true}, "DELETE /a ×1 2xx: DELETE /a", ""},
		{"http://me:p%40@h/a\nhttp://h/b\n", Options{}, "GET /a ×1 2xx: GET /a|Authorization: Basic bWU6cEA=; GET /b ×1 2xx: GET /b", ""},
		{"GET http://h/a\nGET http://h/a\nGET http://pay/b\nX-Api: 1\n", Options{}, "GET /a ×2 2xx: GET /a", "credentials for another host"},
		{harFile, Options{}, "GET /users/{id} ×1 2xx: GET /users/7|Cookie: a", "to other hosts"},
		{harFile, Options{AllowWrites: true}, "GET /users/{id} ×1 2xx: GET /users/7|Cookie: a; POST /users ×1 2xx: POST /users|{}", ""},
		{harFile, Options{HARHost: "ads"}, "GET /track ×1 2xx: GET /track", ""},
		{"GET http://h/a\n# next\nPOST http://h/b\nX: 1\n@body.txt\n", Options{}, "GET /a ×1 2xx: GET /a; POST /b ×1 2xx: POST /b|X: 1|text", ""},
		{`{"method": "PUT", "url": "http://h/a", "body": "e30=", "header": {"x": ["1"]}}`, Options{}, "PUT /a ×1 2xx: PUT /a|X: 1|{}", ""},
	} {
		m, err := load(t, c.options, "recorded", c.text, "body.txt", "text")
		if err != nil {
			t.Fatal(err)
		}
		got := strings.NewReplacer("?%7B%7B7*7%7D%7D", "", ": GET /users/7?k=1", "", ": GET /users/alice", "").Replace(strings.Join(sent(m), "; "))
		if notes := strings.Join(m.Notes, "\n"); got != c.want || !strings.Contains(notes, c.says) {
			t.Errorf("%.40q\n got %s\nwant %s\n%s", c.text, got, c.want, notes)
		}
	}
}

func TestPatternsHideValues(t *testing.T) {
	want := map[string]string{
		"/": "/", "/health?token=x": "/health", "/api/v2/users/alice/orders/12/": "/api/v2/users/{id}/orders/{id}/",
		"/mail/a@b.c": "/mail/{id}", "/reset/qwErtYuiOp": "/reset/{id}", "/go/qwErtYuiOp": "/go/{id}", "/status/live": "/status/live", "/by/john.doe": "/by/{id}",
		"/customer/john-smith": "/customer/{id}", "/repos/acme/secret-project": "/repos/{id}/{id}", "/users/search": "/users/search",
	}
	for letter := 'a'; letter <= 'z'; letter++ {
		want[fmt.Sprintf("/wiki/%cname/talk", letter)] = "/wiki/{id}/talk"
	}
	targets := slices.Collect(maps.Keys(want))
	for i, got := range patterns(targets) {
		if got != want[targets[i]] {
			t.Errorf("%s is named %s", targets[i], got)
		}
	}
}

func TestAPreviewBlanksSecrets(t *testing.T) {
	m, err := load(t, Options{}, "api.http", "@apiKey = s3cret-2\n### a\nPOST /{{apiKey}}/{{$processEnv TOKEN}}?sig=s3cret-3&page=2\nX-Who: s3cret-4\n\n"+
		`{"password": "s3cret \" 5", "p": "{{pwd}}", "user": "{{user}}", "keys": ["s3cret"], "q": "f(pass: \"s3cret\")"}`, "data.csv", "user,pwd\nada,hunter2")
	if err != nil {
		t.Fatal(err)
	}
	if got := m.Preview(); strings.Contains(got, "s3cret") || !strings.Contains(got, "POST /…/…?sig=…&page=2") || !strings.Contains(got, `{"password": "…", "p": "…", "user": "ada", `) {
		t.Error(got)
	}
}

func FuzzRequests(f *testing.F) {
	f.Add("@h = /a\n### t\n# @weight 2\n# @expect-json /a \"{{a}}\"\nPOST {{h}}/{{a}}?b={{$uuid}}\nX: {{$randomInt 1 9}}\n\n{\"a\": \"{{a}}\"}\n", "a,b\n1,\"2\"\n")
	f.Add("GET {{a}}\n", "sep=;\na;b\n/x;y\n")
	f.Add("GET http://h/a\nX: 1\n", "")
	f.Add(harFile, "")
	f.Add(harOf(`"headers": [{"name": "Content-Type", "value": "multipart/form-data; boundary=b"}], "postData": {"params": [{"name": "a", "value": "1"}]}`), "")
	f.Add("###\n/*\n*/\nGRAPHQL http://a:b@h/{{$datetime 'YYYY' 1 M}}\n\n{ a(b: \"{{a}}\") }\n\n{\"c\": {{a}}}\n\nHTTP/1.1 200 OK\n", "a\n1\n")
	f.Add(logOf("GET /a/1 200"), "")
	f.Add(sessionFile, "user\nada\n")
	f.Add("POST /a\n\n> {% // a\nclient.global.set('t', response.body.a[0]); if (x) { y('}') } %}\n###\n# @think 1s\nGET /{{t}}", "")
	f.Fuzz(func(t *testing.T, text, data string) {
		if strings.Contains(text, "<") || strings.Contains(text, "@/") || strings.Contains(text, "..") {
			t.Skip("it could name any file")
		}
		var others []string
		if data != "" {
			others = []string{"data.csv", data}
		}
		m, err := load(t, Options{AllowWrites: true}, "requests", text, others...)
		if err != nil {
			return
		}
		_ = m.Preview()
		for _, request := range m.Requests {
			for row := range int64(4) {
				drawn := request.Drawn(traffic.Draw{Seed: uint64(row) << 62, Row: row})
				if err := drawn.Validate(); err != nil || drawn.Target[0] != '/' || !(drawn.Weight > 0) {
					t.Errorf("%+v: %v", drawn, err)
				}
			}
		}
	})
}
