package traffic

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

var codings = []string{"gzip", "br", "zstd"}

func compressed(coding, text string, options ...zstd.EOption) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	switch coding {
	case "gzip":
		return zipped(text)
	case "br":
		w = brotli.NewWriterLevel(&out, 2)
	default:
		w, _ = zstd.NewWriter(&out, options...)
	}
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.Bytes()
}

func checkPaid(judge *Judge, coding string, body []byte) error {
	request := Request{Want: Expected{Status: http.StatusOK, AnyBody: true, Contains: []Text{Fixed("paid")}}}
	return judge.Check(&request, Whole(&request.Want, http.StatusOK, http.Header{"Content-Encoding": {coding}}, body), &Draw{})
}

func TestABadBodyFailsAndSpoilsNoLaterOne(t *testing.T) {
	text := strings.Repeat("the order is paid. ", 200)
	for _, coding := range codings {
		var judge Judge
		good := compressed(coding, text)
		for name, test := range map[string]struct {
			body []byte
			says string
		}{
			"another text":     {compressed(coding, "open"), "lacks the expected text"},
			"cut short":        {good[:len(good)-1], "damaged"},
			"followed by junk": {append(bytes.Clone(good), "some more bytes"...), "damaged"},
			"not compressed":   {[]byte(text), "damaged"},
			"empty":            {nil, "damaged"},
			"one byte too big": {compressed(coding, "paid"+strings.Repeat(" ", MaxInspected-3)), "too long"},
		} {
			if err := checkPaid(&judge, coding, test.body); err == nil || !strings.Contains(err.Error(), test.says) {
				t.Errorf("%s, %s: got %v; want %q", coding, name, err, test.says)
			}
			for range 2 {
				if err := checkPaid(&judge, strings.ToUpper(coding), good); err != nil {
					t.Errorf("%s, after a body that is %s: %v", coding, name, err)
				}
			}
		}
	}
}

func TestDecodingStopsAtTheLimit(t *testing.T) {
	huge := "paid" + strings.Repeat(" ", 16*MaxInspected)
	for _, coding := range codings {
		body := compressed(coding, huge)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := checkPaid(new(Judge), coding, body)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrTooLong) || used > 12*MaxInspected {
			t.Errorf("%s: got %v, after allocating %d MiB", coding, err, used>>20)
		}
	}
}

func TestZstdMayNotClaimAHugeWindow(t *testing.T) {
	body := compressed("zstd", strings.Repeat("paid", 1<<18), zstd.WithWindowSize(2*mostZstdWindow))
	if err := checkPaid(new(Judge), "zstd", body); !errors.Is(err, errZstdWindow) {
		t.Errorf("got %v", err)
	}
}

func TestTwoCodingsAreNotTakenForOne(t *testing.T) {
	if got := Identity.Then([]byte("gzip")).Then([]byte("br")); got != OtherCoding {
		t.Errorf("got %d", got)
	}
}
