package traffic

import (
	"bytes"
	"slices"
)

// Framing is how a stream divides its events.
type Framing uint8

// The framings.
const (
	NoStream Framing = iota
	ServerSent
	JSONLines
)

var jsonLinesTypes = []string{"application/x-ndjson", "application/ndjson", "application/jsonl", "application/jsonlines", "application/x-jsonlines", "application/stream+json"}

// FramingOf reads a Content-Type.
func FramingOf(contentType []byte) Framing {
	name, _, _ := bytes.Cut(contentType, []byte{';'})
	name = bytes.TrimSpace(name)
	is := func(known string) bool { return len(name) == len(known) && bytes.EqualFold(name, []byte(known)) }
	switch {
	case is("text/event-stream"):
		return ServerSent
	case slices.ContainsFunc(jsonLinesTypes, is):
		return JSONLines
	}
	return NoStream
}

// Events counts those of a stream as its bytes arrive, split anywhere. As in a browser, a server-sent
// event counts once it is complete, and only if it has data. So a comment that keeps the connection alive does not.
type Events struct {
	Framing Framing
	Count   int

	start   [len("data:")]byte // of the line in hand
	length  uint8              // of that start
	filled  bool               // the event in hand has content
	afterCR bool
}

// Scan says how many bytes it took: all of them, unless event number last ends sooner.
func (e *Events) Scan(data []byte, last int) (taken int) {
	for taken < len(data) && !e.Reached(last) {
		line := data[taken:]
		end := bytes.IndexAny(line, "\r\n")
		if end >= 0 {
			line = line[:end]
		}
		e.length += uint8(copy(e.start[e.length:], line))
		e.filled = e.filled || e.Framing == JSONLines && len(bytes.TrimLeft(line, " \t")) > 0
		if taken += len(line); end < 0 {
			e.afterCR = false
			break
		}
		if endsCRLF := e.afterCR && end == 0 && data[taken] == '\n'; !endsCRLF {
			e.endLine()
		}
		e.afterCR = data[taken] == '\r'
		taken++
	}
	return taken
}

// Reached is never true of 0.
func (e *Events) Reached(last int) bool { return last > 0 && e.Count >= last }

// End counts a last line of JSON that has no line break.
func (e *Events) End() {
	if e.Framing == JSONLines {
		e.endLine()
	}
}

func (e *Events) endLine() {
	switch start := e.start[:e.length]; {
	case e.filled && (e.Framing == JSONLines || len(start) == 0):
		e.Count, e.filled = e.Count+1, false
	case string(start) == "data:" || string(start) == "data":
		e.filled = true
	}
	e.length = 0
}
