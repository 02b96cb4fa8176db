package loadgen

import (
	"fmt"
	"os"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"
)

// onCPUs calls work on one thread, confined to cpus if there are any. A process
// that work starts inherits them.
func onCPUs(cpus []int, work func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if len(cpus) == 0 {
		return work()
	}
	var before unix.CPUSet
	err := unix.SchedGetaffinity(0, &before)
	if err == nil {
		err = unix.SchedSetaffinity(0, cpuSet(cpus))
	}
	if err != nil {
		return fmt.Errorf("pinning the generator to CPUs %v: %w", cpus, err)
	}
	defer func() { _ = unix.SchedSetaffinity(0, &before) }() // the thread had these a moment ago
	return work()
}

// Confine keeps every thread to cpus, since goroutines may run on any.
func Confine(cpus []int) (release func()) {
	var before unix.CPUSet
	if len(cpus) == 0 || unix.SchedGetaffinity(os.Getpid(), &before) != nil {
		return func() {}
	}
	// Go would otherwise follow with fewer processors, and leave none beside the event loops.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	confine := func(set *unix.CPUSet) {
		for range 2 { // a thread born during the first pass has its parent's old CPUs
			threads, _ := os.ReadDir("/proc/self/task")
			for _, thread := range threads {
				id, _ := strconv.Atoi(thread.Name())
				_ = unix.SchedSetaffinity(id, set) // it may have ended
			}
		}
	}
	confine(cpuSet(cpus))
	return func() { confine(&before) }
}

func cpuSet(cpus []int) *unix.CPUSet {
	var set unix.CPUSet
	for _, cpu := range cpus {
		set.Set(cpu)
	}
	return &set
}
