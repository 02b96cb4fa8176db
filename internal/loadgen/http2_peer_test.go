package loadgen

import (
	"bytes"
	"io"
	"net"
	"sync/atomic"
	"testing"

	h2 "golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"
)

// peer is the server's end of one connection, which a test scripts frame by frame.
type peer struct {
	*h2.Framer
	net.Conn
	number   int64 // of the connection, from 1
	requests int   // that have begun on it
	encoder  *hpack.Encoder
	encoded  bytes.Buffer
	state    map[uint32]int // for the script
}

type script2 struct {
	settings []h2.Setting
	request  func(p *peer, id uint32)
	other    func(p *peer, f h2.Frame)
	deaf     bool // it answers no PING
}

// serve returns the address, and a count of its connections.
func (s script2) serve(t *testing.T) (string, *atomic.Int64) {
	var connections atomic.Int64
	return listen(t, func(conn net.Conn) {
		p := &peer{Framer: h2.NewFramer(conn, conn), Conn: conn, number: connections.Add(1), state: map[uint32]int{}}
		p.encoder, p.ReadMetaHeaders, p.AllowIllegalWrites = hpack.NewEncoder(&p.encoded), hpack.NewDecoder(tableSize, nil), true
		p.SetMaxReadFrameSize(leastFrameSize)
		if _, err := io.ReadFull(conn, make([]byte, len(h2.ClientPreface))); err != nil {
			return
		}
		_ = p.WriteSettings(s.settings...)
		for {
			f, err := p.ReadFrame()
			if err != nil {
				return
			}
			s.take(p, f)
		}
	}), &connections
}

func (s script2) take(p *peer, f h2.Frame) {
	if s.other != nil {
		s.other(p, f)
	}
	switch f := f.(type) {
	case *h2.MetaHeadersFrame:
		if p.requests++; s.request != nil {
			s.request(p, f.StreamID)
		}
	case *h2.PingFrame:
		if !f.IsAck() && !s.deaf {
			_ = p.WritePing(true, f.Data)
		}
	}
}

func (p *peer) block(fields ...string) []byte {
	p.encoded.Reset()
	for i := 0; i < len(fields); i += 2 {
		_ = p.encoder.WriteField(hpack.HeaderField{Name: fields[i], Value: fields[i+1]})
	}
	return bytes.Clone(p.encoded.Bytes())
}

func (p *peer) headers(id uint32, ends bool, fields ...string) {
	_ = p.WriteHeaders(h2.HeadersFrameParam{StreamID: id, BlockFragment: p.block(fields...), EndHeaders: true, EndStream: ends})
}

func (p *peer) data(id uint32, ends bool, text string) { _ = p.WriteData(id, ends, []byte(text)) }

func (p *peer) hello(id uint32) {
	p.headers(id, false, ":status", "200", "content-length", "11")
	p.data(id, true, "Hello World")
}

// onScript runs a test in HTTP/2, on one connection to a scripted server.
func onScript(t *testing.T, s script2, test func(t *testing.T, plan trial, connections *atomic.Int64)) {
	onBoth(t, func(t *testing.T, plan trial) {
		var connections *atomic.Int64
		plan.Address, connections = s.serve(t)
		plan.HTTP2, plan.Connections, plan.Streams = true, 1, 4
		test(t, plan, connections)
	})
}
