package wire

import (
	"testing"
	"time"
)

func TestFramesKeepNothingOfTheLastSlice(t *testing.T) {
	var order SliceOrder
	var reply SliceReply
	for _, c := range []struct {
		passes int
		slice  Slice
	}{{300, Slice{time.Hour, 2 * time.Hour, true}}, {0, Slice{1, 2, false}}} {
		order.Put(c.passes)
		reply.Put(c.slice)
		if order.Passes() != c.passes || reply.Slice() != c.slice {
			t.Errorf("got %d and %+v, want %+v", order.Passes(), reply.Slice(), c)
		}
	}
}
