package session

import (
	"testing"
	"time"
)

func TestTheWatchdogBitesOnlyWhenPatienceRunsOut(t *testing.T) {
	bitten, start := make(chan struct{}), time.Now()
	dog := Watch(20*time.Millisecond, func() { close(bitten) })
	<-bitten
	if waited := time.Since(start); !dog.Stop() || waited < 20*time.Millisecond {
		t.Errorf("it bit after %v, or denies it", waited)
	}
	if Watch(time.Hour, func() {}).Stop() {
		t.Error("it bit at once")
	}
}

func TestAStallOfOurOwnIsOneWait(t *testing.T) {
	const patience = 500 * time.Millisecond
	dog := Watch(patience, func() {})
	dog.mutex.Lock() // holds it as still as a stopped process would be
	time.Sleep(patience + patience/waits)
	dog.mutex.Unlock()
	time.Sleep(time.Millisecond)
	if dog.Stop() {
		t.Error("the stall was held against the subject")
	}
}
