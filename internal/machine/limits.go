package machine

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// Limits are the kernel's settings that can limit a run. Each is 0 where it is
// unknown. They are read and never changed.
type Limits struct {
	OpenFiles           int
	Backlog             int
	FirstPort, LastPort int
}

// ReadLimits reads this machine's.
func ReadLimits() Limits {
	limits := Limits{OpenFiles: OpenFileLimit()}
	_, _ = fmt.Sscan(readSetting("/proc/sys/net/core/somaxconn"), &limits.Backlog)
	_, _ = fmt.Sscan(readSetting("/proc/sys/net/ipv4/ip_local_port_range"), &limits.FirstPort, &limits.LastPort)
	return limits
}

// BootID is equal in all containers of one running kernel. It is empty where it is unknown.
func BootID() string { return readSetting("/proc/sys/kernel/random/boot_id") }

// BySibling puts the hardware threads of one core side by side. Linux often
// numbers them half the machine apart, and halving that list would make the
// server and the generator share every core.
func BySibling(cpus []int) []int {
	core := map[int]int{}
	for _, cpu := range cpus {
		first := cpu
		_, _ = fmt.Sscanf(readSetting(fmt.Sprintf("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu)), "%d", &first)
		core[cpu] = first
	}
	slices.SortStableFunc(cpus, func(a, b int) int { return core[a] - core[b] })
	return cpus
}

func readSetting(path string) string {
	text, _ := os.ReadFile(path) // only Linux has these
	return strings.TrimSpace(string(text))
}
