package loadgen

import (
	"bytes"

	"routebench/internal/traffic"
)

// lastHead is the head of the last answer in HTTP/1.1, with what reading it led to. Most
// are the same for a whole second, and comparing one takes a tenth as long as reading it.
type lastHead struct {
	text      []byte
	head      head
	status    int
	grpc      traffic.GRPCStatus
	state     readState
	remaining int64
}

// read is r.read, which it spares a head that it has met.
func (l *lastHead) read(r *reader, data []byte, request *prepared) (rest []byte, err error) {
	switch {
	case r.size > 0 || request.head || request.header != "": // their meaning is not in the text alone
	case len(l.text) > 0 && bytes.HasPrefix(data, l.text):
		r.head, r.status, r.state, r.remaining, r.size = l.head, l.status, l.state, l.remaining, int64(len(l.text))
		r.grpc, data = l.grpc, data[len(l.text):]
	default:
		rest = data
		for len(rest) > 0 && r.state <= inHeaders && err == nil {
			rest, err = r.readLine(rest, request)
		}
		if r.size = int64(len(data) - len(rest)); err != nil || r.state <= inHeaders {
			return rest, err
		}
		if len(r.headers) == 0 {
			*l = lastHead{append(l.text[:0], data[:r.size]...), r.head, r.status, r.grpc, r.state, r.remaining}
		}
		data = rest
	}
	return r.read(data, request)
}
