package loadgen

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestASketchTravelsWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for size := range 200 {
		var sent, got Sketch
		for range size {
			sent.Record(time.Duration(random.Int64()>>random.IntN(63)), 1+random.Int64N(1e6))
		}
		packed, _ := sent.MarshalBinary()
		if err := got.UnmarshalBinary(packed); err != nil || !slices.Equal(got, sent) {
			t.Fatalf("sent %v, got %v, %v", sent, got, err)
		}
	}
}

func FuzzSketch(f *testing.F) {
	f.Add([]byte{1, 1, 200, 1, 3})
	f.Add([]byte{1})
	f.Fuzz(func(t *testing.T, packed []byte) {
		var first, second Sketch
		if first.UnmarshalBinary(packed) != nil {
			return
		}
		packed, _ = first.MarshalBinary()
		if err := second.UnmarshalBinary(packed); err != nil || !slices.Equal(first, second) {
			t.Fatalf("%v came back as %v, %v", first, second, err)
		}
	})
}
