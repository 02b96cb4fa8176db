package loadgen

import (
	"bytes"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	h2 "golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"

	"routebench/internal/machine"
	"routebench/internal/traffic"
)

// nowhere is a transport that takes everything and brings nothing.
type nowhere struct{}

func (nowhere) drive(stepFunc) (machine.Scheduled, error) { return machine.Scheduled{}, nil }
func (nowhere) dial(*conn) error                          { return nil }
func (nowhere) send(*conn, []byte) error                  { return nil }
func (nowhere) hangUp(*conn, bool)                        {}
func (nowhere) close()                                    {}

// receiveInPieces gives a server's bytes to a connection that has three requests in flight.
func receiveInPieces(t *testing.T, wire []byte, size int) Counts {
	plan := &Plan{Endpoint: Endpoint{HTTP2: true}, Requests: []traffic.Request{hello}, Connections: 1, Streams: 3, Timeout: time.Hour}
	s := newShard(plan, plan.prepare(), nil, 0)
	s.transport = nowhere{}
	s.begin(newWindow(clock(), &Schedule{Window: time.Hour}, 1), clock())
	s.refill()
	c := s.lanes[0].conn
	s.connected(c, clock())
	s.received(c, []byte{0, 0, 0, byte(h2.FrameSettings), 0, 0, 0, 0, 0}, clock())
	for socket := c.http2; len(wire) > 0 && c.http2 == socket; wire = wire[min(size, len(wire)):] {
		s.received(c, wire[:min(size, len(wire))], clock())
	}
	s.finish(clock())
	n := s.result.Counts
	if n.Sent != 3 || n.Sent != n.Right+n.WrongStatus+n.WrongBody+n.ConnectionError+n.Unanswered || len(s.streams) != 3 {
		t.Fatalf("%+v, with %d free streams", n, len(s.streams))
	}
	return n
}

func framesOf(write func(*peer)) []byte {
	var wire bytes.Buffer
	p := &peer{Framer: h2.NewFramer(&wire, nil)}
	p.encoder = hpack.NewEncoder(&p.encoded)
	write(p)
	return wire.Bytes()
}

func TestFramesAtEverySplit(t *testing.T) {
	wire := framesOf(func(p *peer) { p.hello(3); p.hello(5); p.hello(1) })
	for size := 1; size <= len(wire); size++ {
		if n := receiveInPieces(t, wire, size); n.Right != 3 {
			t.Fatalf("in pieces of %d: %+v", size, n)
		}
	}
}

func FuzzFrames(f *testing.F) {
	f.Add(framesOf(func(p *peer) { p.hello(1); p.hello(5) }), uint8(7))
	f.Add(framesOf(func(p *peer) { _ = p.WriteGoAway(3, h2.ErrCodeNo, nil); p.hello(3) }), uint8(0))
	f.Add(framesOf(func(p *peer) {
		_ = p.WriteSettings(h2.Setting{ID: h2.SettingInitialWindowSize, Val: 1})
		_ = p.WriteRSTStream(1, h2.ErrCodeRefusedStream)
		_ = p.WriteHeaders(h2.HeadersFrameParam{StreamID: 3, PadLength: 2})
		_ = p.WriteContinuation(3, true, p.block(":status", "200"))
		_ = p.WriteWindowUpdate(5, 1)
	}), uint8(200))
	f.Fuzz(func(t *testing.T, wire []byte, size uint8) {
		if n := receiveInPieces(t, wire, int(size)+1); n.Right > 0 && bytes.Count(wire, []byte("H")) < int(n.Right) {
			t.Errorf("%d right answers from too few bodies", n.Right)
		}
	})
}

// agreeWithTheLibrary decodes blocks in turn, and is false once either decoder has refused one.
func agreeWithTheLibrary(t *testing.T, ours *decoder, theirs *hpack.Decoder, block []byte) bool {
	got, err := ours.decode(block)
	fields, theirErr := theirs.DecodeFull(block)
	if err != nil || theirErr != nil {
		return false
	}
	want := fieldSummary{length: -1}
	for _, field := range fields {
		want.add(ours.named([]byte(field.Name)).withValue([]byte(field.Value)))
	}
	if got != want {
		t.Fatalf("%x gives %+v, where the library's %v give %+v", block, got, fields, want)
	}
	return true
}

func TestHeadersDecodeAsTheLibraryDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var block bytes.Buffer
	encoder, theirs, ours := hpack.NewEncoder(&block), hpack.NewDecoder(tableSize, nil), &decoder{limit: tableSize, watched: "x-id"}
	for range 3000 {
		block.Reset()
		if random.IntN(50) == 0 {
			encoder.SetMaxDynamicTableSize(uint32(random.IntN(tableSize + 1)))
		}
		_ = encoder.WriteField(hpack.HeaderField{Name: ":status", Value: strconv.Itoa(200 + random.IntN(9))})
		for _, name := range []string{"content-length", "x-id", "date", "x-" + strconv.Itoa(random.IntN(99))} {
			value := strings.Repeat(strconv.Itoa(random.IntN(20)), 1+random.IntN(4)*random.IntN(2)*random.IntN(60))
			_ = encoder.WriteField(hpack.HeaderField{Name: name, Value: value, Sensitive: random.IntN(9) == 0})
		}
		if !agreeWithTheLibrary(t, ours, theirs, block.Bytes()) {
			t.Fatalf("%x is refused", block.Bytes())
		}
	}
}

func FuzzHeaderBlocks(f *testing.F) {
	p := &peer{}
	p.encoder = hpack.NewEncoder(&p.encoded)
	f.Add(p.block(":status", "201", "x-id", "7", "content-length", "11"), p.block(":status", "201", "x-id", "7", "Connection", ""))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		theirs, ours := hpack.NewDecoder(tableSize, nil), &decoder{limit: tableSize, watched: "x-id"}
		_ = agreeWithTheLibrary(t, ours, theirs, first) && agreeWithTheLibrary(t, ours, theirs, second)
	})
}
