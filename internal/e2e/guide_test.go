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
		printed := a.shell(adapt.Replace(block[1])).Stdout
		a.Logf("$ %s\n%s", block[1], printed)
		rest := shapeOf(printed)
		for shown := range strings.SplitSeq(shapeOf(block[2]), "…") {
			_, after, found := strings.Cut(rest, strings.TrimSpace(shown))
			if rest = after; !found {
				a.Errorf("%s\nno longer prints: %s", block[1], shown)
				break
			}
		}
	}
}

func TestTheGuideToAServiceShowsItsRealOutput(t *testing.T) {
	testenv.Thorough(t)
	reader, page := newAuthor(t), manualPage(t, "your-service.md")
	reader.env = append(reader.env, "PASSWORD="+shop.Password)
	reader.write("api.http", httpBlock.FindStringSubmatch(page)[1])
	reader.want("(echo user; seq 50) > users.csv", 0)
	serve := func(read time.Duration) string {
		waits := map[string]time.Duration{"create": 3 * time.Millisecond, "read": read, "cancel": 2 * time.Millisecond}
		return strings.Replace(serveInBothProtocols(t, (&shop.Members{Work: func(endpoint string) { time.Sleep(waits[endpoint]) }}).Handler()), "http://127.0.0.1", "localhost", 1)
	}
	reader.followGuide(page, strings.NewReplacer("localhost:8080", serve(time.Millisecond), "localhost:8081", serve(6*time.Millisecond),
		"routebench load", "routebench load -d 3s --rounds 4 --timeout 10s"))
}
