package loadgen

import (
	"runtime/debug"
	"sync"
	"time"
)

// longestUncollected is the longest window in which the plan piles up little garbage.
func (p *Plan) longestUncollected() time.Duration {
	switch {
	case p.Generator != Epoll, p.NoKeepAlive && (p.TLS != nil || p.HTTP2):
		return 0
	case p.TLS != nil: // some bytes for each read
		return 12 * time.Second
	}
	return time.Minute // only the server's failures make any
}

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
