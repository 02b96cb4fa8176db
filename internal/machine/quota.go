package machine

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"time"
)

// eachGroup visits this process's control groups for the CPU, and those above them. read gives
// a group's file, or nothing: the two versions of control groups have different ones.
func eachGroup(root fs.FS, visit func(read func(file string) string)) {
	read := func(parts ...string) string {
		data, _ := fs.ReadFile(root, path.Join(parts...))
		return string(data)
	}
	for line := range strings.Lines(read("proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		mount := "sys/fs/cgroup"
		switch {
		case len(fields) < 3:
			continue
		case strings.Contains(","+fields[1]+",", ",cpu,"):
			mount += "/cpu"
		case fields[1] != "":
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			visit(func(file string) string { return read(mount, group, file) })
			if group == "/" {
				break
			}
		}
	}
}

// cpuQuota finds the tightest limit.
func cpuQuota(root fs.FS) (tightest float64) {
	eachGroup(root, func(read func(string) string) {
		quota, period, found := strings.Cut(read("cpu.max"), " ")
		if !found {
			quota, period = read("cpu.cfs_quota_us"), read("cpu.cfs_period_us")
		}
		cpus := number(quota) / number(period)
		if cpus > 0 && number(period) > 0 && (tightest == 0 || cpus < tightest) {
			tightest = cpus
		}
	})
	return tightest
}

// Throttled is how long a container's quota has kept it from running so far.
func Throttled() time.Duration { return throttled(os.DirFS("/")) }

func throttled(root fs.FS) (total time.Duration) {
	units := map[string]time.Duration{"throttled_usec": time.Microsecond, "throttled_time": time.Nanosecond}
	eachGroup(root, func(read func(string) string) {
		for line := range strings.Lines(read("cpu.stat")) {
			name, value, _ := strings.Cut(line, " ")
			total += time.Duration(number(value)) * units[name]
		}
	})
	return total
}
