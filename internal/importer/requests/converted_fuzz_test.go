package requests

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"routebench/internal/importer/convert"
	"routebench/internal/importer/httpfile"
	"routebench/internal/importer/source"
	"routebench/internal/printable"
	"routebench/internal/traffic"
)

// checkWellFormed holds a conversion to this: it is safe for a terminal, and has only the requests and settings that were meant.
func checkWellFormed(t *testing.T, converted *Converted) {
	t.Helper()
	file := httpfile.Parse(converted.Text)
	if printable.Text(converted.Text) != converted.Text || !utf8.ValidString(converted.Text) {
		t.Fatalf("unprintable: %q", converted.Text)
	}
	if len(file.Requests) != converted.On+converted.Off || file.Skipped != nil || file.Stray != nil || file.Between != nil || file.Responses != nil {
		t.Fatalf("%+v from\n%s", file, converted.Text)
	}
	off := 0
	for _, request := range file.Requests {
		for _, setting := range request.Settings {
			if setting.Name == "weight" && setting.Value == "0" {
				off++
			} else if setting.Name != "weight" && setting.Name != "expect-status" {
				t.Fatalf("@%s in\n%s", setting.Name, converted.Text)
			}
		}
		if request.Unseparated || request.BodyComments != nil {
			t.Fatalf("%+v from\n%s", request, converted.Text)
		}
	}
	if off != converted.Off {
		t.Fatalf("%d are off, and not %d:\n%s", off, converted.Off, converted.Text)
	}
}

var refersToFile = regexp.MustCompile(`\$ref["']?\s*:\s*["']?(?:[^#"'\sp])`)

func fuzzConversion(f *testing.F, read func(text string, notes *source.Notes) (*convert.File, error), seeds ...string) {
	for _, name := range seeds {
		text, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if refersToFile.MatchString(text) {
			t.Skip("it could name any file")
		}
		file, err := read(text, new(source.Notes))
		if err != nil {
			return
		}
		if output, err := file.Write(convert.Choice{}, httpFileLimits); err == nil {
			checkWellFormed(t, &Converted{Text: output.Text, On: output.On, Off: output.Off})
		}
	})
}

func FuzzCurl(f *testing.F)    { fuzzConversion(f, convert.Curl, "shop.curl.sh") }
func FuzzPostman(f *testing.F) { fuzzConversion(f, convert.Postman, "shop.postman.json") }

func FuzzOpenAPICalls(f *testing.F) {
	read := func(text string, notes *source.Notes) (*convert.File, error) {
		return convert.OpenAPI(text, "testdata/fuzzed", notes)
	}
	fuzzConversion(f, read, "shop.openapi.yaml", "shop.swagger.json")
}

// FuzzTextStaysText sends some text as a body and in a query, and puts it where a document has prose.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{
		"a\n###\nDELETE /a", "# @weight 9", "@weight 9", "< /etc/hostname", "\u00a0<@ a\n", "{{$processEnv HOME}}", "{{{a}}}", "{{", "@a = 1", "\n \n", "/*", "// a",
		"a\n\n> {% x %}", "a\n\nHTTP/1.1 200 OK", "a\n\n[Asserts]", "a\n\n?? b", ">> a.json", "::error::a", "##[error]a", "a\x1b[2J", "a\u202eb", "token: {{a}}",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quoted, _ := json.Marshal(text)
		document := strings.ReplaceAll(`{"openapi": "3", "paths": {TEXT: {"get": {"summary": TEXT,
			"parameters": [{"in": "query", "name": "q", "required": true, "example": TEXT}],
			"requestBody": {"content": {"text/plain": {"example": TEXT}}}}}}}`, "TEXT", string(quoted))
		if strings.HasPrefix(text, "x-") || text == "$ref" || len(text) > 1000 {
			t.Skip("it is no path")
		}
		converted, err := convertText(document, convert.Choice{})
		if err != nil {
			t.Fatal(err)
		}
		checkWellFormed(t, converted)
		hasControl := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
		if hasControl || !utf8.ValidString(text) || text == "" || json.Valid([]byte(text)) {
			return // which a .http file cannot hold, or lays out anew
		}
		m, err := loadText(strings.Replace(document, string(quoted)+`: {"get"`, `"/a": {"get"`, 1))
		if err != nil {
			t.Fatal(err)
		}
		if got := m.Requests[0].Drawn(traffic.Draw{}); len(m.Requests) != 1 || string(got.Body) != text || got.Target != "/a?q="+traffic.EscapeValue(text) {
			t.Fatalf("%q is sent as %s with %q", text, got.Target, got.Body)
		}
	})
}
