package loadgen

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"routebench/internal/traffic"
)

func step(name string, role traffic.Role) traffic.Request {
	return traffic.Request{Name: name, Target: "/" + name, Weight: 1, Role: role, Want: traffic.Expected{Status: 200, AnyBody: true}}
}

func TestShardsShareUsersWhoseSessionsOutlastThePool(t *testing.T) {
	for protocol := range protocols {
		t.Run(protocol, func(t *testing.T) {
			onBoth(t, func(t *testing.T, plan trial) {
				var mutex sync.Mutex
				logins, seen := 0, map[string]bool{}
				plan.Endpoint = goServer(t, protocols[protocol], func(w http.ResponseWriter, r *http.Request) {
					mutex.Lock()
					defer mutex.Unlock()
					if r.URL.Path == "/login" {
						logins++
						w.Header()["Set-Cookie"] = []string{"all=alike", fmt.Sprint("user=", logins)} // the first soon comes from HPACK's table
					} else {
						seen[r.Header.Get("Cookie")] = true
					}
				})
				plan.Requests = []traffic.Request{step("a", traffic.Role{}), step("login", traffic.Role{Setup: true})}
				plan.Threads, plan.Sessions = 2, traffic.NewSessions(20, plan.Requests)
				first := connect(t, plan.Plan)
				plan.Sessions = overTheWire(t, load(t, first, Schedule{SetUp: true})).Sessions
				first.Close()
				allRight(t, runUntil(t, plan, 500))
				mutex.Lock()
				defer mutex.Unlock()
				if logins != 20 || len(seen) != 20 || !seen["all=alike; user=20"] {
					t.Errorf("%d logins, and the cookies %v", logins, seen)
				}
			})
		})
	}
}

func TestSetupsStopWhereMostFail(t *testing.T) {
	onBoth(t, func(t *testing.T, plan trial) {
		plan.Address, plan.Requests = listen(t, always(reply(403, ""))), []traffic.Request{step("a", traffic.Role{}), step("login", traffic.Role{Setup: true})}
		plan.Sessions, plan.SetUp = traffic.NewSessions(1000, plan.Requests), true
		if r := run(t, plan); r.Setups["login"].WrongStatus == 0 || r.Setups["login"].Sent > 3*setupsAtOnce || r.Sent > 0 {
			t.Errorf("%+v, %+v", r.Setups["login"], r.Counts)
		}
	})
}

func TestFlowsThatAnInterruptLeavesAreCounted(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	plan := Plan{Connections: 3, Timeout: time.Second, Requests: []traffic.Request{step("a", traffic.Role{Flow: "f"}), step("b", traffic.Role{Flow: "f", Think: time.Hour})}}
	plan.Address = listen(t, replying(func(*http.Request) string {
		interrupt()
		return helloReply
	}))
	pool := connect(t, plan)
	defer pool.Close()
	r, err := pool.Load(ctx, Schedule{Window: time.Hour, EndIfCancelled: true})
	if err != nil {
		t.Fatal(err)
	}
	if flow := r.Flows["f"]; flow.Sent != 3 || flow.Unanswered != 3 || r.Right != 3 {
		t.Errorf("%+v, %+v", flow, r.Counts)
	}
}
