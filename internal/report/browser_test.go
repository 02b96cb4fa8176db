package report_test

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"routebench/internal/testenv"
)

// browser is a headless Chromium with one tab.
type browser struct {
	testing.TB
	ctx context.Context

	mu        sync.Mutex
	requests  []string
	messages  []string
	addressed string
}

func startBrowser(t testing.TB) *browser {
	t.Helper()
	path := os.Getenv("CHROME")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		found, _ := exec.LookPath(name)
		path = cmp.Or(path, found)
	}
	if path == "" {
		testenv.Missing(t, "Chromium is not installed; set CHROME if it is not on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium refuses to start as root otherwise
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopClock() })
	b := &browser{TB: t, ctx: ctx}
	if err := chromedp.Do(ctx); err != nil { // the browser lives as long as this first context
		t.Fatal(err)
	}
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	go func() {
		for message, err := range messages {
			b.record(&b.messages, message.Text, err)
		}
	}()
	go func() {
		for event, err := range requests {
			if err == nil && !strings.HasPrefix(event.Request.URL, "data:") {
				b.record(&b.requests, event.Request.URL, nil)
			}
		}
	}()
	return b
}

func (b *browser) record(list *[]string, entry string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err == nil {
		*list = append(*list, entry)
	}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// open saves a page and loads the file, as a reader who was sent it does.
func (b *browser) open(page string) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
		b.Fatal(err)
	}
	b.addressed = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	b.do(chromedp.Navigate(b.addressed))
}

func evaluate[T any](b *browser, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.Fatal(err)
	}
	return value
}

// visible returns the text of each visible element that a selector matches.
func (b *browser) visible(selector string) string {
	b.Helper()
	return evaluate[string](b, "[...document.querySelectorAll(`"+selector+"`)].filter(e => e.checkVisibility()).map(e => e.dataset.s ?? e.textContent).join(' ')")
}

// noise returns, and forgets, the console's messages and every request but the page's own.
func (b *browser) noise() []string {
	b.Helper()
	// Events arrive in order, so once this message is in, so are the earlier ones.
	evaluate[bool](b, `!console.log("end")`)
	for b.ctx.Err() == nil {
		b.mu.Lock()
		if slices.Contains(b.messages, "end") && slices.Contains(b.requests, b.addressed) {
			noise := slices.Concat(b.messages, b.requests)
			b.messages, b.requests = nil, nil
			b.mu.Unlock()
			return slices.DeleteFunc(noise, func(entry string) bool { return entry == "end" || entry == b.addressed })
		}
		b.mu.Unlock()
		time.Sleep(10 * time.Millisecond)
	}
	b.Fatal("the browser reported neither its console nor its requests")
	return nil
}
