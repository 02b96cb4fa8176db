package loadgen

import (
	"bytes"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"routebench/internal/machine"
	"routebench/internal/testenv"
	"routebench/internal/traffic"
)

func allowedCPUs(t testing.TB) (cpus []int) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		t.Fatal(err)
	}
	for cpu := 0; len(cpus) < allowed.Count(); cpu++ {
		if allowed.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// minimalServer starts testdata/minimal.c on one CPU, and plans load from another.
func minimalServer(t testing.TB, work time.Duration, response ...string) trial {
	binary := filepath.Join(t.TempDir(), "minimal")
	if output, err := exec.Command(testenv.Program(t, "cc"), "-O2", "-o", binary, "testdata/minimal.c").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	cpus := allowedCPUs(t)
	server := exec.Command(binary, append([]string{strconv.FormatInt(work.Microseconds(), 10)}, response...)...)
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := onCPUs(cpus[:1], server.Start); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { in.Close(); _ = server.Wait() })
	var port int
	if _, err := fmt.Fscan(out, &port); err != nil {
		t.Fatal(err)
	}
	return trial{
		Plan{Endpoint: Endpoint{Address: fmt.Sprint("127.0.0.1:", port)}, Requests: []traffic.Request{hello}, CPUs: cpus[len(cpus)-1:], Connections: 100, Timeout: 10 * time.Second},
		Schedule{Window: time.Second},
	}
}

func TestEpollAllocatesNothingPerRequest(t *testing.T) {
	t.Run("http", func(t *testing.T) { allocatesNothing(t, minimalServer(t, 0)) })
	t.Run("h2c", func(t *testing.T) { allocatesNothing(t, fastNginx(t, "h2c")) })
}

func allocatesNothing(t *testing.T, plan trial) {
	pool := connect(t, plan.Plan)
	defer pool.Close()
	var before, after runtime.MemStats
	plan.Window = 100 * time.Millisecond
	for _, plan.Rate = range []float64{0, 20_000} {
		var allocations []uint64
		for range 3 { // buffers and HPACK's tables grow in the first load, and again in one that the machine holds up
			runtime.ReadMemStats(&before)
			r := load(t, pool, plan.Schedule)
			runtime.ReadMemStats(&after)
			allRight(t, r)
			allocations = append(allocations, after.Mallocs-before.Mallocs)
		}
		if slices.Min(allocations) > 120 {
			t.Errorf("loads at rate %g made %d allocations", plan.Rate, allocations)
		}
	}
}

func TestPortableKeepsToItsCPUs(t *testing.T) {
	plan := minimalServer(t, 0)
	var before, after unix.CPUSet
	var confined atomic.Bool
	_ = unix.SchedGetaffinity(0, &before)
	plan.Address = listen(t, replying(func(*http.Request) string {
		var during unix.CPUSet
		_ = unix.SchedGetaffinity(0, &during)
		confined.Store(during == *cpuSet(plan.CPUs))
		return helloReply
	}))
	plan.Generator, plan.Window = Portable, 10*time.Millisecond
	run(t, plan)
	if _ = unix.SchedGetaffinity(0, &after); !confined.Load() || after != before {
		t.Errorf("confined: %v; it had %d CPUs, and then %d", confined.Load(), before.Count(), after.Count())
	}
}

// bareLoop returns the CPU microseconds a request of the least that a client can do.
func bareLoop(b *testing.B, plan trial) (micros float64) {
	err := onCPUs(plan.CPUs, func() error {
		loop, err := unix.EpollCreate1(0)
		if err != nil {
			return err
		}
		defer unix.Close(loop)
		wire := hello.Encode(plan.Address, true)
		for range plan.Connections {
			var s socket
			family, peer := sockaddr(netip.MustParseAddrPort(plan.Address))
			if err := s.connect(family, peer, false, nil); err != nil {
				return err
			}
			defer s.close()
			_ = unix.EpollCtl(loop, unix.EPOLL_CTL_ADD, s.fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(s.fd)})
			_ = s.write(wire) // on loopback, the handshake is already done
		}
		events, buffer := make([]unix.EpollEvent, 256), make([]byte, 4096)
		right, before := 0, machine.Thread().Ran
		for end := clock() + plan.Window; clock() < end; {
			n, _ := unix.EpollWait(loop, events, 1000)
			for _, event := range events[:max(n, 0)] {
				s := socket{fd: int(event.Fd)}
				if n, _ := s.read(buffer); bytes.HasSuffix(buffer[:n], hello.Want.Body) {
					right++
				}
				_ = s.write(wire)
			}
		}
		micros = float64((machine.Thread().Ran - before).Microseconds()) / float64(right)
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	return micros
}

// The target is under 150 MB, and no more in a run ten times as long.
func BenchmarkTargetTenThousandConnections(b *testing.B) {
	plan := minimalServer(b, 0)
	plan.Connections = 10_000
	for _, plan.Window = range []time.Duration{time.Second / 2, 5 * time.Second} {
		debug.FreeOSMemory()
		if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil { // resets the peak
			b.Skip(err)
		}
		allRight(b, run(b, plan))
		status, _ := os.ReadFile("/proc/self/status")
		_, peak, _ := bytes.Cut(status, []byte("VmHWM:"))
		kib, err := strconv.ParseFloat(string(bytes.Fields(peak)[0]), 64)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(kib*1024/1e6, "MB-in-"+plan.Window.String())
	}
	b.ReportMetric(0, "ns/op")
}

func TestWrksScriptIsNotOnDisk(t *testing.T) {
	s, err := newScript(nil, []byte("a secret"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.remove()
	if place, _ := os.Readlink(s.path); !strings.HasPrefix(place, "/memfd:") {
		t.Errorf("it is at %q", place)
	}
}
