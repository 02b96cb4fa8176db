package fleet

import (
	"sync"
	"time"
)

// mostDrift is how fast two sound clocks move apart, at worst.
const mostDrift = 200e-6

// remoteClock turns a time here into one on an agent's clock. Both count from the start of
// their process, so no machine's time of day matters.
type remoteClock struct {
	mutex sync.Mutex
	// These are of the best reading. The offset is right to within half of its round trip.
	offset, roundTrip, at time.Duration
}

// note takes a reading that was asked for at sent and was back at back. It replaces the best one
// if it is surer, now that that has aged, or if the two contradict, as after a laptop's sleep.
func (c *remoteClock) note(sent, theirs, back time.Duration) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	offset, doubt := theirs-(sent+back)/2, (back-sent)/2
	oldDoubt := c.roundTrip/2 + time.Duration(mostDrift*float64(back-c.at))
	if c.at == 0 || doubt <= oldDoubt || (offset-c.offset).Abs() > doubt+oldDoubt {
		c.offset, c.roundTrip, c.at = offset, back-sent, back
	}
}

func (c *remoteClock) read() (offset, roundTrip time.Duration) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.offset, c.roundTrip
}
