package loadgen

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"routebench/internal/traffic"
)

var answers = []struct {
	wire   string
	head   bool
	status int
	body   string
	closes bool
}{
	{wire: helloReply, status: 200, body: "Hello World"},
	{wire: "HTTP/1.1 200\nCONTENT-LENGTH:\t2 \nContent-Length: 2\n\nhi", status: 200, body: "hi"},
	{wire: "HTTP/1.1 200 OK\r\nTransfer-Encoding: Chunked\r\nContent-Length: 1\r\n\r\n2;a=b\r\nhi\r\nA\r\n0123456789\r\n0\r\nX: y\r\n\r\n", status: 200, body: "hi0123456789"},
	{wire: "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\nLink: x\r\n\r\n" + reply(201, ""), status: 201},
	{wire: "HTTP/1.1 204 No Content\r\n\r\n", status: 204},
	{wire: "HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\n\r\n", status: 304},
	{wire: "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n", head: true, status: 200},
	{wire: "HTTP/1.1 200 OK\r\nConnection: x,\r\n Close\r\nContent-Length: 0\r\n\r\n", status: 200, closes: true},
	{wire: "HTTP/1.0 200 OK\r\nConnection: keep-alive\r\nContent-Length: 0\r\n\r\n", status: 200},
	{wire: "HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n", status: 200, closes: true},
	{wire: "HTTP/1.1 200 OK\r\n\r\nto the end", status: 200, body: "to the end", closes: true},
}

func expecting(body []byte, head bool) *prepared {
	return &prepared{Request: &traffic.Request{Want: traffic.Expected{Body: body}}, head: head}
}

// readInPieces returns the reader, and whether the answer was whole when the stream ended.
func readInPieces(wire []byte, size int, request *prepared) (r reader, whole bool, err error) {
	var last lastHead
	_, _ = last.read(new(reader), wire, request) // so that a head in one piece is known
	for len(wire) > 0 && r.state != complete && err == nil {
		n := min(size, len(wire))
		_, err = last.read(&r, wire[:n], request)
		wire = wire[n:]
	}
	return r, err == nil && (r.state == complete || r.end()), err
}

func TestReaderAtEverySplit(t *testing.T) {
	for _, a := range answers {
		for size := 1; size <= len(a.wire); size++ {
			request := expecting([]byte(a.body), a.head)
			r, whole, err := readInPieces([]byte(a.wire), size, request)
			switch {
			case !whole:
				t.Fatalf("%q in pieces of %d is incomplete: %v", a.wire, size, err)
			case r.status != a.status:
				t.Fatalf("%q in pieces of %d has the status %d", a.wire, size, r.status)
			case !bodyIsRight(&r.answer, request):
				t.Fatalf("%q in pieces of %d has a wrong body", a.wire, size)
			case r.closes() != a.closes:
				t.Fatalf("%q in pieces of %d: closes is %v", a.wire, size, r.closes())
			case r.size != int64(len(a.wire)):
				t.Fatalf("%q in pieces of %d has the size %d", a.wire, size, r.size)
			}
			for i := range a.body {
				other := expecting([]byte(a.body[:i]+"#"+a.body[i+1:]), false)
				if r, _, _ := readInPieces([]byte(a.wire), size, other); bodyIsRight(&r.answer, other) || string(r.sample) != a.body {
					t.Fatalf("%q passed for %q, or was kept as %q", a.wire, other.Want.Body, r.sample)
				}
			}
		}
	}
}

func TestReaderRefuses(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\n"
	for _, wire := range []string{
		"\x16\x03\x01", "HTTP/2 200\r\n", "HTTP/1.1 20 OK\r\n", "HTTP/1.1 2000\r\n", "HTTP/1.1 099 X\r\n",
		ok + "no colon\r\n", ok + "Content-Length: -1\r\n", ok + "Content-Length: 1\r\nContent-Length: 2\r\n",
		ok + "Content-Length: 9223372036854775808\r\n", ok + "X: " + strings.Repeat("x", MaxHead),
		ok + "Transfer-Encoding: chunked\r\n\r\nxyz\r\n", ok + "Transfer-Encoding: chunked\r\n\r\n1\r\nab\r\n",
		ok + "Content-Length:\r\n\r\n", "HTTP/1.0 200 OK\r\nTransfer-Encoding: chunked\r\nContent-Length: 0\r\n\r\n",
		strings.Repeat("HTTP/1.1 100 Continue\r\n\r\n", MaxHead/20),
	} {
		if _, _, err := readInPieces([]byte(wire), 1000, expecting(nil, false)); err == nil {
			t.Errorf("%.60q was accepted", wire)
		}
	}
}

// FuzzReader holds the reader to net/http's reading of every answer that both
// accept, and to one reading however the bytes are split.
func FuzzReader(f *testing.F) {
	for _, a := range answers {
		f.Add([]byte(a.wire), a.head, uint8(3))
	}
	f.Fuzz(func(t *testing.T, wire []byte, head bool, size uint8) {
		theirs, body, used := readWithNetHTTP(wire, head) //nolint:bodyclose // it is closed already
		request := expecting(body, head)
		ours, whole, err := readInPieces(wire, len(wire), request)
		split, splitWhole, _ := readInPieces(wire, int(size)+1, request)
		switch {
		case whole != splitWhole:
			t.Fatalf("complete in one piece: %v, and in several: %v", whole, splitWhole)
		case !whole:
		case split.head != ours.head:
			t.Fatalf("the head is %+v in one piece, and %+v in several", ours.head, split.head)
		case split.size != ours.size:
			t.Fatalf("the size is %d in one piece, and %d in several", ours.size, split.size)
		case bodyIsRight(&split.answer, request) != bodyIsRight(&ours.answer, request):
			t.Fatalf("the body differs between one piece, %+v, and several, %+v", ours, split)
		}
		// net/http takes any version, a status such as +12, and a Transfer-Encoding in HTTP/1.0.
		badStatusLine := err != nil && strings.Contains(err.Error(), "status line")
		if theirs == nil || errors.Is(err, errEncodedHTTP10) || badStatusLine {
			return
		}
		switch {
		case !whole:
			t.Fatalf("net/http read %+v, and we did not: %v", theirs, err)
		case ours.status != theirs.StatusCode:
			t.Fatalf("we read the status %d, and net/http %d", ours.status, theirs.StatusCode)
		case !bodyIsRight(&ours.answer, request):
			t.Fatalf("we read another body than net/http's %q", body)
		case ours.size != used:
			t.Fatalf("we read %d bytes, and net/http %d", ours.size, used)
		}
	})
}

func readWithNetHTTP(wire []byte, head bool) (answer *http.Response, body []byte, used int64) {
	source := bytes.NewReader(wire)
	in := bufio.NewReader(source)
	request := &http.Request{Method: http.MethodGet}
	if head {
		request.Method = http.MethodHead
	}
	for answer == nil || answer.StatusCode < 200 {
		var err error
		if answer, err = http.ReadResponse(in, request); err != nil || answer.StatusCode == http.StatusSwitchingProtocols {
			return nil, nil, 0
		}
		body, err = io.ReadAll(answer.Body)
		if answer.Body.Close(); err != nil {
			return nil, nil, 0
		}
	}
	return answer, body, int64(len(wire) - source.Len() - in.Buffered())
}

func bodyIsRight(got *answer, request *prepared) bool {
	asked := *request.Request
	asked.Want.Statuses = traffic.Statuses{{0, 999}}
	return new(traffic.Judge).Check(&asked, new(got.response(&asked.Want, nil)), &traffic.Draw{}) == nil
}
