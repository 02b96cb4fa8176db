package load

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"routebench/internal/machine"
)

// Limits are the kernel's settings that can limit a run. Each is 0 where it is
// unknown. They are read and never changed.
type Limits struct {
	OpenFiles           int
	Backlog             int
	FirstPort, LastPort int
}

// spareFiles covers what a process has open besides its connections, and the
// pipes of the servers that are frozen.
const spareFiles = 200

// ReadLimits reads this machine's.
func ReadLimits() Limits {
	limits := Limits{OpenFiles: machine.OpenFileLimit()}
	_, _ = fmt.Sscan(readSetting("/proc/sys/net/core/somaxconn"), &limits.Backlog)
	_, _ = fmt.Sscan(readSetting("/proc/sys/net/ipv4/ip_local_port_range"), &limits.FirstPort, &limits.LastPort)
	return limits
}

func readSetting(path string) string {
	text, _ := os.ReadFile(path) // only Linux has these
	return strings.TrimSpace(string(text))
}

// Named gives the limits for a result.
func (l Limits) Named() map[string]string {
	named := map[string]string{}
	if l.OpenFiles > 0 {
		named["open files"] = strconv.Itoa(l.OpenFiles)
	}
	if l.Backlog > 0 {
		named["net.core.somaxconn"] = strconv.Itoa(l.Backlog)
	}
	if l.LastPort > 0 {
		named["net.ipv4.ip_local_port_range"] = fmt.Sprintf("%d-%d", l.FirstPort, l.LastPort)
	}
	return named
}

func (l Limits) ports() int {
	if l.LastPort == 0 {
		return 0
	}
	return l.LastPort - l.FirstPort + 1
}

// allow refuses more connections than can be opened.
func (l Limits) allow(connections int) error {
	if need := connections + spareFiles; !l.holdOpen(connections) {
		return fmt.Errorf("%d connections need about %d open files, and the limit is %d; raise it with 'ulimit -n %d', or lower -c", connections, need, l.OpenFiles, need)
	}
	if l.LastPort > 0 && connections > l.ports() {
		return fmt.Errorf("%d connections need as many local ports, and there are %d; widen net.ipv4.ip_local_port_range, or lower -c", connections, l.ports())
	}
	return nil
}

// holdOpen reports whether so many connections can be open at once.
func (l Limits) holdOpen(connections int) bool {
	return l.OpenFiles == 0 || connections+spareFiles <= l.OpenFiles
}
