//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"routebench/internal/result"
	"routebench/internal/testenv"
	"routebench/internal/testenv/shop"
)

func TestALongRunKeepsItsFiguresWhenInterrupted(t *testing.T) {
	t.Parallel()
	for _, pace := range []string{"--rate=500", "--rate=500..900", "-c=2"} {
		s, enough := &shop.Shop{}, make(chan struct{})
		reached := sync.OnceFunc(func() { close(enough) })
		s.Work = func(string) {
			if s.Served.Load() > 1500 {
				reached()
			}
		}
		out := filepath.Join(t.TempDir(), "out")
		command := testenv.ShopCommand(t, openShop(t, s), "--insecure", pace, "-d", "1h", "--warmup", "1ms", "--out", out)
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		<-enough
		time.Sleep(300 * time.Millisecond) // past the lead-in
		_ = command.Process.Signal(os.Interrupt)
		_ = command.Wait()
		document, err := result.Open(out)
		if err != nil || !document.Partial || command.ProcessState.ExitCode() != 130 || len(document.Results) != 1 {
			t.Fatalf("%s: %+v, %v", pace, document, err)
		}
		if row := document.Results[0]; row.Status != result.OK || row.Iterations < 1000 || row.Load.WatchedSeconds > 600 || row.Load.Requests.ErrorShare() > 0 {
			t.Errorf("%s: %+v %+v", pace, row, row.Load)
		}
	}
}
