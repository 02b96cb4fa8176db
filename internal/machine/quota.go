package machine

import (
	"io/fs"
	"path"
	"strings"
)

// cpuQuota finds the tightest limit on this process's control group and those above it.
func cpuQuota(root fs.FS) float64 {
	read := func(parts ...string) string {
		data, _ := fs.ReadFile(root, path.Join(parts...)) // an absent file sets no limit
		return string(data)
	}
	tightest := 0.0
	consider := func(quota, period string) {
		cpus := number(quota) / number(period)
		if cpus > 0 && number(period) > 0 && (tightest == 0 || cpus < tightest) {
			tightest = cpus
		}
	}
	for line := range strings.Lines(read("proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			if fields[1] == "" {
				quota, period, _ := strings.Cut(read("sys/fs/cgroup", group, "cpu.max"), " ")
				consider(quota, period)
			} else if strings.Contains(","+fields[1]+",", ",cpu,") {
				consider(read("sys/fs/cgroup/cpu", group, "cpu.cfs_quota_us"), read("sys/fs/cgroup/cpu", group, "cpu.cfs_period_us"))
			}
			if group == "/" {
				break
			}
		}
	}
	return tightest
}
