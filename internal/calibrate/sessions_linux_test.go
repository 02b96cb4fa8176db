package calibrate

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"routebench/internal/result"
	"routebench/internal/testenv"
	"routebench/internal/testenv/shop"
)

// The target is under 200 MB, and as much in the last of ten minutes as in the second. Each response renews a cookie.
func BenchmarkTargetTenThousandUsers(b *testing.B) {
	var renewals atomic.Int64
	members := (&shop.Members{Prefix: strings.Repeat("x", 200)}).Handler()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Set-Cookie", fmt.Sprintf("seen=%040d; Path=/; Max-Age=3600", renewals.Add(1)))
		members.ServeHTTP(w, r)
	}))
	defer server.Close()
	requests := strings.Replace(shop.Checkout, "# @setup", "# @setup\n# @refresh 2m", 1)
	command := testenv.CheckoutCommand(b, requests, "--url", server.URL, "--users", "10000", "--rate", "1000", "-d", "10m", "--timeout", "20s", "--json")
	if err := os.WriteFile(filepath.Join(command.Dir, "skus.csv"), []byte("user\nada\n"), 0o600); err != nil {
		b.Fatal(err)
	}
	ended, peaks := make(chan testenv.Outcome), make([]float64, 11) // by the minute
	go func() { ended <- testenv.Execute(b, command) }()
	self, _ := process.NewProcess(int32(os.Getpid()))
	for began, ticks := time.Now(), time.Tick(time.Second); ; {
		select {
		case <-ticks:
			children, _ := self.Children()
			for _, child := range children {
				if memory, err := child.MemoryInfo(); err == nil {
					minute := &peaks[min(int(time.Since(began).Minutes()), len(peaks)-1)]
					*minute = max(*minute, float64(memory.RSS)/1e6)
				}
			}
		case outcome := <-ended:
			if row := outcome.Document(b).Results[0]; row.Status != result.OK || row.Load.Setups[0].Sent < 50_000 {
				b.Fatal(row.Reason, row.Load.Setups)
			}
			b.Logf("the peak of each minute, in MB: %.0f", peaks)
			b.ReportMetric(slices.Max(peaks), "MB-at-most")
			b.ReportMetric(peaks[1], "MB-in-minute-2")
			b.ReportMetric(peaks[9], "MB-in-minute-10")
			b.ReportMetric(0, "ns/op")
			return
		}
	}
}

// recordedChat is a stream with the times at which its server really wrote each event.
type recordedChat struct {
	http.ResponseWriter
	last  time.Time
	waits []float64 // in milliseconds
}

func (r *recordedChat) Write(event []byte) (int, error) {
	now := time.Now()
	r.last, r.waits = now, append(r.waits, result.Milliseconds(now.Sub(r.last)))
	return r.ResponseWriter.Write(event)
}

func (r *recordedChat) Unwrap() http.ResponseWriter { return r.ResponseWriter }

// The target is that each time is within 1 ms or 3% of the server's own account.
func BenchmarkTargetStreamTimes(b *testing.B) {
	for name, flags := range map[string]string{"sse": "", "ndjson": "&lines", "h2c": " --http2"} {
		b.Run(name, func(b *testing.B) {
			streams := make(chan []float64, 10_000)
			server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				recorded := &recordedChat{ResponseWriter: w, last: time.Now()}
				shop.Chat(recorded, r)
				streams <- recorded.waits
			}))
			server.Config.Protocols = new(http.Protocols)
			server.Config.Protocols.SetHTTP1(true)
			server.Config.Protocols.SetUnencryptedHTTP2(true)
			server.Start()
			row := measure(b, strings.Fields("load --rate 100 -d 12s "+server.URL+"/?first=50ms&gap=10ms&events=20"+flags)...).Results[0]
			server.Close()
			close(streams)
			var firsts, gaps []float64
			for waits := range streams {
				firsts, gaps = append(firsts, waits[0]), append(gaps, waits[1:]...)
			}
			at := func(times []float64, percent int) float64 {
				return slices.Sorted(slices.Values(times))[len(times)*percent/100]
			}
			for metric, truth := range map[string]float64{
				result.FirstEventP50: at(firsts, 50), result.FirstEventP99: at(firsts, 99), result.EventGapP50: at(gaps, 50), result.EventGapP99: at(gaps, 99),
			} {
				b.ReportMetric(row.Metrics[metric].Value-truth, "over-"+metric)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
