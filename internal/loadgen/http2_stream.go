package loadgen

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"

	"routebench/internal/private"

	h2 "golang.org/x/net/http2"
)

// What makes an answer malformed, by RFC 9113, section 8.1.1.
var (
	errNoStatus     = errors.New("an answer without a valid :status")
	errBadField     = errors.New("a header that HTTP/2 does not allow there")
	errBadLength    = errors.New("a body of another length than content-length declared")
	errOpenTrailers = errors.New("trailers that do not end the stream")
)

// headerBlock is a HEADERS frame with the CONTINUATION frames that have come so far.
type headerBlock struct {
	id         uint32 // 0 where none is open
	endsStream bool
	size       int // on the wire
	fragments  []byte
}

// flightOn is -1 for a stream that has ended, whose frames may still be on their way.
func (c *conn) flightOn(id uint32) int {
	for at := range c.written {
		if c.flights[at].stream.id == id {
			return at
		}
	}
	return -1
}

// content is the payload of DATA or HEADERS, less its padding and so many more bytes at its start.
func (f *frame) content(skip int) ([]byte, error) {
	end := len(f.payload)
	if f.flags.Has(h2.FlagDataPadded) {
		if skip++; end > 0 {
			end -= int(f.payload[0])
		}
	}
	if skip > end {
		return nil, violation{h2.ErrCodeProtocol, "more padding than its frame holds"}
	}
	return f.payload[skip:end], nil
}

func (h *http2) takeData(c *conn, f *frame, now instant) error {
	part, err := f.content(0)
	h.replenish(0, &c.http2.unacked, len(f.payload))
	at := c.flightOn(f.id)
	if err != nil || at < 0 {
		return err
	}
	st, ends := c.flights[at].stream, f.flags.Has(h2.FlagDataEndStream)
	st.size += int64(frameHeadSize + len(f.payload))
	flaw := errNoStatus
	if st.status != 0 {
		flaw = st.takeBody(part, &c.flights[at].request.Want)
	}
	if st.isStream() {
		h.noteStream(&c.flights[at], &st.answer, now)
	}
	if st.events.Reached(c.flights[at].request.Want.Events) {
		st.declared = -1
		h.endStream(c, at, flaw, ends, now)
	} else if ends || flaw != nil {
		h.endStream(c, at, flaw, ends, now)
	} else {
		h.replenish(f.id, &st.unacked, len(f.payload))
	}
	return nil
}

func (h *http2) takeHeaders(c *conn, f *frame, now instant) (err error) {
	const prioritySize = 5
	open, block := &c.http2.headers, f.payload
	if f.kind == h2.FrameHeaders {
		open.id, open.endsStream, open.size, open.fragments = f.id, f.flags.Has(h2.FlagHeadersEndStream), 0, open.fragments[:0]
		skip := 0
		if f.flags.Has(h2.FlagHeadersPriority) {
			skip = prioritySize
		}
		if block, err = f.content(skip); err != nil {
			return err
		}
	}
	if open.size += frameHeadSize + len(f.payload); open.size > MaxHead {
		return violation{h2.ErrCodeEnhanceYourCalm, errLongHead.Error()}
	}
	complete := f.flags.Has(h2.FlagHeadersEndHeaders)
	if !complete || len(open.fragments) > 0 {
		open.fragments = append(open.fragments, block...)
		block = open.fragments
	}
	if !complete {
		return nil
	}
	open.id = 0
	fields, err := c.http2.decoder.decode(block) // even for a stream that has ended, to keep the table in step
	if err != nil {
		return violation{h2.ErrCodeCompression, err.Error()}
	}
	if at := c.flightOn(f.id); at >= 0 {
		st := c.flights[at].stream
		if st.size == 0 {
			st.firstByte = now
		}
		if st.size += int64(open.size); st.status == 0 {
			st.headers = append(st.headers[:0], c.http2.decoder.headers...)
		}
		if flaw := st.takeFields(&fields, c.flights[at].request, open.endsStream); flaw != nil || open.endsStream {
			h.endStream(c, at, flaw, open.endsStream, now)
		}
	}
	return nil
}

// takeFields takes the headers of an interim answer or of the final one, or else its trailers.
func (st *stream) takeFields(fields *fieldSummary, request *prepared, ends bool) (flaw error) {
	trailers := st.status != 0
	if !trailers && fields.status >= http.StatusOK {
		st.status, st.declared, st.coding, st.events.Framing = fields.status, fields.length, fields.coding, fields.framing
		st.hasHeader = fields.watched && fields.digest == request.headerDigest
	}
	if st.status != 0 {
		st.grpc = cmp.Or(st.grpc, fields.grpc)
	}
	switch {
	case fields.malformed, trailers && fields.status != 0:
		return errBadField
	case trailers && !ends:
		return errOpenTrailers
	case st.status == 0 && (ends || fields.status == 0 || fields.status == http.StatusSwitchingProtocols):
		return errNoStatus
	}
	return nil
}

// endStream judges an answer that is complete, or that flaw makes wrong already.
func (h *http2) endStream(c *conn, at int, flaw error, serverEnded bool, now instant) {
	st := c.flights[at].stream
	if !serverEnded || len(st.unsent) > 0 {
		h.putReset(st.id, h2.ErrCodeCancel)
	}
	if flaw == nil {
		flaw = st.checkLength(c.flights[at].request)
	}
	c.http2.answers = true
	h.answered(c, at, &st.answer, flaw, now)
}

func (st *stream) checkLength(request *prepared) error {
	bodiless := request.head || st.status == http.StatusNoContent || st.status == http.StatusNotModified
	switch {
	case bodiless && st.bodySize > 0:
		return errSurplus
	case !bodiless && st.declared >= 0 && st.declared != st.bodySize:
		return errBadLength
	}
	return nil
}

// takeReset sends a refused request again, since the server has not processed it (section 8.7).
func (h *http2) takeReset(c *conn, f *frame, now instant) {
	at, code := c.flightOn(f.id), h2.ErrCode(binary.BigEndian.Uint32(f.payload))
	switch {
	case at < 0:
	case code == h2.ErrCodeRefusedStream && c.flights[at].sends <= mostRepeats:
		h.resend(c, at)
	default:
		h.broken(c, at, private.PublicError(fmt.Sprintf("the server reset the request's stream (%v)", code)), now)
	}
}
