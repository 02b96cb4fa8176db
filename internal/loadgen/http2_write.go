package loadgen

import (
	"encoding/binary"

	h2 "golang.org/x/net/http2"
)

const (
	frameHeadSize = 9
	settingSize   = 6
	pingSize      = 8
)

func (h *http2) putFrameHead(kind h2.FrameType, flags h2.Flags, id uint32, length int) {
	h.out = append(h.out, byte(length>>16), byte(length>>8), byte(length), byte(kind), byte(flags))
	h.out = binary.BigEndian.AppendUint32(h.out, id)
}

func (h *http2) putFrame(kind h2.FrameType, flags h2.Flags, id uint32, payload []byte) {
	h.putFrameHead(kind, flags, id, len(payload))
	h.out = append(h.out, payload...)
}

// putNumbers adds a frame whose payload is numbers of 32 bits.
func (h *http2) putNumbers(kind h2.FrameType, id uint32, numbers ...uint32) {
	h.putFrameHead(kind, 0, id, 4*len(numbers))
	for _, number := range numbers {
		h.out = binary.BigEndian.AppendUint32(h.out, number)
	}
}

func (h *http2) putReset(id uint32, code h2.ErrCode) {
	h.putNumbers(h2.FrameRSTStream, id, uint32(code))
}

func (h *http2) putPing(flags h2.Flags, payload []byte) { h.putFrame(h2.FramePing, flags, 0, payload) }

func (h *http2) putSettings(settings ...h2.Setting) {
	h.putFrameHead(h2.FrameSettings, 0, 0, settingSize*len(settings))
	for _, setting := range settings {
		h.out = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint16(h.out, uint16(setting.ID)), setting.Val)
	}
}

// encode leaves a request's headers in h.block. Indexes alone change no table, so they
// are right again for as long as the same request follows.
func (h *http2) encode(x *http2Conn, request *prepared) {
	h.block.Reset()
	if x.indexed == request {
		h.block.Write(x.indexes)
		return
	}
	for _, field := range request.fields {
		_ = x.encoder.WriteField(field) // a buffer cannot fail
	}
	if x.indexed = nil; h.block.Len() == len(request.fields) {
		x.indexed, x.indexes = request, append(x.indexes[:0], h.block.Bytes()...)
	}
}

// putHeaders frames what h.block holds.
func (h *http2) putHeaders(x *http2Conn, st *stream) {
	kind, flags := h2.FrameHeaders, h2.Flags(0)
	if len(st.unsent) == 0 {
		flags = h2.FlagHeadersEndStream
	}
	for h.block.Len() > x.maxFrameSize {
		h.putFrame(kind, flags, st.id, h.block.Next(x.maxFrameSize))
		kind, flags = h2.FrameContinuation, 0
	}
	h.putFrame(kind, flags|h2.FlagHeadersEndHeaders, st.id, h.block.Bytes())
}

// putBody adds as much of a request's body as the two windows allow.
func (h *http2) putBody(x *http2Conn, st *stream) {
	for len(st.unsent) > 0 {
		n := min(int64(len(st.unsent)), int64(x.maxFrameSize), st.window, x.window)
		if n <= 0 {
			x.blocked = true
			return
		}
		var flags h2.Flags
		if n == int64(len(st.unsent)) {
			flags = h2.FlagDataEndStream
		}
		h.putFrame(h2.FrameData, flags, st.id, st.unsent[:n])
		st.unsent, st.window, x.window = st.unsent[n:], st.window-n, x.window-n
	}
}

// replenish counts bytes against one of our windows, and widens that again when half is used.
func (h *http2) replenish(id uint32, unacked *int, used int) {
	if *unacked += used; *unacked >= receiveWindow/2 {
		h.putNumbers(h2.FrameWindowUpdate, id, uint32(*unacked))
		*unacked = 0
	}
}
