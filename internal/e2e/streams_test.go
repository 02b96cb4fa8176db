package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"routebench/internal/result"
	"routebench/internal/testenv"
	"routebench/internal/testenv/shop"
)

func stream(t *testing.T, request, flags string) testenv.Outcome {
	command := testenv.Command(t, strings.Fields("load --json --requests chat.http "+flags)...)
	writeFiles(t, command.Dir, map[string]string{"chat.http": "### chat\n" + request})
	return testenv.Execute(t, command)
}

func TestStreamsAreTimed(t *testing.T) {
	t.Parallel()
	url := serveInBothProtocols(t, http.HandlerFunc(shop.Chat))
	var waiting sideBySide
	defer waiting.Wait()
	for _, protocol := range []string{"", "--http2", "--generator portable"} {
		for name, request := range map[string]string{
			"sse":     "GET /?first=200ms&gap=100ms&events=11",
			"ndjson":  "GET /?first=200ms&gap=100ms&events=11&lines",
			"endless": "# @events 11\nGET /?first=200ms&gap=100ms",
		} {
			waiting.Run(t, name+protocol, func(t *testing.T) {
				outcome := stream(t, request, protocol+" --rate 20 -d 1s --warmup 1ms --timeout 1s --require first-event-p50<150ms --url "+url)
				row := outcome.Document(t).Results[0]
				value := func(metric string) float64 { return row.Metrics[metric].Value }
				// Only a busy machine could make any of these longer, so none has a close upper bound.
				if first := value(result.FirstEventP50); row.Status != result.OK || first < 199 || value(result.FirstByteP50) > first || value(result.LatencyP50) < max(1199, first+500) ||
					value(result.EventGapP50) < 50 || value(result.EventGapP50) > 200 || value(result.ConnectP50) == 0 {
					t.Errorf("%s %s: %+v", row.Status, row.Reason, row.Metrics)
				}
				if events := value(result.EventsPerSecond) / value(result.RequestsPerSecond); events < 10.9 || events > 11.1 {
					t.Errorf("%g events in a stream", events)
				}
				if outcome.Status != 1 || row.Required[0].Standing != result.Broken {
					t.Errorf("status %d, %+v", outcome.Status, row.Required)
				}
			})
		}
	}
}

func TestAStreamThatStallsOrEndsEarlyFails(t *testing.T) {
	t.Parallel()
	url := serveInBothProtocols(t, http.HandlerFunc(shop.Chat))
	for request, want := range map[string]string{"GET /?gap=1s&events=2": "timed out", "# @events 3\nGET /?events=2": "wrong body"} {
		row := stream(t, request, "--rate 50 -d 300ms --timeout 300ms --url "+url).Document(t).Results[0]
		if row.Status == result.OK || row.Load.ByRequest[0].ErrorsBy[want] == 0 {
			t.Errorf("%q: %s, %+v", request, row.Status, row.Load.ByRequest)
		}
	}
}

func TestAGateSeesALaterFirstEventInAStreamOfTheSameLength(t *testing.T) {
	t.Parallel()
	serve := func(query string) string {
		return serveInBothProtocols(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.URL.RawQuery = query
			shop.Chat(w, r)
		}))
	}
	outcome := stream(t, "GET /", "--rate 100 -d 2s --rounds 4 --baseline old --fail-over 30% --url old="+serve("first=10ms&gap=45ms&events=3")+" --url new="+serve("first=90ms&gap=5ms&events=3"))
	if change := testenv.Row(t, outcome.Document(t), "new", "requests").Change; outcome.Status != 1 || !strings.Contains(change.Reason, "first event") {
		t.Errorf("status %d: %+v", outcome.Status, change)
	}
}

func TestResponsesThatStallOrGiveNoEventMeetNoLimitOnEvents(t *testing.T) {
	t.Parallel()
	for limit, fault := range map[string]http.HandlerFunc{
		"first-event-p90<1s": func(http.ResponseWriter, *http.Request) {},
		"event-gap-p90<1s": func(w http.ResponseWriter, r *http.Request) {
			r.URL.RawQuery = "events=2&gap=1s"
			shop.Chat(w, r)
		},
	} {
		var served atomic.Int64
		url := serveInBothProtocols(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if served.Add(1)%4 == 0 {
				fault(w, r)
			} else {
				shop.Chat(w, r)
			}
		}))
		outcome := stream(t, "GET /?events=2&gap=1ms", "--rate 200 -d 500ms --warmup 1ms --timeout 300ms --max-errors 90% --require "+limit+" --url "+url)
		if required := outcome.Document(t).Results[0].Required[0]; required.Standing != result.Broken {
			t.Errorf("%+v", required)
		}
	}
}
