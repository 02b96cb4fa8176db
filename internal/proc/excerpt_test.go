package proc

import (
	"strings"
	"testing"
)

var deaths = map[string]string{
	"":                          "",
	"starting\nno such port\n":  "no such port",
	"panic: a\n\npanic: b\nend": "panic: a",

	"thread 'main' panicked at src/main.rs:9:5:\nroutes overlap\nnote: run with a backtrace":         "routes overlap",
	"/a/server.js:3\nTypeError: bad name\n    at f (x.js:1:2)\n\nNode.js v22.1.0":                    "TypeError: bad name",
	"Exception in thread \"main\" a.B$Error: no\n\tat a\nCaused by: a.StateException: twice\n\tat b": "Caused by: a.StateException: twice",
	"Unhandled exception. System.Exception: bad\r\n   at Main()\r\n":                                 "Unhandled exception. System.Exception: bad",
	"2 | throw new Error(\n    ^\nerror: bad route\n  at add (a.ts:2:1)\n\nBun v1.5.0 (Linux x64)":   "error: bad route",
	"Traceback:\n  File \"a\"\nValueError: bad name\n[1] [INFO] Shutting down":                       "ValueError: bad name",
}

func TestLastWordsSkipTheStack(t *testing.T) {
	for output, want := range deaths {
		if got := LastWords(output); got != want {
			t.Errorf("%q gave %q, want %q", output, got, want)
		}
	}
}

func FuzzLastWords(f *testing.F) {
	for output := range deaths {
		f.Add(output)
	}
	f.Fuzz(func(t *testing.T, output string) {
		if got := LastWords(output); strings.ContainsAny(got, "\n\r\x1b") {
			t.Errorf("%q is no plain line", got)
		}
	})
}
