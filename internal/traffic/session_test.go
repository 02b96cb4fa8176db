package traffic

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func TestCookiesFollowTheirPathsAndLifetimes(t *testing.T) {
	first := &Run{Session: &Session{}}
	for _, header := range []string{"all=1; Path=/", "here=2", `brief="3"; Path=/; Max-Age=10`, "gone=4; Path=/", "not a cookie"} {
		first.TakeCookie(header, "/api/login?next=/a/b", noon)
	}
	if other := (&Run{Session: first.Session}); other.HasCookies() {
		t.Error("another run sees the cookies of one that has not ended")
	}
	run := &Run{Session: first.Session.WithCookies(first)}
	run.TakeCookie("gone=; Path=/; Max-Age=0", "/", noon)
	run.TakeCookie("all=new; Path=/", "/", noon)
	for _, c := range []struct {
		target string
		after  time.Duration
		want   string
	}{
		{"/api/x", 0, `own=0; here=2; all=new; brief="3"`},
		{"/api?x=/", time.Minute, "own=0; here=2; all=new"},
		{"/apiary", time.Minute, "own=0; all=new"},
	} {
		if got := run.AppendCookies([]byte("own=0"), []byte(c.target), noon.Add(c.after)); string(got) != c.want {
			t.Errorf("%s after %v gets %q, want %q", c.target, c.after, got, c.want)
		}
	}
	for i := range 1000 {
		run.TakeCookie(fmt.Sprintf("c%d=1; Path=/; Max-Age=9", i), "/", noon)
	}
	if len(run.Cookies) != mostCookies || !strings.Contains(string(run.AppendCookies(nil, []byte("/"), noon)), "all=new") {
		t.Errorf("a flood of cookies left %d", len(run.Cookies))
	}
}

func TestA401RepeatsTheSetupsOnceAndThenLessOften(t *testing.T) {
	setups := []Request{{Role: Role{Setup: true}}, {Role: Role{Setup: true, Refresh: time.Hour}}}
	session, now := &NewSessions(1, setups)[0], noon
	setUp := func() {
		for want := range setups {
			if next, _ := session.NextSetup(); next != want || !session.IsDue(now) {
				t.Fatalf("setup %d is next, want %d at once", next, want)
			}
			session = session.AfterSetup(want, &setups[want], &Run{}, true, now, now)
		}
	}
	setUp()
	if session.IsDue(noon.Add(59*time.Minute)) || !session.IsDue(noon.Add(time.Hour)) {
		t.Errorf("the refresh is due at %v", session.Due)
	}
	now = now.Add(time.Minute)
	for _, wait := range []time.Duration{0, time.Second, 2 * time.Second, 4 * time.Second} {
		sent := now
		if session = session.AfterUnauthorized(sent, now); session.AfterUnauthorized(sent, now) != nil || !session.RepeatAt.Equal(now.Add(wait)) {
			t.Fatalf("the repeat is due after %v, want one after %v", session.RepeatAt.Sub(now), wait)
		}
		now = now.Add(wait)
		if setUp(); session.AfterUnauthorized(now.Add(-time.Millisecond), now) != nil {
			t.Fatal("a request with the old token asked for another repeat")
		}
	}
}

func TestACaptureThatFindsNothingOrCannotBeSentIsAnError(t *testing.T) {
	const body = `{"id": "12", "none": null, "dots": "..", "lines": "a\r\nb", "all": [{"n": 1}, {"n": 2, "id": "x"}]}`
	for _, c := range []struct {
		path string
		spot Spot
		want string
	}{
		{"$.id", InPath, "12"}, {"all[1].n", InPath, "2"}, {"$.all[?(@.n==2)].id", InPath, "x"},
		{"$.none", InQuery, "nothing to capture"}, {"$.all[2]", InQuery, "nothing to capture"}, {"$..missing", InQuery, "nothing to capture"},
		{"$.dots", InPath, "would change the path"}, {"$.lines", InHeader, "line break"}, {"$.id", WholeTarget, "not a path"},
	} {
		source, err := BodyAt(c.path)
		if err != nil {
			t.Fatal(err)
		}
		request, run := &Request{Want: Expected{Status: 200, AnyBody: true, Captures: []Capture{{Source: source, Spots: []Spot{c.spot}}}}}, &Run{}
		err = new(Judge).Check(request, Whole(&request.Want, 200, http.Header{}, []byte(body)), &Draw{Run: run})
		if err == nil && string(run.Values[0]) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q, %v; want %q", c.path, run.Values, err, c.want)
		}
	}
}

