// Package machine describes the computer that a result was measured on.
package machine

import (
	"context"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"
)

// Description is what the system tells of the computer.
type Description struct {
	CPU         string
	Cores       int
	OS, Arch    string
	Go          string  // that built this program
	MemoryBytes uint64  // 0 where unknown
	CPUQuota    float64 // 0 for no limit
}

// Describe reads what the system tells, and leaves out what it does not.
func Describe(ctx context.Context) Description {
	description := Description{
		CPU: "unknown", Cores: runtime.NumCPU(), OS: runtime.GOOS, Arch: runtime.GOARCH,
		Go: runtime.Version(), CPUQuota: CPUQuota(),
	}
	cpus, err := cpu.InfoWithContext(ctx)
	if err == nil && len(cpus) > 0 && cpus[0].ModelName != "" {
		description.CPU = strings.TrimSpace(cpus[0].ModelName)
	}
	if kernel, err := host.KernelVersionWithContext(ctx); err == nil {
		description.OS += " " + kernel
	}
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		description.MemoryBytes = memory.Total
	}
	return description
}

// CPUQuota is how many CPUs' worth of time a container allows, or 0 for no limit.
func CPUQuota() float64 { return cpuQuota(os.DirFS("/")) }

// UsableCPUs is how many CPUs can be kept busy without being throttled.
func UsableCPUs() int {
	if quota := CPUQuota(); quota > 0 {
		return max(1, min(runtime.NumCPU(), int(quota)))
	}
	return runtime.NumCPU()
}

func number(text string) float64 {
	value, _ := strconv.ParseFloat(strings.TrimSpace(text), 64) // "max" means no limit, as 0 does
	return value
}
