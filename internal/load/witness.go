package load

import (
	"os"
	"slices"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/machine"
)

// LeastWitnessed is the shortest time over which the kernel's ticks say anything.
const LeastWitnessed = 300 * time.Millisecond

// witness gathers the evidence that it takes to blame the machine.
type witness struct {
	cpus   []int
	began  time.Time
	before machine.CPUTimes
	own    time.Duration
	remote func() diagnose.Machine // takes the place of the rest
}

// witness watches the CPUs on which routebench knows of all work that belongs to the targets.
func (b *caseRun) witness(targets []*target) witness {
	if b.Fleet != nil {
		return witness{remote: b.Fleet.Witness()}
	}
	cpus := b.CPUs.Generator
	if !slices.ContainsFunc(targets, func(t *target) bool { return t.Borrowed }) {
		cpus = slices.Concat(cpus, b.CPUs.Server)
	}
	if b.CPUs.Unpinned != "" {
		cpus = nil
	}
	return witness{cpus, time.Now(), machine.ReadCPUTimes(cpus), machine.ProcessCPU(os.Getpid()), nil}
}

// testify says what else has used the CPUs, given all rounds that were played meanwhile.
func (w witness) testify(played ...diagnose.Round) diagnose.Machine {
	if w.remote != nil {
		return w.remote()
	}
	elapsed, now := time.Since(w.began), machine.ReadCPUTimes(w.cpus)
	if elapsed < LeastWitnessed || now.Idle == 0 {
		return diagnose.Machine{}
	}
	var servers, generator, active time.Duration
	for _, round := range played {
		servers, generator, active = servers+round.Server.Ran, generator+round.CPU, active+round.Server.Active
	}
	if active < elapsed*3/4 { // the rest, such as a warm-up, was not metered
		return diagnose.Machine{}
	}
	ours := servers + max(generator, machine.ProcessCPU(os.Getpid())-w.own) // wrk is a process of its own
	available := elapsed * time.Duration(len(w.cpus))
	unmetered := elapsed - active
	others := available - (now.Idle - w.before.Idle) - ours - unmetered
	return diagnose.Machine{Others: max(float64(others)/float64(available), 0), Stolen: now.Stolen - w.before.Stolen}
}
