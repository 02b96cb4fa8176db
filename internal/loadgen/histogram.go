package loadgen

import (
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

// Histogram holds durations to three significant digits, in fixed memory. The
// zero value is empty.
type Histogram struct{ hdr *hdrhistogram.Histogram }

const (
	histogramUnit = 100 * time.Nanosecond
	histogramTop  = 24 * time.Hour
)

// Record adds a duration count times.
func (h *Histogram) Record(d time.Duration, count int64) {
	h.allocate()
	_ = h.hdr.RecordValues(int64(min(max(d, 0), histogramTop)/histogramUnit), count) // in range, so it cannot fail
}

// Merge adds all that other holds. It takes only the memory that this needs,
// since a result is kept for every round.
func (h *Histogram) Merge(other Histogram) {
	if other.Count() > 0 {
		h.reach(other.hdr.Max())
		h.hdr.Merge(other.hdr)
	}
}

// moveTo adds all that h holds to other, and empties h.
func (h *Histogram) moveTo(other *Histogram) {
	if h.Count() > 0 {
		other.Merge(*h)
		h.hdr.Reset()
	}
}

// allocate makes room for any duration, so that recording allocates nothing.
func (h *Histogram) allocate() { h.reach(int64(histogramTop / histogramUnit)) }

func (h *Histogram) reach(top int64) {
	old := h.hdr
	if old != nil && old.HighestTrackableValue() >= top {
		return
	}
	if h.hdr = hdrhistogram.New(1, max(top, 2), 3); old != nil {
		h.hdr.Merge(old)
	}
}

// Count is the number of durations recorded.
func (h Histogram) Count() int64 {
	if h.hdr == nil {
		return 0
	}
	return h.hdr.TotalCount()
}

// At returns a percentile; 100 is the maximum. It is 0 where nothing was recorded.
func (h Histogram) At(percent float64) time.Duration {
	if h.Count() == 0 {
		return 0
	}
	return time.Duration(h.hdr.ValueAtPercentile(percent)) * histogramUnit
}

// Sketch is the same durations, more coarsely.
func (h Histogram) Sketch() (sketch Sketch) {
	if h.Count() == 0 {
		return nil
	}
	for _, bar := range h.hdr.Distribution() {
		if bar.Count > 0 {
			sketch.Record(time.Duration(bar.From)*histogramUnit, bar.Count)
		}
	}
	return sketch
}

// MarshalBinary gives HdrHistogram's compressed form, which is empty for no durations.
func (h Histogram) MarshalBinary() ([]byte, error) {
	if h.Count() == 0 {
		return nil, nil
	}
	return h.hdr.Encode(hdrhistogram.V2CompressedEncodingCookieBase)
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (h *Histogram) UnmarshalBinary(text []byte) (err error) {
	h.hdr = nil
	if len(text) > 0 {
		h.hdr, err = hdrhistogram.Decode(text)
	}
	return err
}
