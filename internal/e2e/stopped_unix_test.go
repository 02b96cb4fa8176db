//go:build unix

package e2e

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"routebench/internal/result"
	"routebench/internal/testenv"
)

func TestCtrlZDuringLoadIsNotChargedToTheServer(t *testing.T) {
	t.Parallel()
	const stop = 3 * time.Second
	var requests atomic.Int64
	underLoad := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if requests.Add(1) == 400 {
			close(underLoad)
		}
		time.Sleep(5 * time.Millisecond)
	}))
	defer server.Close()
	var stdout bytes.Buffer
	command := testenv.Command(t, "load", "--url", server.URL, "--rate", "500", "-d", "2s", "--warmup", "10ms", "--json")
	command.Stdout = &stdout
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-underLoad:
	case <-time.After(time.Minute):
	}
	_ = command.Process.Signal(syscall.SIGSTOP)
	time.Sleep(stop)
	_ = command.Process.Signal(syscall.SIGCONT)
	if err := command.Wait(); err != nil {
		t.Fatal(err)
	}
	row := testenv.Outcome{Stdout: stdout.String()}.Document(t).Results[0]
	slowest := row.Metrics[result.LatencyMax].Value
	if slowest == 0 || slowest > result.Milliseconds(stop*2/3) || row.Load.Requests.TimedOut > 0 || row.Load.WatchedSeconds != 2 {
		t.Errorf("the slowest took %g ms in %g s, with %+v", slowest, row.Load.WatchedSeconds, row.Load.Requests)
	}
}
