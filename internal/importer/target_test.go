package importer

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"routebench/internal/testenv"
)

// peakMegabytes samples the memory that the process holds while work runs.
func peakMegabytes(work func()) float64 {
	debug.FreeOSMemory()
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	var peak uint64
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(time.Millisecond):
		}
		metrics.Read(samples)
		peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
	}
	return float64(peak) / 1e6
}

func loader(b *testing.B, file string, options func() Options) func() {
	return func() {
		if _, err := Load([]string{file}, options()); err != nil {
			b.Error(err)
		}
	}
}

// The target is under 2 s and 300 MB for each.
func BenchmarkTargetLoadDocument(b *testing.B) {
	for _, name := range []string{"kubernetes.json", "openai.yaml"} {
		b.Run(name, func(b *testing.B) {
			load := loader(b, testenv.RealAPI(b, name), func() Options { return Options{} })
			peak := peakMegabytes(load)
			for b.Loop() {
				load()
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/load")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}

func generatedList(routes int) string {
	var list strings.Builder
	for i := range routes {
		fmt.Fprintf(&list, "GET /api/v1/things%d/:id/parts/{part}\n", i)
	}
	return list.String()
}

func generatedDocument(routes int) string {
	var paths, items strings.Builder
	for i := range routes {
		fmt.Fprintf(&paths, "  /things%d/{id}: {$ref: '#/items/item%d'}\n", i, i)
		fmt.Fprintf(&items, "  item%d:\n    get: {summary: One thing}\n", i)
	}
	return "openapi: 3.1.0\npaths:\n" + paths.String() + "items:\n" + items.String()
}

// logForm writes requests in one format.
type logForm struct {
	name, opening, closing string
	entry                  func(target string) string
}

func combinedEntry(target string) string { return logLine("GET "+target, 200) }

func filled(entry string) func(string) string {
	return func(target string) string { return fmt.Sprintf(entry, target) }
}

var logForms = []logForm{
	{name: "combined", entry: combinedEntry},
	{name: "json", entry: filled(`{"time":"2024-03-01T10:00:00+00:00","remote_addr":"192.0.2.1","request_id":"9f1c2e7a5b3d4c6e","request_method":"GET",` +
		`"request_uri":"%s","status":200,"bytes_sent":612,"request_time":0.004,"http_referer":"https://example.com/start",` +
		`"http_user_agent":"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/122.0 Safari/537.36"}` + "\n")},
	{name: "caddy", entry: filled(`{"level":"info","ts":1709287200.52,"logger":"http.log.access","msg":"handled request","request":{"remote_ip":"192.0.2.1",` +
		`"remote_port":"41342","proto":"HTTP/2.0","method":"GET","host":"example.com","uri":"%s","headers":{"User-Agent":["curl/8.5.0"],"Accept":["*/*"]},` +
		`"tls":{"resumed":false,"version":772,"proto":"h2"}},"bytes_read":0,"duration":0.0009,"size":612,"status":200,"resp_headers":{"Server":["Caddy"]}}` + "\n")},
	{name: "docker", entry: func(target string) string {
		return fmt.Sprintf(`{"log":%q,"stream":"stdout","time":"2024-03-01T10:00:00.123456789Z"}`+"\n", combinedEntry(target))
	}},
	{name: "logfmt", entry: filled(`time=2024-03-01T10:00:00Z level=INFO msg=request method=GET path="%s" ip=192.0.2.1 status=200 took=4ms` + "\n")},
	{name: "text", entry: filled(`Mar  1 10:00:00 lb haproxy[7]: 192.0.2.1:2817 [01/Mar/2024:10:00:00.120] in web/one 0/0/1/3/4 200 612 - - ---- 1/1/0/0/0 0/0 "GET %s HTTP/1.1"` + "\n")},
	{name: "csv", opening: "time,client,method,url,status\n", entry: filled("2024-03-01T10:00:00Z,192.0.2.1,GET,%s,200\n")},
	{name: "har", opening: `{"log":{"version":"1.2","entries":[`, closing: "{}]}}", entry: filled(`{"startedDateTime":"2024-03-01T10:00:00Z",` +
		`"request":{"method":"GET","url":"https://example.com%s","headers":[{"name":"Accept","value":"*/*"}]},"response":{"status":200,"content":{"size":2,"text":"ok"}}},`)},
}

// loader weighs 1,000 routes by a log in which one request in ten succeeds
// without a route, each on a path of its own.
func (form logForm) loader(b *testing.B, lines int) func() {
	const block = 10_000
	var log strings.Builder
	for i := range block {
		target := fmt.Sprintf("/api/v1/things%d/%d/parts/caf%%C3%%A9?page=2", i*7%1000, i)
		if i%10 == 0 {
			target = fmt.Sprintf("/scan%d", i)
		}
		log.WriteString(form.entry(target))
	}
	return loader(b, writeFile(b, "routes.txt", generatedList(1000)), func() Options {
		entries := io.LimitReader(&endless{text: log.String()}, int64(lines/block*log.Len()))
		return Options{Traffic: []string{"-"}, Stdin: io.MultiReader(strings.NewReader(form.opening), entries, strings.NewReader(form.closing))}
	})
}

// The target is 500,000 lines a second for the combined format and 200,000 for
// JSON lines. Every format has the same peak at both sizes.
func BenchmarkTargetStreamLog(b *testing.B) {
	for _, form := range logForms {
		for _, lines := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprint(form.name, "/", lines), func(b *testing.B) {
				load := form.loader(b, lines)
				peak := peakMegabytes(load)
				for b.Loop() {
					load()
				}
				b.ReportMetric(float64(lines*b.N)/b.Elapsed().Seconds(), "lines/s")
				b.ReportMetric(peak, "peak-MB")
			})
		}
	}
}

// The target is about twelve times the time, at most, for ten times the input.
func BenchmarkTargetGrowth(b *testing.B) {
	ofRoutes := func(generate func(int) string) func(*testing.B, int) func() {
		return func(b *testing.B, routes int) func() {
			return loader(b, writeFile(b, "routes", generate(routes)), func() Options { return Options{} })
		}
	}
	for _, input := range []struct {
		name    string
		size    int
		prepare func(*testing.B, int) func()
	}{
		{"list", 10_000, ofRoutes(generatedList)},
		{"openapi", 5_000, ofRoutes(generatedDocument)},
		{"log", 100_000, logForms[0].loader},
	} {
		b.Run(input.name, func(b *testing.B) {
			loads := []func(){input.prepare(b, input.size), input.prepare(b, 10*input.size)}
			var spent [2]time.Duration
			for b.Loop() {
				for i, load := range loads {
					runtime.GC()
					start := time.Now()
					load()
					spent[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(spent[1])/float64(spent[0]), "x-time")
		})
	}
}
