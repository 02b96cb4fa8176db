package server

import (
	"errors"
	"io"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/traffic"
)

var errEndless = errors.New("still streaming")

// longestStream is well under the generator's limit, since a stream without an end should soon be reported.
func (c *Client) longestStream() time.Duration { return max(loadgen.LongestStream/5, c.Patience) }

// readBody calls renew whenever a stream has sent more. It is false where it has left some of the body unread.
func (c *Client) readBody(got *Response, body io.Reader, renew func()) (whole bool, err error) {
	if got.events.Framing = traffic.FramingOf([]byte(got.Header.Get("Content-Type"))); got.events.Framing != traffic.NoStream {
		plain := traffic.Identity.Then([]byte(got.Header.Get("Content-Encoding"))) == traffic.Identity
		body = &streamReader{body, &got.events, c.lastEvent, plain, time.Now().Add(c.longestStream()), renew}
	}
	if got.Body, err = io.ReadAll(io.LimitReader(body, traffic.MaxBody)); err == nil && c.readsOn {
		_, err = io.Copy(io.Discard, body)
	}
	return err == nil && len(got.Body) < traffic.MaxBody && c.lastEvent == 0, err
}

// streamReader counts events, and ends with the last that is wanted.
type streamReader struct {
	body   io.Reader
	events *traffic.Events
	last   int
	plain  bool // so that its events can be counted
	until  time.Time
	renew  func()
}

func (s *streamReader) Read(into []byte) (n int, err error) {
	switch {
	case s.events.Reached(s.last) || s.last > 0 && !s.plain:
		return 0, io.EOF
	case time.Now().After(s.until):
		return 0, errEndless
	}
	s.renew()
	if n, err = s.body.Read(into); s.plain {
		n = s.events.Scan(into[:n], s.last)
	}
	if errors.Is(err, io.EOF) {
		s.events.End()
	}
	return n, err
}
