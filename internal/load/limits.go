package load

import (
	"fmt"
	"math"
	"strconv"

	"routebench/internal/machine"
)

// Limits say what a machine's settings allow a run.
type Limits machine.Limits

// spareFiles covers what a process has open besides its connections, and the
// pipes of the servers that are frozen.
const spareFiles = 200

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

// Pooled are the limits of generators that divide the connections, with those of the server where it is known.
func Pooled(generators []machine.Limits, server machine.Limits) Limits {
	pooled := Limits{Backlog: server.Backlog, FirstPort: 1}
	for _, own := range generators {
		pooled.OpenFiles, pooled.LastPort = pooled.OpenFiles+min(own.OpenFiles, math.MaxInt32/len(generators)), pooled.LastPort+Limits(own).ports()
	}
	if server.OpenFiles > 0 {
		pooled.OpenFiles = min(pooled.OpenFiles, server.OpenFiles)
	}
	return pooled
}
