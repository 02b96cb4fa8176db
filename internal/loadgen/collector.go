package loadgen

import (
	"runtime/debug"
	"runtime/metrics"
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

// mostGarbage starts a collection after all, as where a server makes us shake hands again and again.
const mostGarbage = 128 << 20

var collector struct {
	sync.Mutex
	holders, percent int
	limit            int64
}

// holdCollector lets a garbage collection finish, and starts no other until it is
// released. One that ran during a load would take the generator's CPU for milliseconds.
func holdCollector() (release func()) {
	collector.Lock()
	defer collector.Unlock()
	if collector.holders == 0 {
		inUse := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
		metrics.Read(inUse)
		collector.percent, collector.limit = debug.SetGCPercent(-1), debug.SetMemoryLimit(int64(inUse[0].Value.Uint64())+mostGarbage)
	}
	collector.holders++
	return func() {
		collector.Lock()
		defer collector.Unlock()
		collector.holders--
		if collector.holders == 0 {
			debug.SetGCPercent(collector.percent)
			debug.SetMemoryLimit(collector.limit)
		}
	}
}
