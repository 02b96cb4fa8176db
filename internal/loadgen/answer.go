package loadgen

import (
	"bytes"
	"errors"
	"fmt"

	"routebench/internal/traffic"
)

// MaxHead is the most bytes in a response's head, and in its trailers.
const MaxHead = 256 << 10

const (
	maxSurplus = 1 << 20 // how far past its expected length a body is followed
)

var (
	errEndless  = errors.New("a body far longer than expected")
	errLongHead = fmt.Errorf("over %d KiB of headers", MaxHead>>10)
)

// answer is what has arrived for one request, in any protocol. A body whose
// very bytes are known is compared on the way, and not kept.
type answer struct {
	status    int
	hasHeader bool  // the one that the request wants, with the right value
	differs   bool  // the body is not the expected one
	size      int64 // bytes on the wire, before any encryption
	bodySize  int64
	sample    []byte // the start of a body that differs
	coding    traffic.Coding
	grpc      traffic.GRPCStatus
	kept      []byte // the whole body, where that is needed
	headers   []byte // those that a session needs

	firstByte, firstEvent, lastEvent instant
	events                           traffic.Events
	timedEvents                      int
}

func (a *answer) reset() { *a = answer{sample: a.sample[:0], kept: a.kept[:0], headers: a.headers[:0]} }

func (a *answer) needsKeeping(want *traffic.Expected) bool {
	return want.Inspects() || a.coding != traffic.Identity && !want.AnyBody
}

func (a *answer) isStream() bool { return a.events.Framing != traffic.NoStream }

func (a *answer) takeBody(part []byte, want *traffic.Expected) error {
	if a.isStream() && a.coding == traffic.Identity {
		part = part[:a.events.Scan(part, want.Events)]
	}
	if a.needsKeeping(want) {
		if a.bodySize += int64(len(part)); a.bodySize > traffic.MaxInspected {
			return traffic.ErrTooLong
		}
		a.kept = append(a.kept, part...)
		return nil
	}
	if !want.AnyBody {
		a.compare(part, want.Body)
	}
	a.bodySize += int64(len(part))
	if !want.AnyBody && a.bodySize > int64(len(want.Body))+maxSurplus {
		return errEndless
	}
	return nil
}

func (a *answer) compare(part, want []byte) {
	if !a.differs {
		if bytes.HasPrefix(want[a.bodySize:], part) {
			return
		}
		a.differs = true
		a.sample = append(a.sample, want[:min(a.bodySize, traffic.Quoted)]...)
	}
	a.sample = append(a.sample, part[:min(len(part), traffic.Quoted-len(a.sample))]...)
}

// response is as much of the answer as the judge needs.
func (a *answer) response(want *traffic.Expected, flaw error) traffic.Response {
	got := traffic.Response{Status: a.status, Flaw: flaw, Coding: a.coding, HasHeader: a.hasHeader, GRPC: a.grpc, Events: a.events.Count, Kept: a.headers}
	switch {
	case a.needsKeeping(want):
		got.Body = a.kept
	case a.differs:
		got.Body, got.Cut = a.sample, a.bodySize > int64(len(a.sample))
	case !want.AnyBody:
		got.Body = want.Body[:a.bodySize]
	}
	return got
}
