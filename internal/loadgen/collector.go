package loadgen

import (
	"runtime/debug"
	"sync"
	"time"
)

// longestUncollected bounds the garbage that a server's failures can pile up.
const longestUncollected = time.Minute

var collector struct {
	sync.Mutex
	holders, percent int
}

// holdCollector lets a garbage collection finish, and starts no other until it is
// released. One that ran during a load would take the generator's CPU for milliseconds.
func holdCollector() (release func()) {
	collector.Lock()
	defer collector.Unlock()
	if collector.holders == 0 {
		collector.percent = debug.SetGCPercent(-1)
	}
	collector.holders++
	return func() {
		collector.Lock()
		defer collector.Unlock()
		collector.holders--
		if collector.holders == 0 {
			debug.SetGCPercent(collector.percent)
		}
	}
}