func count(framing Framing, text string, split int) int {
	events := Events{Framing: framing}
	events.Scan([]byte(text[:split]), 0)
	events.Scan([]byte(text[split:]), 0)
	events.End()
	return events.Count
}

func TestEventsAreCountedHoweverTheyArrive(t *testing.T) {
	for _, c := range []struct {
		contentType, text string
		want              int
	}{
		{"text/event-stream; charset=utf-8", ": ping\n\ndata: a\ndata: b\n\nevent: none\n\ndatum: x\n\ndata\n\ndata: unfinished\n", 2},
		{"Text/Event-Stream", "id: 1\r\ndata: a\r\ndata: b\r\n\r\ndata: c\r\r", 2},
		{"application/x-ndjson", "{}\r\n\n \n{}\n{}", 3},
	} {
		for split := range len(c.text) {
			if got := count(FramingOf([]byte(c.contentType)), c.text, split); got != c.want {
				t.Errorf("%q, split at %d, has %d events, want %d", c.text, split, got, c.want)
			}
		}
	}
	if taken := (&Events{Framing: ServerSent}).Scan([]byte("data:1\n\ndata:2\n\n"), 1); taken != 8 {
		t.Errorf("the first event ends after %d bytes", taken)
	}
}

func FuzzEvents(f *testing.F) {
	f.Add("data: a\r\n\r\n{}\n", uint(8))
	f.Fuzz(func(t *testing.T, text string, split uint) {
		for _, framing := range []Framing{ServerSent, JSONLines} {
			if whole, parts := count(framing, text, 0), count(framing, text, int(split%uint(len(text)+1))); whole != parts {
				t.Errorf("%d events in one piece, and %d in two", whole, parts)
			}
		}
	})
}

func TestAFlowDoesNotBringBackACookieThatASetupReplaced(t *testing.T) {
	login := []Request{{Role: Role{Setup: true, Refresh: time.Second}}}
	session := &NewSessions(1, login)[0]
	logIn := func(cookie string) {
		run := &Run{Session: session}
		run.TakeCookie(cookie, "/", noon)
		session = session.AfterSetup(0, &login[0], run, true, noon, noon)
	}
	logIn("sid=old")
	flow := &Run{Session: session}
	flow.TakeCookie("sid=old; Max-Age=60", "/", noon)
	logIn("sid=new")
	flow.Session = session
	for _, run := range []*Run{flow, {Session: session.WithCookies(flow)}} {
		if got := run.AppendCookies(nil, []byte("/"), noon); string(got) != "sid=new" {
			t.Errorf("got %s", got)
		}
	}
	session.Backoff = time.Minute
	if _, due := session.AfterUnauthorized(noon, noon).NextSetup(); !due.Equal(noon.Add(time.Second)) {
		t.Errorf("a back-off put the refresh off until %v", due)
	}
}

func TestAQuoteLacksTheValuesThatWereAboutToBeCaptured(t *testing.T) {
	want := Expected{Status: 200, AnyBody: true, Captures: []Capture{{Source: Source{Path: "$.id", Pointer: "/id"}}, {Slot: 1, Source: Source{Path: "$.data", Pointer: "/data"}}}}
	got := Whole(&want, 200, nil, []byte(`{"data": "canary", "plain": "shown"}`))
	if quote := new(Judge).Describe(&want, got, ErrBody, &Run{Session: &Session{}}); strings.Contains(quote, "canary") || !strings.Contains(quote, "shown") {
		t.Error(quote)
	}
}
