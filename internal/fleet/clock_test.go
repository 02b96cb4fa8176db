package fleet

import (
	"strings"
	"testing"
	"time"

	"routebench/internal/build"
)

func TestTheSurestReadingOfAClockIsKept(t *testing.T) {
	const ms, hour = time.Millisecond, time.Hour
	var c remoteClock
	for _, step := range []struct {
		what                          string
		sent, out, home, offset, want time.Duration
	}{
		{"the first", 0, 30 * ms, 10 * ms, hour, hour + 10*ms},
		{"a quicker one", time.Second, ms, ms, hour, hour},
		{"a slower one", 2 * time.Second, 9 * ms, ms, hour, hour},
		{"a slower one, when the best has aged", time.Minute, 2 * ms, 2 * ms, hour + ms, hour + ms},
		{"a slower one, after a sleep", time.Minute + time.Second, 5 * ms, 5 * ms, 2 * hour, 2 * hour},
	} {
		c.note(step.sent, step.sent+step.out+step.offset, step.sent+step.out+step.home)
		if got, _ := c.read(); got != step.want {
			t.Errorf("after %s: %v, want %v", step.what, got, step.want)
		}
	}
}

func TestAGreetingNamesThePlatform(t *testing.T) {
	platform, address, err := parseGreeting(strings.Fields("Linux aarch64 10.0.0.1 50000 10.0.0.2 22"))
	if platform != (build.Platform{OS: "linux", Arch: "arm64"}) || address != "10.0.0.2" || err != nil {
		t.Errorf("%v at %q, %v", platform, address, err)
	}
}

func FuzzParseGreeting(f *testing.F) {
	f.Add("Darwin arm64 ::1 1 ::1 22")
	f.Fuzz(func(t *testing.T, line string) {
		if platform, _, err := parseGreeting(strings.Fields(line)); err == nil && (platform.OS == "" || platform.Arch == "") {
			t.Errorf("%q gave %v", line, platform)
		}
	})
}
