package e2e

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"routebench/internal/testenv"
	"routebench/internal/testenv/shop"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n\\$ (.*?[^\\\\])\n(.*?)```")
	quantity     = regexp.MustCompile(`[-+±]?\d[\d,.]*(?: ?(?:ns|µs|ms|s|[kMG]B|min)\b|%|×)?`)
)

// shapeOf leaves of some output what stays the same from run to run.
func shapeOf(output string) string {
	return quantity.ReplaceAllString(strings.Join(strings.Fields(output), " "), "N")
}

// followGuide runs each command that a guide shows with its output. What it prints must have the same
// words in the same order, where … stands for any text.
func (a author) followGuide(page string, adapt *strings.Replacer) {
	a.Helper()
	blocks := consoleBlock.FindAllStringSubmatch(page, -1)
	if blocks == nil {
		a.Fatal("the guide shows no output")
	}
	for _, block := range blocks {
		for tries := 1; ; tries++ { // a run that the machine disturbed says so, in other words
			printed := a.shell(adapt.Replace(block[1])).Stdout
			missing := firstMissing(block[2], printed)
			if a.Logf("$ %s\n%s", block[1], printed); missing == "" {
				break
			} else if tries == 3 {
				a.Fatalf("%s\nno longer prints: %s", block[1], missing)
			}
		}
	}
}

func firstMissing(shown, printed string) string {
	rest, found := shapeOf(printed), false
	for part := range strings.SplitSeq(shapeOf(shown), "…") {
		if _, rest, found = strings.Cut(rest, strings.TrimSpace(part)); !found {
			return part
		}
	}
	return ""
}

func TestTheGuideToAServiceShowsItsRealOutput(t *testing.T) {
	testenv.Thorough(t)
	reader, page := newAuthor(t), manualPage(t, "your-service.md")
	reader.env = append(reader.env, "PASSWORD="+shop.Password)
	reader.write("api.http", httpBlock.FindStringSubmatch(page)[1])
	reader.want("(echo user; seq 50) > users.csv", 0)
	// The new build is far slower than the guide's, so that a short run on a busy machine shows it as clearly.
	serve := func(read, others time.Duration) string {
		members := &shop.Members{Work: func(endpoint string) {
			time.Sleep(map[string]time.Duration{"create": others, "read": read, "cancel": others}[endpoint])
		}}
		return strings.Replace(serveInBothProtocols(t, members.Handler()), "http://127.0.0.1", "localhost", 1)
	}
	reader.followGuide(page, strings.NewReplacer("localhost:8080", serve(time.Millisecond, time.Millisecond), "localhost:8081", serve(80*time.Millisecond, 20*time.Millisecond),
		"routebench load", "routebench load -d 3s --rounds 6 --timeout 10s"))
}
