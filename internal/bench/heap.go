package bench

import "routebench/internal/workload"

const (
	leastLiveHeap   = 4 << 20 // collects as often as a small Go program, whose heap goal starts at 4 MiB
	bytesPerRequest = 1280    // a parsed request of the largest type
	bytesPerRoute   = 8 << 10 // the largest of the bundled routers takes under 7 KiB
	mostForTable    = 100 << 20
)

// liveHeap is the size to which ballast brings every subject's live heap. It
// depends on the case alone, so that no figure depends on who else is measured.
func liveHeap(c workload.Case) int64 {
	needed := min(int64(len(c.Table))*bytesPerRoute, mostForTable) + int64(len(c.Timed))*bytesPerRequest
	size := int64(leastLiveHeap)
	for size < needed {
		size *= 2
	}
	return size
}
