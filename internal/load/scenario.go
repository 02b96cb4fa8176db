// Package load measures servers over TCP.
//
// For each case, every subject is started, verified, warmed until steady and
// frozen. The subjects then take turns in short rounds, each thawed only for
// its own. A round gives one sample of every metric, and the rounds' evidence
// gives the diagnoses. The load itself comes from package loadgen.
package load

import (
	"math/rand/v2"
	"net/http"
	"time"

	"routebench/internal/loadgen"
	"routebench/internal/route"
	"routebench/internal/workload"
	"routebench/internal/workload/scenario"
)

// The scenarios.
const (
	Hello = "hello"
	JSON  = "json"
	Delay = "delay"
	CPU   = "cpu"
	API   = "api"
)

// Scenarios lists them in the order of the docs.
var Scenarios = []string{Hello, JSON, Delay, CPU, API}

// Work is what a server is asked to do, and what it must answer.
type Work struct {
	Scenario    string
	Description string
	Delay       time.Duration
	Table       *workload.Case // of API
	Requests    []loadgen.Request
	MediaType   string // of every answer with status 200; empty for any
}

// NewWork describes any scenario but API.
func NewWork(name string, delay time.Duration, seed uint64) Work {
	work := Work{Scenario: name, MediaType: "text/plain"}
	switch name {
	case Hello:
		work.Description = "Hello World"
		work.Requests = []loadgen.Request{get("/", scenario.HelloWorld)}
	case Delay:
		work.Description, work.Delay = "Hello World from a handler that waits", delay
		work.Requests = []loadgen.Request{get("/rest/hello", scenario.HelloWorld)}
	case JSON:
		work.Description, work.MediaType = "a JSON greeting for /{name}", "application/json"
		for _, name := range names(seed) {
			work.Requests = append(work.Requests, get("/"+name, string(scenario.Greet(name))))
		}
	case CPU:
		work.Description = "a handler that computes"
		for _, name := range names(seed) {
			work.Requests = append(work.Requests, get("/cpu/"+name, string(scenario.Compute(name))))
		}
	}
	return work
}

// NewAPIWork sends the requests that run times on a table.
func NewAPIWork(table workload.Case) Work {
	work := Work{Scenario: API, Table: &table, Description: table.Description}
	for _, r := range table.Timed {
		want := loadgen.Answer{Status: http.StatusNotFound, AnyBody: true}
		if r.Route != route.Miss {
			want = loadgen.Answer{Status: http.StatusOK, Body: scenario.Identify(r.Route, r.Values)}
		}
		work.Requests = append(work.Requests, loadgen.Request{Method: r.Method, Target: r.Target, Want: want})
	}
	return work
}

func get(target, body string) loadgen.Request {
	return loadgen.Request{Target: target, Want: loadgen.Answer{Status: http.StatusOK, Body: []byte(body)}}
}

// names are of 3 to 12 letters, the first a capital.
func names(seed uint64) []string {
	random := rand.New(rand.NewPCG(seed, 0x6e616d65))
	all := make([]string, 100)
	for i := range all {
		name := []byte{'A' + byte(random.IntN(26))}
		for range 2 + i%10 {
			name = append(name, 'a'+byte(random.IntN(26)))
		}
		all[i] = string(name)
	}
	return all
}
