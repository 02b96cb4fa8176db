package traffic

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"testing"
)

func inspect(want Expected, body, coding string) error {
	want.Status = http.StatusOK
	return new(Judge).Check(&Request{Want: want}, Whole(&want, want.Status, http.Header{"Content-Encoding": {coding}}, []byte(body)), &Draw{})
}

func TestInspect(t *testing.T) {
	const body = `{"state": "paid", "n": 1.0, "big": 9007199254740993, "a/b": {"~": [null, {"x.y": true}]}, "text": "{\"in\": 1}"}`
	for check, want := range map[[2]string]string{
		{"/state", `"paid"`}: "", {"/state", `paid`}: "", {"/state", `"p\u0061id"`}: "", {"/n", "1"}: "", {"/a~1b/~0/0"}: "", {"/a~1b/~0/1/x.y", "true"}: "",
		{"/state", `"open"`}: "another value", {"/n", `"1"`}: "another value", {"/big", "9007199254740992"}: "another value",
		{"/error"}: "lacks", {"/a~1b/~0/2"}: "lacks", {"/text/in"}: "lacks", {"/a~1b/~0/#"}: "lacks", {"/st*"}: "lacks",
	} {
		field := Field{Pointer: check[0]}
		if check[1] != "" {
			field.Value = Fixed(check[1])
		}
		err := inspect(Expected{AnyBody: true, Fields: []Field{field}}, body, "")
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v; want %q", check, err, want)
		}
	}
	want := Expected{AnyBody: true, Fields: []Field{{Pointer: "/state"}}}
	for says, sent := range map[string][2]string{
		"not JSON": {body[:30]}, "cannot be checked": {body, "compress"}, "damaged": {string(zipped(body)[:40]), "gzip"},
		"too long": {string(zipped(strings.Repeat(" ", MaxInspected) + body)), "gzip"},
	} {
		if err := inspect(want, sent[0], sent[1]); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v; want %q", err, says)
		}
	}
}

func zipped(text string) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	w.Close()
	return out.Bytes()
}
