// Package server starts, verifies, warms, loads, freezes and stops a server, here or on
// another machine. It writes what happens to the target's log, and computes no figure.
package server

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"routebench/internal/experiment"
	"routebench/internal/load/figures"
	"routebench/internal/load/host"
	"routebench/internal/result"
	"routebench/internal/traffic"
)

// Target is one subject or URL in one case: all that outlasts its processes.
type Target struct {
	Case *experiment.Case
	Log  *figures.Log
	Twin *Target // the same subject with one route
	// Cycle is how long its connections take to get one response each, or to finish one flow, in a closed
	// loop at its best. It is 0 where that is unknown, or some timed out.
	Cycle time.Duration
	// SlowResponse is about how long the slower of a user's requests take, up to a second unless they stream, or its flows without their think time.
	SlowResponse time.Duration

	host         host.Host
	site         Site
	starting     chan struct{}     // holds a token for each server that is starting
	checks       []traffic.Flow    // what verification sends
	sessions     []traffic.Session // of its users, on the process in hand
	flowTime     time.Duration     // of the slowest flow by itself, with its think time
	streams      bool              // some response was a stream
	nextRows     []int64           // of each request's data
	identities   *identities       // where the scenario takes a table
	settlesAfter effort            // that a JIT's first process needed
}

// NewTargets gives each host a target, with a twin where the case has one.
func NewTargets(c *experiment.Case, hosts []host.Host, site Site) (targets []*Target) {
	starting := make(chan struct{}, site.Resources().Workers+3)
	for _, h := range hosts {
		t := newTarget(c, h, site, starting)
		if c.Twin != nil && t.Alive() && !slices.Contains(c.Costed, t.ID()) {
			t.Twin = newTarget(c.Twin, h.WithTable(c.Twin.Table.Table), site, starting)
			t.Log.Twin = t.Twin.Log
		}
		targets = append(targets, t)
	}
	return targets
}

func newTarget(c *experiment.Case, h host.Host, site Site, starting chan struct{}) *Target {
	log := &figures.Log{
		Standing: h.Row(), Requests: c.Direct(h, c.Requests...), Private: c.Policy.Private || h.Traits().Private, Secrets: h.Secrets(),
		Borrowed: h.Traits().Running,
	}
	t := &Target{Case: c, Log: log, host: h, site: site, starting: starting, nextRows: make([]int64, len(log.Requests))}
	if c.Mix != nil {
		log.Secrets, t.checks = append(log.Secrets, c.Mix.Secrets...), traffic.Flows(log.Requests)
		return t
	}
	if c.Table != nil {
		t.identities = newIdentities(c.Table.Table)
	}
	for i := range log.Requests {
		t.checks = append(t.checks, traffic.Flow{Part: traffic.Part{First: i, Share: 1}, Steps: 1})
	}
	return t
}

// ID is that of its row.
func (t *Target) ID() string { return t.Log.Standing.ID }

// Alive reports whether it still takes part.
func (t *Target) Alive() bool { return t.Log.Alive() }

func (t *Target) verified() bool { return t.Log.Facts().Session != nil }

// timesStartUp reports whether its next launch is a sample. No other server may run meanwhile.
func (t *Target) timesStartUp(round int) bool {
	return t.Case.TimesStartUp && !slices.ContainsFunc(figures.Events[figures.StartUp](t.Log), func(s figures.StartUp) bool { return s.Round == round })
}

// draw gives values to the request or the flow at this place, as the first user's, and uses up a row of its data.
func (t *Target) draw(request int) traffic.Draw {
	request = min(request, len(t.nextRows)-1) // a scenario's own checks have no data
	t.nextRows[request]++
	draw := traffic.Draw{Seed: rand.Uint64(), At: time.Now(), Row: t.nextRows[request] - 1}
	if t.sessions != nil {
		draw.Run = &traffic.Run{Session: &t.sessions[0]}
	}
	return draw
}

func (t *Target) noteLatency(latency time.Duration) {
	if !t.streams {
		latency = min(latency, time.Second)
	}
	if t.Case.Own {
		t.SlowResponse = max(t.SlowResponse, latency)
	}
}

// fail drops the target. An interruption is no fault of the server's, and must not cost it the figures that it has.
func (t *Target) fail(ctx context.Context, err error, output string) {
	if ctx.Err() == nil && !errors.Is(err, errSetUp) {
		reason := err.Error()
		if t.sessions != nil {
			var secrets []string
			for i := range t.sessions {
				secrets = append(secrets, t.sessions[i].Secrets()...)
			}
			reason, output = traffic.Conceal(traffic.BlankCredentials(reason), secrets), traffic.Conceal(traffic.BlankCredentials(output), secrets)
		}
		t.Log.Add(figures.Dropout{Status: result.Failed, Reason: reason, Ended: errors.As(err, new(*host.EndedError)), Output: output})
	}
}
