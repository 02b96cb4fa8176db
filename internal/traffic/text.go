package traffic

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Text is a part of a request, or of its check, that may differ each time it is sent.
type Text []Piece

// Piece is literal text, or one value that varies.
type Piece struct {
	Kind    PieceKind
	Literal string
	Least   int64         // of a RandomInt
	Range   uint64        // how many numbers it may be
	Values  []string      // of a Column or a Choice
	Layout  string        // of a Time, as package time writes one
	Offset  time.Duration // of a Timestamp or a Time, from the time of sending
	// Key tells random values apart. Within one request, pieces with one key have one value.
	// Of a Captured, it is the Slot.
	Key uint64
	// OfUser takes the row, the random value or the captured one that the user keeps.
	OfUser bool
	Spot   Spot   // of a Captured
	Name   string // of a Captured, as it was written
	Inner  Text
}

// PieceKind says where a piece's value comes from.
type PieceKind uint8

// The kinds of piece.
const (
	Literal PieceKind = iota
	RandomInt
	UUID
	Timestamp // in seconds since 1970
	Time      // in UTC
	Column    // the value in the request's row
	Choice    // any of the values
	Captured  // from an earlier response
	Base64    // of Inner
)

// Draw fixes all that varies in one request, so that it can be sent again and its answer checked.
type Draw struct {
	Seed uint64
	Row  int64
	At   time.Time
	Run  *Run // nil without sessions, and in an example
	// Named writes the names of captured values in an example, which otherwise has 0 for each.
	Named bool
}

func (d *Draw) of(p *Piece) (seed uint64, row int64) {
	if p.OfUser && d.Run != nil {
		return d.Run.Session.Seed, int64(d.Run.Session.User)
	}
	return d.Seed, d.Row
}

// Fixed is a text that never varies.
func Fixed(literal string) Text { return Text{{Literal: literal}} }

// Varies reports whether any piece is other than literal.
func (t Text) Varies() bool {
	return slices.ContainsFunc(t, func(p Piece) bool { return p.Kind != Literal })
}

// IsCaptured reports whether the text is one captured value and nothing else.
func (t Text) IsCaptured() bool {
	return len(t) == 3 && t[1].Kind == Captured && t[0].Literal == "" && t[2].Literal == ""
}

// Joined adds pieces, so that one literal, which may be empty, stands before and after each other piece.
func (t Text) Joined(more ...Piece) (joined Text) {
	var literals strings.Builder
	for _, piece := range slices.Concat(t, more) {
		if piece.Kind == Literal {
			literals.WriteString(piece.Literal)
			continue
		}
		joined = append(joined, Piece{Literal: literals.String()}, piece)
		literals.Reset()
	}
	return append(joined, Piece{Literal: literals.String()})
}

// Drawn is the text of one request.
func (t Text) Drawn(d Draw) string { return string(t.Append(nil, &d)) }

// Append adds the text of one request to out.
func (t Text) Append(out []byte, d *Draw) []byte {
	for i := range t {
		switch p := &t[i]; p.Kind {
		case Literal:
			out = append(out, p.Literal...)
		case RandomInt:
			out = strconv.AppendInt(out, p.Least+int64(p.below(p.Range, d)), 10)
		case UUID:
			seed, _ := d.of(p)
			out = appendUUID(out, rand.NewPCG(seed, p.Key))
		case Timestamp:
			out = strconv.AppendInt(out, d.At.Add(p.Offset).Unix(), 10)
		case Time:
			out = d.At.Add(p.Offset).UTC().AppendFormat(out, p.Layout)
		case Column:
			_, row := d.of(p)
			out = append(out, p.Values[row%int64(len(p.Values))]...)
		case Base64:
			out = base64.StdEncoding.AppendEncode(out, p.Inner.Append(nil, d))
		case Captured:
			out = p.appendCaptured(out, d)
		case Choice:
			out = append(out, p.Values[p.below(uint64(len(p.Values)), d)]...)
		}
	}
	return out
}

func (p *Piece) appendCaptured(out []byte, d *Draw) []byte {
	switch {
	case d.Named:
		return append(out, "{{"+p.Name+"}}"...)
	case d.Run == nil:
		return append(out, p.Spot.Escape("0")...)
	case p.OfUser:
		return p.Spot.appendCaptured(out, d.Run.Session.Values[p.Key])
	}
	return p.Spot.appendCaptured(out, asString(d.Run.Values[p.Key]))
}

func (p *Piece) below(limit uint64, d *Draw) uint64 {
	seed, _ := d.of(p)
	number, _ := bits.Mul64(rand.NewPCG(seed, p.Key).Uint64(), limit)
	return number
}

// appendUUID writes one of version 4.
func appendUUID(out []byte, random *rand.PCG) []byte {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], random.Uint64())
	binary.BigEndian.PutUint64(id[8:], random.Uint64())
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	out = hex.AppendEncode(out, id[:4])
	for _, group := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
		out = hex.AppendEncode(append(out, '-'), group)
	}
	return out
}
