package loadgen

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"math"
	"slices"

	"routebench/internal/traffic"

	"golang.org/x/net/http2/hpack"
)

var (
	errCutField   = errors.New("a header block that breaks off")
	errBadIndex   = errors.New("a header whose index is not in the table")
	errTableSize  = errors.New("a change of the table's size that is not allowed")
	errBadHuffman = errors.New("a header in invalid Huffman code")
)

// fieldSummary is all that the generator needs of a header block.
type fieldSummary struct {
	status    int   // 0 without a valid one
	length    int64 // -1 without a content-length
	coding    traffic.Coding
	framing   traffic.Framing
	grpc      traffic.GRPCStatus
	watched   bool // it has the watched header
	digest    uint64
	regular   bool // a header that is no pseudo-header has come
	malformed bool
}

type entryKind uint8

const (
	otherEntry entryKind = iota
	statusEntry
	lengthEntry
	codingEntry
	typeEntry
	grpcEntry
	watchedEntry
	forbiddenEntry
)

// entry is a header, reduced to its meaning and its size.
type entry struct {
	number              int64 // the value, or -1 if that is no number; a coding; a framing; a gRPC status; the digest of a watched value
	nameSize, valueSize int32
	kind                entryKind
	place               uint8  // in the table
	kept                uint16 // its name's place among the decoder's, from 1, or 0
}

const entryOverhead = 32 // RFC 7541, section 4.1

func (e entry) size() int { return int(e.nameSize+e.valueSize) + entryOverhead }

// decoder reads HPACK (RFC 7541). Its table keeps no text but that of kept headers, so it allocates nothing for a response.
type decoder struct {
	kept        []string // the names of those
	values      [][]byte // theirs, by their place in the table
	headers     []byte   // those of the last block
	watched     string   // the name of a header whose value is checked, in lower case
	size, limit int
	table       [tableSize / entryOverhead]entry // a ring
	next, count uint
	recent      [8]decoded // a ring, since some servers send the same codes in every answer
	oldest      int
}

type decoded struct {
	code []byte
	text bytes.Buffer
}

type staticField struct{ name, value []byte }

// staticTable is read from the library, by index.
var staticTable = func() (fields []staticField) {
	for index := byte(1); ; index++ {
		known, err := hpack.NewDecoder(0, nil).DecodeFull([]byte{0x80 | index})
		if err != nil {
			return fields
		}
		fields = append(fields, staticField{[]byte(known[0].Name), []byte(known[0].Value)})
	}
}()

var digestSeed = maphash.MakeSeed()

func (d *decoder) decode(block []byte) (fields fieldSummary, err error) {
	fields.length, d.headers = -1, d.headers[:0]
	for len(block) > 0 && block[0]&0xe0 == 0x20 {
		var limit uint64
		if limit, block, err = readInteger(block, 5); err != nil || limit > tableSize {
			return fields, errTableSize
		}
		d.limit = int(limit)
		d.makeRoom(0)
	}
	for len(block) > 0 {
		var e entry
		if e, block, err = d.readField(block); err != nil {
			return fields, err
		}
		fields.add(e)
	}
	return fields, nil
}

func (f *fieldSummary) add(e entry) {
	switch e.kind {
	case statusEntry:
		f.malformed = f.malformed || f.regular || f.status != 0
		if e.valueSize == 3 && e.number >= 100 {
			f.status = int(e.number)
		}
		return
	case lengthEntry:
		f.malformed = f.malformed || e.number < 0 || f.length >= 0 && f.length != e.number
		f.length = e.number
	case codingEntry:
		f.coding = traffic.Coding(e.number)
	case typeEntry:
		f.framing = traffic.Framing(e.number)
	case grpcEntry:
		f.grpc = cmp.Or(f.grpc, traffic.GRPCStatus(e.number))
	case watchedEntry:
		f.watched, f.digest = true, uint64(e.number)
	case forbiddenEntry:
		f.malformed = true
	}
	f.regular = true
}

func (d *decoder) readField(block []byte) (e entry, rest []byte, err error) {
	indexed, added, bits := block[0]&0x80 != 0, block[0]&0x40 != 0, 4
	switch {
	case indexed:
		bits = 7
	case added:
		bits = 6
	case block[0]&0x20 != 0:
		return e, nil, errTableSize
	}
	index, rest, err := readInteger(block, bits)
	var text []byte
	switch {
	case err != nil:
	case indexed || index > 0:
		e, err = d.lookUp(index)
	default:
		text, rest, err = d.readText(rest, true)
		e = d.named(text)
	}
	switch {
	case err != nil:
	case indexed && e.kept > 0 && index <= uint64(len(staticTable)):
		text = staticTable[index-1].value
	case indexed && e.kept > 0:
		text = d.values[e.place]
	case !indexed:
		text, rest, err = d.readText(rest, added || e.kind != otherEntry || e.kept > 0)
		if e = e.withValue(text); err == nil && added {
			d.add(e, text)
		}
	}
	if err == nil && e.kept > 0 && len(d.headers) < MaxHead {
		d.headers = traffic.KeepHeader(d.headers, d.kept[e.kept-1], text)
	}
	return e, rest, err
}

