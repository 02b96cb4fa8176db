package traffic

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// Coding is a body's Content-Encoding.
type Coding uint8

// The codings.
const (
	Identity Coding = iota
	Gzip
	Brotli
	Zstd
	OtherCoding
)

// Then is the coding after one more item of the header.
func (c Coding) Then(item []byte) Coding {
	is := func(name string) bool { return bytes.EqualFold(item, []byte(name)) }
	switch {
	case len(item) == 0 || is("identity"):
		return c
	case c != Identity:
		return OtherCoding
	case is("gzip") || is("x-gzip"):
		return Gzip
	case is("br"):
		return Brotli
	case is("zstd"):
		return Zstd
	}
	return OtherCoding
}

// mostZstdWindow is the limit of RFC 9659. Without it, a frame's header alone could claim gigabytes.
// Brotli's format has a limit of its own, 16 MiB.
const mostZstdWindow = 8 << 20

const (
	errOtherCoding CheckError = "a body in an encoding that cannot be checked; send Accept-Encoding: gzip, br, zstd"
	errZstdWindow  CheckError = "a body of zstd that needs a window of over 8 MiB, which HTTP does not allow"
)

var errDamaged = [...]CheckError{Gzip: "a body of damaged gzip", Brotli: "a body of damaged brotli", Zstd: "a body of damaged zstd"}

// decoder keeps its memory from one body to the next.
type decoder struct {
	encoded bytes.Reader
	gzip    gzip.Reader
	brotli  *brotli.Reader
	zstd    *zstd.Decoder
	limited io.LimitedReader
	decoded bytes.Buffer
}

// decode gives a body that is valid until its next call.
func (d *decoder) decode(got *Response) ([]byte, error) {
	switch got.Coding {
	case Identity:
		return got.Body, nil
	case OtherCoding:
		return nil, errOtherCoding
	}
	d.encoded.Reset(got.Body)
	d.decoded.Reset()
	plain, err := d.open(got.Coding)
	if err == nil {
		d.limited = io.LimitedReader{R: plain, N: MaxInspected + 1}
		_, err = d.decoded.ReadFrom(&d.limited)
	}
	if err == nil && d.decoded.Len() <= MaxInspected {
		return d.decoded.Bytes(), nil
	}
	d.brotli = nil // its Reset keeps unread input, which would spoil the next body
	switch {
	case err == nil:
		return nil, ErrTooLong
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return nil, errZstdWindow
	}
	return nil, errDamaged[got.Coding]
}

func (d *decoder) open(coding Coding) (_ io.Reader, err error) {
	switch {
	case d.encoded.Len() == 0: // no coding has an empty form, though some readers take one
		return nil, io.ErrUnexpectedEOF
	case coding == Gzip:
		return &d.gzip, d.gzip.Reset(&d.encoded)
	case coding == Brotli && d.brotli == nil:
		d.brotli = brotli.NewReader(&d.encoded)
		return d.brotli, nil
	case coding == Brotli:
		return d.brotli, d.brotli.Reset(&d.encoded)
	case d.zstd == nil: // with a concurrency of 1 it starts no goroutine, and needs no Close
		d.zstd, err = zstd.NewReader(&d.encoded, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(mostZstdWindow))
		return d.zstd, err
	}
	return d.zstd, d.zstd.Reset(&d.encoded)
}
