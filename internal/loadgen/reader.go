package loadgen

import (
	"bytes"

	"routebench/internal/traffic"
)

type readState uint8

const (
	inStatus readState = iota
	inHeaders
	inBody
	inBodyUntilClose
	inChunkSize
	inChunk
	inChunkEnd
	inTrailers
	complete
)

// reader follows one answer in HTTP/1.1 as its bytes arrive, split anywhere. It
// keeps only an unfinished line.
type reader struct {
	answer
	head
	state     readState
	remaining int64 // of the body or chunk
	lineBytes int   // since the last byte of body
	line      []byte
}

func (r *reader) reset() {
	r.answer.reset()
	r.head, r.state, r.lineBytes, r.line = head{}, inStatus, 0, r.line[:0]
}

// read consumes data up to the end of the answer, and returns the rest.
func (r *reader) read(data []byte, request *prepared) (rest []byte, err error) {
	total := len(data)
	for len(data) > 0 && r.state != complete && err == nil {
		switch r.state {
		case inBody, inChunk, inBodyUntilClose:
			data, err = r.readBody(data, request)
		default:
			data, err = r.readLine(data, request)
		}
	}
	r.size += int64(total - len(data))
	return data, err
}

// end reports whether the server's closing of the connection completes the answer.
func (r *reader) end() bool { return r.state == inBodyUntilClose }

func (r *reader) readBody(data []byte, request *prepared) ([]byte, error) {
	n := int64(len(data))
	if r.state != inBodyUntilClose {
		n = min(n, r.remaining)
		r.remaining -= n
		if r.remaining == 0 && r.state == inChunk {
			r.state = inChunkEnd
		} else if r.remaining == 0 {
			r.state = complete
		}
	}
	r.lineBytes, r.coding, r.events.Framing = 0, r.content, r.framing
	err := r.takeBody(data[:n], &request.Want)
	if r.events.Reached(request.Want.Events) { // only hanging up ends it
		r.state, r.close, n = complete, true, int64(len(data))
	}
	return data[n:], err
}

func (r *reader) readLine(data []byte, request *prepared) ([]byte, error) {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	if r.lineBytes += end + 1; r.lineBytes > MaxHead {
		return nil, errLongHead
	}
	line := data[:end]
	if len(r.line) > 0 || end == len(data) {
		r.line = append(r.line, line...)
		if end == len(data) {
			r.lineBytes--
			return nil, r.checkStart()
		}
		line, r.line = r.line, r.line[:0]
	}
	if n := len(line); n > 0 && line[n-1] == '\r' {
		line = line[:n-1]
	}
	return data[end+1:], r.takeLine(line, request)
}

// checkStart refuses another protocol without waiting for a line end that may never come.
func (r *reader) checkStart() error {
	if n := min(len(r.line), len(versionPrefix)); r.state == inStatus && string(r.line[:n]) != versionPrefix[:n] {
		return malformed("status line", r.line)
	}
	return nil
}

func (r *reader) takeLine(line []byte, request *prepared) (err error) {
	switch r.state {
	case inStatus:
		r.state, r.hasHeader, r.grpc, r.headers = inHeaders, false, 0, r.headers[:0]
		r.status, err = r.parseStatus(line)
	case inHeaders:
		if len(line) == 0 {
			return r.startBody(request)
		}
		if value, is := valueOf(line, request.header); is && request.header != "" {
			r.hasHeader = string(value) == request.Want.HeaderValue
		}
		for _, name := range request.keptHeaders {
			if value, is := valueOf(line, name); is {
				r.headers = traffic.KeepHeader(r.headers, name, value)
			}
		}
		r.noteGRPC(line)
		return r.parseHeader(line)
	case inChunkSize:
		r.state = inChunk
		if r.remaining, err = parseChunkSize(line); r.remaining == 0 {
			r.state = inTrailers
		}
	case inChunkEnd:
		r.state = inChunkSize
		if len(line) > 0 {
			return malformed("end of a chunk", line)
		}
	case inTrailers:
		if r.noteGRPC(line); len(line) == 0 {
			r.state = complete
		}
	}
	return err
}

func (r *reader) noteGRPC(line []byte) {
	if value, is := valueOf(line, traffic.GRPCHeader); is {
		r.grpc = r.grpc.Then(value)
	}
}

// valueOf is false unless the line is the header of this name.
func valueOf(line []byte, name string) (value []byte, is bool) {
	if n := len(name); len(line) > n && line[n] == ':' && isWord(line[:n], name) {
		return trimBlanks(line[n+1:]), true
	}
	return nil, false
}

// startBody follows RFC 9112, section 6.3.
func (r *reader) startBody(request *prepared) error {
	switch {
	case r.status == 101: // what follows is no longer HTTP
		r.state, r.close = complete, true
	case r.status < 200:
		r.state = inStatus
	case request.head || r.status == 204 || r.status == 304:
		r.state = complete
	case r.chunked:
		r.state = inChunkSize
	case r.sized && r.length < 0:
		return errEmptyLength
	case r.encoded || r.length < 0:
		r.state, r.close = inBodyUntilClose, true
	case r.length == 0:
		r.state = complete
	default:
		r.state, r.remaining = inBody, r.length
	}
	return nil
}
