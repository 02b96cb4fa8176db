package loadgen

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"time"
)

// Sketch holds durations to within 0.8%, and takes memory only for those that occur. It serves
// where a Histogram for each would be too much: for every step, and for every named request.
type Sketch []Bar

// Bar counts the durations that differ from From by less than its width.
type Bar struct {
	From  time.Duration
	Count int64
}

func barWidth(d time.Duration) time.Duration {
	const significantBits = 8
	return 1 << max(bits.Len64(uint64(d))-significantBits, 0)
}

// Record adds a duration count times.
func (s *Sketch) Record(d time.Duration, count int64) {
	d = max(d, 0)
	from := d &^ (barWidth(d) - 1)
	at, found := slices.BinarySearchFunc(*s, from, func(b Bar, from time.Duration) int { return cmp.Compare(b.From, from) })
	if !found {
		*s = slices.Insert(*s, at, Bar{From: from})
	}
	(*s)[at].Count += count
}

// Merge adds all that other holds.
func (s *Sketch) Merge(other Sketch) {
	for _, bar := range other {
		s.Record(bar.From, bar.Count)
	}
}

// Count is the number of durations recorded.
func (s Sketch) Count() (count int64) {
	for _, bar := range s {
		count += bar.Count
	}
	return count
}

// At returns a percentile, as if each bar's durations were spread evenly. It is 0 where nothing was recorded.
func (s Sketch) At(percent float64) time.Duration {
	left := percent / 100 * float64(s.Count())
	for i, bar := range s {
		if count := float64(bar.Count); left <= count || i == len(s)-1 {
			return bar.From + time.Duration(left/count*float64(barWidth(bar.From)))
		}
		left -= float64(bar.Count)
	}
	return 0
}

// Over is about how many durations are longer than limit.
func (s Sketch) Over(limit time.Duration) (count float64) {
	for _, bar := range s {
		width := barWidth(bar.From)
		count += float64(bar.Count) * float64(min(max(bar.From+width-limit, 0), width)) / float64(width)
	}
	return count
}

// MarshalBinary takes about two bytes for a bar: how many widths it lies past the one before, and its count.
func (s Sketch) MarshalBinary() (packed []byte, _ error) {
	var last time.Duration
	for _, bar := range s {
		packed = binary.AppendUvarint(packed, uint64((bar.From-last)/barWidth(last)))
		packed = binary.AppendUvarint(packed, uint64(bar.Count))
		last = bar.From
	}
	return packed, nil
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (s *Sketch) UnmarshalBinary(packed []byte) error {
	*s = nil
	var last time.Duration
	for len(packed) > 0 {
		widths, first := binary.Uvarint(packed)
		count, second := binary.Uvarint(packed[max(first, 0):])
		if first <= 0 || second <= 0 {
			return errors.New("a sketch of latencies is cut short")
		}
		last += time.Duration(widths) * barWidth(last)
		s.Record(last, int64(count))
		packed = packed[first+second:]
	}
	return nil
}
