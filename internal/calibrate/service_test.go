package calibrate

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"routebench/internal/result"
	"routebench/internal/testenv"
)

// startShop gives the URL of a fresh process, and a way to end it.
func startShop(b *testing.B, binary, slower string) (url string, stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	address := listener.Addr().String()
	host, port, _ := net.SplitHostPort(address)
	listener.Close()
	server := exec.CommandContext(b.Context(), binary)
	server.Env = append(os.Environ(), "HOST="+host, "PORT="+port, "SLOWER="+slower)
	if err := server.Start(); err != nil {
		b.Fatal(err)
	}
	for range 200 {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return "http://" + address, func() { _ = server.Process.Kill(); _ = server.Wait() }
}

// A 5% gate is to name an endpoint with 10% more work in 18 runs of 20, and to fail identical
// builds in at most 1. These runs have a third of the default time, which makes them harder.
func BenchmarkTargetServiceGate(b *testing.B) {
	binary := testenv.ShopBinary(b)
	for _, slower := range []string{"create", "none"} {
		b.Run(slower, func(b *testing.B) {
			counts := map[string]float64{"pass": 0, "regression": 0, "inconclusive": 0, "named-first": 0}
			var seconds float64
			for range repeats {
				old, stopOld := startShop(b, binary, "none")
				fresh, stopFresh := startShop(b, binary, slower)
				document := testenv.Execute(b, testenv.ShopCommand(b, "--url", "old="+old, "--url", "new="+fresh,
					"--rate", "2000", "-d", "8s", "--baseline", "old", "--fail-over", "5%", "--json")).Document(b)
				stopOld()
				stopFresh()
				counts[string(document.Gate.Outcome)]++
				seconds += document.Seconds / repeats
				row := testenv.Row(b, document, "new", "requests")
				if row.Change.Outcome == result.Regression && strings.HasPrefix(row.Change.Reason, fmt.Sprintf("in %q", slower)) {
					counts["named-first"]++
				}
			}
			for name, count := range counts {
				b.ReportMetric(count, name+"-of-20")
			}
			b.ReportMetric(seconds, "s/run")
		})
	}
}