func (d *decoder) lookUp(index uint64) (entry, error) {
	switch static := uint64(len(staticTable)); {
	case index == 0 || index > static+uint64(d.count):
		return entry{}, errBadIndex
	case index <= static:
		return d.named(staticTable[index-1].name).withValue(staticTable[index-1].value), nil
	default:
		return *d.back(uint(index - static)), nil
	}
}

// back gives the newest entry for 1.
func (d *decoder) back(steps uint) *entry { return &d.table[(d.next-steps)%uint(len(d.table))] }

func (d *decoder) add(e entry, value []byte) {
	if d.makeRoom(e.size()); e.size() <= d.limit {
		if e.place = uint8(d.next % uint(len(d.table))); e.kept > 0 {
			d.values = append(d.values, make([][]byte, len(d.table)-len(d.values))...)
			d.values[e.place] = append(d.values[e.place][:0], value...)
		}
		*d.back(0) = e
		d.next, d.count, d.size = d.next+1, d.count+1, d.size+e.size()
	}
}

func (d *decoder) makeRoom(size int) {
	for ; d.count > 0 && d.size+size > d.limit; d.count-- {
		d.size -= d.back(d.count).size()
	}
}

func (d *decoder) named(name []byte) entry {
	e := entry{nameSize: int32(len(name)), kept: uint16(slices.IndexFunc(d.kept, func(kept string) bool { return kept == string(name) }) + 1)}
	switch {
	case string(name) == ":status":
		e.kind = statusEntry
	case string(name) == "content-length":
		e.kind = lengthEntry
	case string(name) == "content-encoding":
		e.kind = codingEntry
	case string(name) == "content-type" && d.watched != "content-type":
		e.kind = typeEntry
	case string(name) == traffic.GRPCHeader:
		e.kind = grpcEntry
	case len(name) == 0 || isConnectionHeader(string(name)) || hasBadLetter(name):
		e.kind = forbiddenEntry
	case string(name) == d.watched:
		e.kind = watchedEntry
	}
	return e
}

// hasBadLetter follows RFC 9113, section 8.2.1.
func hasBadLetter(name []byte) bool {
	for _, c := range name {
		if c <= ' ' || c > '~' || c == ':' || 'A' <= c && c <= 'Z' {
			return true
		}
	}
	return false
}

func (e entry) withValue(value []byte) entry {
	e.valueSize = int32(len(value))
	switch e.kind {
	case statusEntry, lengthEntry:
		var ok bool
		if e.number, ok = parseDecimal(value); !ok || len(value) == 0 {
			e.number = -1
		}
	case codingEntry:
		e.number = int64(traffic.Identity.Then(value))
	case typeEntry:
		e.number = int64(traffic.FramingOf(value))
	case grpcEntry:
		e.number = int64(traffic.GRPCStatus(0).Then(value))
	case watchedEntry:
		e.number = int64(maphash.Bytes(digestSeed, value))
	}
	return e
}

// readText returns a text that lasts until the next call. One that is not needed stays in its code.
func (d *decoder) readText(block []byte, needed bool) (text, rest []byte, err error) {
	length, rest, err := readInteger(block, 7)
	if err != nil || length > uint64(len(rest)) {
		return nil, nil, errCutField
	}
	text, rest = rest[:length], rest[length:]
	if huffman := block[0]&0x80 != 0; !huffman || !needed {
		return text, rest, nil
	}
	text, err = d.fromHuffman(text)
	return text, rest, err
}

func (d *decoder) fromHuffman(code []byte) ([]byte, error) {
	for i := range d.recent {
		if known := &d.recent[i]; bytes.Equal(known.code, code) {
			return known.text.Bytes(), nil
		}
	}
	fresh := &d.recent[d.oldest]
	d.oldest = (d.oldest + 1) % len(d.recent)
	fresh.code = append(fresh.code[:0], code...)
	fresh.text.Reset()
	if _, err := hpack.HuffmanDecode(&fresh.text, code); err != nil {
		return nil, errBadHuffman // which ends the connection
	}
	return fresh.text.Bytes(), nil
}

// readInteger follows section 5.1: so many bits of the first byte, and a varint if those are all set.
func readInteger(block []byte, bits int) (number uint64, rest []byte, err error) {
	if len(block) == 0 {
		return 0, nil, errCutField
	}
	full := uint64(1)<<bits - 1
	if number = uint64(block[0]) & full; number < full {
		return number, block[1:], nil
	}
	more, n := binary.Uvarint(block[1:])
	if n <= 0 || more > math.MaxUint32 {
		return 0, nil, errCutField
	}
	return full + more, block[1+n:], nil
}
