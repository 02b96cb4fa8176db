package e2e

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"routebench/internal/result"
	"routebench/internal/testenv"
	"routebench/internal/testenv/shop"
)

// sideBySide runs subtests that mostly wait all at once, where t.Parallel would give each a CPU.
type sideBySide struct{ sync.WaitGroup }

func (s *sideBySide) Run(t *testing.T, name string, test func(*testing.T)) {
	s.Go(func() { t.Run(name, test) })
}

func serveInBothProtocols(t *testing.T, handler http.Handler) string {
	server := httptest.NewUnstartedServer(handler)
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetHTTP1(true)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	t.Cleanup(server.Close)
	return server.URL
}

// checkoutWith puts settings below the titles of some requests.
func checkoutWith(titlesAndSettings ...string) string {
	text := shop.Checkout
	for pair := range slices.Chunk(titlesAndSettings, 2) {
		text = strings.Replace(text, "### "+pair[0]+"\n", "### "+pair[0]+"\n"+pair[1]+"\n", 1)
	}
	return text
}

func checkout(t *testing.T, requests, flags string) testenv.Outcome {
	return testenv.Execute(t, testenv.CheckoutCommand(t, requests, strings.Fields("--timeout 10s --json "+flags)...))
}

// wantWholeFlows holds a row to the server's own ledger.
func wantWholeFlows(t *testing.T, row result.Row, members *shop.Members, users int) {
	t.Helper()
	served, left := members.Ledger()
	if row.Status != result.OK || row.Load.Requests.Right != row.Load.Requests.Sent {
		t.Fatalf("%s: %s %+v", row.Status, row.Reason, row.Load)
	}
	flow := row.Load.Flows[0]
	switch {
	case left > 0 || served["create"] < 10 || served["read"] != served["create"] || served["cancel"] != served["create"]:
		t.Errorf("the server got %v, and has %d orders left", served, left)
	case served["login"] != users || row.Load.Setups[0].Sent != int64(users):
		t.Errorf("%d users logged in %d times, and %d were reported", users, served["login"], row.Load.Setups[0].Sent)
	case row.Load.Requests.Sent != int64(3*served["create"]) || row.Load.Writes != int64(users+2*served["create"]):
		t.Errorf("%+v and %d writes are reported, and the server got %v", row.Load.Requests, row.Load.Writes, served)
	case flow.Completed != int64(served["create"]) || flow.Started != flow.Completed:
		t.Errorf("%+v is reported, and the server got %v", flow, served)
	}
}

func TestEveryKindOfLoadRunsWholeFlows(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{
		"-d 200ms --rounds 2", "-d 200ms --rounds 2 --generator portable", "-d 200ms --rounds 2 --http2 --streams 4", "-d 200ms --rounds 2 --no-keepalive",
		"-d 500ms --rate 300", "-d 500ms --rate 300 --http2 --generator portable", "-d 1s --rate 50..300",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			members := &shop.Members{}
			outcome := checkout(t, shop.Checkout, flags+" -c 4 --users 5 --url "+serveInBothProtocols(t, members.Handler()))
			wantWholeFlows(t, outcome.Document(t).Results[0], members, 5)
		})
	}
}

func TestThinkTimeIsWaitedAndIsNoLatency(t *testing.T) {
	t.Parallel()
	members := &shop.Members{}
	row := checkout(t, checkoutWith("read", "# @think 1s"), "-c 2 -d 1s --rate 150 --arrivals even --url "+serveInBothProtocols(t, members.Handler())).Document(t).Results[0]
	wantWholeFlows(t, row, members, 1)
	// Two connections would carry only two flows a second, if a flow kept one while it thinks.
	if flow := row.Load.Flows[0]; flow.Completed < 100 || flow.Completed > 110 || flow.ThinkMS != 1000 || flow.Metrics[result.LatencyP50].Value >= 1000 {
		t.Errorf("%+v", flow)
	}
	closed := checkout(t, checkoutWith("read", "# @think 300ms"), "-c 4 -d 600ms --url "+serveInBothProtocols(t, new(shop.Members).Handler())).Document(t).Results[0]
	if rate := closed.Metrics[result.RequestsPerSecond].Value; rate == 0 || rate > 60 {
		t.Errorf("four flows at a time that think for 300 ms sent %g requests a second", rate)
	}
}

func TestAGateKeepsSessionsApartAndNamesTheSlowStep(t *testing.T) {
	t.Parallel()
	old, slow := &shop.Members{}, &shop.Members{Work: func(endpoint string) {
		if endpoint == "read" {
			time.Sleep(100 * time.Millisecond)
		}
	}}
	outcome := checkout(t, checkoutWith("read", "# @require p50<90ms"), "--rate 150 -d 3s --rounds 4 --users 3 --baseline old --fail-over 20% --url old="+
		serveInBothProtocols(t, old.Handler())+" --url new="+serveInBothProtocols(t, slow.Handler()))
	rows := outcome.Document(t).Results
	for _, row := range rows {
		wantWholeFlows(t, row, map[string]*shop.Members{"old": old, "new": slow}[row.ID], 3)
	}
	row := testenv.Row(t, outcome.Document(t), "new", "requests")
	if limit := row.Required[0]; outcome.Status != 1 || !strings.Contains(row.Change.Reason, `in "read"`) || limit.Request != "read" || limit.Standing != result.Broken {
		t.Errorf("status %d, %q, %+v", outcome.Status, row.Change.Reason, row.Required)
	}
}

