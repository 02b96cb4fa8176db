package wire

import (
	"encoding/binary"
	"time"
)

// Slices are ordered and answered in fixed little-endian frames, because gob
// would allocate between them.
type (
	// SliceOrder holds a count of passes. Zero ends the series.
	SliceOrder [8]byte
	// SliceReply holds a Slice.
	SliceReply [24]byte
)

// Slice is the outcome of one timed turn.
type Slice struct {
	Charged, Wall time.Duration
	Right         bool // every pass had the right checksum
}

// Put fills the frame.
func (frame *SliceOrder) Put(passes int) { binary.LittleEndian.PutUint64(frame[:], uint64(passes)) }

// Passes reads the frame.
func (frame *SliceOrder) Passes() int { return int(binary.LittleEndian.Uint64(frame[:])) }

// Put fills the frame.
func (frame *SliceReply) Put(slice Slice) {
	*frame = SliceReply{}
	binary.LittleEndian.PutUint64(frame[0:], uint64(slice.Charged))
	binary.LittleEndian.PutUint64(frame[8:], uint64(slice.Wall))
	if slice.Right {
		frame[16] = 1
	}
}

// Slice reads the frame.
func (frame *SliceReply) Slice() Slice {
	return Slice{
		Charged: time.Duration(binary.LittleEndian.Uint64(frame[0:])),
		Wall:    time.Duration(binary.LittleEndian.Uint64(frame[8:])),
		Right:   frame[16] == 1,
	}
}