func TestAnExpiredTokenIsRenewed(t *testing.T) {
	t.Parallel()
	const flags = "-d 5s --rate 90 --users 2 --max-errors 50% --url "
	var waiting sideBySide
	defer waiting.Wait()
	for name, requests := range map[string]string{"after a 401": shop.Checkout, "in time": checkoutWith("login", "# @refresh 500ms")} {
		waiting.Run(t, name, func(t *testing.T) {
			row := checkout(t, requests, flags+serveInBothProtocols(t, (&shop.Members{Lifetime: 2 * time.Second}).Handler())).Document(t).Results[0]
			logins, refused, flow := row.Load.Setups[0].Sent, row.Load.WrongStatuses[http.StatusUnauthorized], row.Load.Flows[0]
			var failed int64
			for _, step := range flow.Steps {
				failed += step.Failed
			}
			if name == "in time" && (refused > 0 || logins < 16) || name != "in time" && (logins < 4 || logins > 10 || refused < logins-2 || refused > 60) ||
				failed != refused || flow.Started-flow.Completed != failed {
				t.Errorf("%d logins and %d refusals: %+v", logins, refused, flow)
			}
		})
	}
}

func TestAFailedSetupOrCaptureIsNamed(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]struct{ requests, flags string }{
		"the setup login failed for user 6 of 6":         {shop.Checkout, "--users 6"},
		"login with status 200, but nothing to capture":  {strings.ReplaceAll(shop.Checkout, "$.token", "$.tokn"), ""},
		"create with status 201, but nothing to capture": {strings.ReplaceAll(shop.Checkout, "headers.Location", "headers.Link"), ""},
	} {
		outcome := checkout(t, c.requests, c.flags+" -d 200ms --url "+serveInBothProtocols(t, new(shop.Members).Handler()))
		if row := outcome.Document(t).Results[0]; outcome.Status != 3 || row.Status != result.Wrong || !strings.Contains(row.Reason, want) {
			t.Errorf("status %d, %s: %s; want %q", outcome.Status, row.Status, row.Reason, want)
		}
	}
}

func TestARequestsOwnLimitOnErrorsIsItsBudget(t *testing.T) {
	t.Parallel()
	for step, status := range map[string]int{"read": 0, "create": 1} {
		var reads atomic.Int64
		members := new(shop.Members).Handler()
		url := serveInBothProtocols(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet && reads.Add(1)%20 == 0 {
				w.WriteHeader(http.StatusServiceUnavailable)
			} else {
				members.ServeHTTP(w, r)
			}
		}))
		if outcome := checkout(t, checkoutWith(step, "# @require errors<20%"), "-d 1s --rate 600 --url "+url); outcome.Status != status {
			t.Errorf("with the limit on %s, the status is %d, want %d: %+v", step, outcome.Status, status, outcome.Document(t).Results[0].Required)
		}
	}
}

func TestNoCapturedValueOrCookieIsSavedOrShown(t *testing.T) {
	t.Parallel()
	known := strings.NewReplacer("{{user}}", "ada", "{{$processEnv PASSWORD}}", shop.Password).Replace(shop.Checkout)
	for name, requests := range map[string]string{
		"expired":          strings.ReplaceAll(known, "# @expect-status 201", "# @expect-status 201\n# @expect-contains id"),
		"echoed":           strings.Replace(known, `/user "ada"`, `/user "bob"`, 1),
		"not yet captured": strings.ReplaceAll(known, "$.token", "$.tokn"),
		"in a URL":         strings.Replace(known, "GET /orders/", "GET /orders/x", 1),
	} {
		for _, protocol := range []string{"--generator=portable", "--http2"} {
			t.Run(name+protocol, func(t *testing.T) {
				t.Parallel()
				url := serveInBothProtocols(t, (&shop.Members{Prefix: canary, Lifetime: time.Second}).Handler())
				shown := runAndSeekCanary(t, map[string]string{"api.http": requests}, "load", url, "--requests", "api.http", "--users", "2", "--rate", "150", "-d", "1500ms", "-v", protocol)
				if strings.Contains(shown, canary) || !strings.Contains(shown, "…") {
					t.Errorf("the terminal shows a secret, or quotes no response:\n%s", shown)
				}
			})
		}
	}
}

func TestAStepThatSlowsDownUnderLoadDoesNotHideTheNext(t *testing.T) {
	t.Parallel()
	var waiting sideBySide
	defer waiting.Wait()
	for _, flags := range []string{"--rate 60 --rounds 1", "--rounds 2"} {
		waiting.Run(t, flags, func(t *testing.T) {
			var served atomic.Int64
			members := &shop.Members{Work: func(endpoint string) {
				if served.Add(1) > 4 { // verification is over
					time.Sleep(map[string]time.Duration{"create": 1200 * time.Millisecond, "read": 1600 * time.Millisecond}[endpoint])
				}
			}}
			outcome := checkout(t, shop.Checkout, flags+" -d 1s --warmup 1ms --require p90<1500ms --url "+serveInBothProtocols(t, members.Handler()))
			if row := outcome.Document(t).Results[0]; outcome.Status != 1 {
				t.Errorf("status %d: %+v", outcome.Status, row.Required)
			}
		})
	}
}
