package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"routebench/internal/load/figures"
	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/traffic"
)

// askFlow sends the steps of a flow as the first user, and waits where they say so.
func askFlow(ctx context.Context, in *Instance, c *Client, run *figures.Run, flow traffic.Flow, first bool) (correct bool, err error) {
	t, tally := in.Target, &loadgen.Tally{Counts: loadgen.Counts{Sent: 1}}
	if flow.Name != "" {
		defer run.Result.Flows.Add(flow.Name, tally)
		c.Close()
		var end func()
		ctx, end = withGrace(ctx)
		defer end()
		defer c.Close() // its connection ends with that context
	}
	draw, began := t.draw(flow.First), time.Now()
	for at := flow.First; at < flow.First+flow.Steps && (correct || at == flow.First); at++ {
		if think := run.Requests[at].Think; think > 0 {
			select {
			case <-time.After(think):
			case <-ctx.Done():
				tally.Unanswered++
				return false, nil
			}
		}
		if _, err = setUpFirstUser(ctx, in, c, run); err != nil {
			return false, err
		}
		correct, err = ask(ctx, in, c, run, at, draw, first)
	}
	if draw.Run != nil {
		t.sessions[0] = *t.sessions[0].WithCookies(draw.Run)
	}
	if correct && flow.Name != "" {
		tally.Right++
		t.flowTime, t.SlowResponse = max(t.flowTime, time.Since(began)), max(t.SlowResponse, time.Since(began)-flow.Think)
	}
	return correct, err
}

// withGrace outlasts an interrupt, so that a flow can clean up.
func withGrace(ctx context.Context) (_ context.Context, end func()) {
	graceful, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(loadgen.Grace, cancel) })
	return graceful, func() { stop(); cancel() }
}

// setUpFirstUser sends the setups that are due, until one fails.
func setUpFirstUser(ctx context.Context, in *Instance, c *Client, run *figures.Run) (correct bool, err error) {
	t, correct := in.Target, true
	for began := time.Now(); correct && t.sessions != nil && t.sessions[0].IsDue(began); {
		setup, _ := t.sessions[0].NextSetup()
		at := traffic.FirstSetup(run.Requests) + setup
		draw := t.draw(at)
		correct, err = ask(ctx, in, c, run, at, draw, false)
		t.sessions[0] = *t.sessions[0].AfterSetup(setup, &run.Requests[at], draw.Run, correct, draw.At, time.Now())
	}
	return correct, err
}

// errSetUp is of a target that has dropped out for it.
var errSetUp = errors.New("a setup failed")

// setUpUsers comes before each load, since a session may have run out while other servers had their turns.
// The server's work on it is charged to no request.
func (in *Instance) setUpUsers(ctx context.Context) error {
	t, now := in.Target, time.Now()
	if !slices.ContainsFunc(t.sessions, func(s traffic.Session) bool { return s.IsDue(now) }) {
		return nil
	}
	in.conns.runMeter(in.Server)
	defer func() { in.conns.reading = in.Server.Usage().Scheduled }()
	run := t.Log.Begin(figures.Verification, in.round)
	for try := 1; ; try++ {
		got, err := in.loadPool(ctx, loadgen.Schedule{SetUp: true})
		run.Extend(got)
		unready := slices.IndexFunc(t.sessions, func(s traffic.Session) bool { return !s.Ready() })
		if err != nil || ctx.Err() != nil || unready < 0 {
			return errors.Join(err, ctx.Err())
		}
		var counts loadgen.Counts
		for _, tally := range got.Setups {
			counts.Add(tally.Counts)
		}
		if mayHaveWritten := counts.Errors() > counts.Wrong() && got.Writes > 0; try == tries || mayHaveWritten && t.Case.Policy.MaxErrors == nil {
			setup, _ := t.sessions[unready].NextSetup()
			reason := fmt.Sprintf("the setup %s failed for user %d of %d", run.Requests[traffic.FirstSetup(run.Requests)+setup].Name, unready+1, len(t.sessions))
			if counts.Wrong() == 0 {
				return errors.New(reason + ", since it got no response")
			}
			t.Log.Add(figures.Dropout{Status: result.Wrong, Reason: reason})
			return errSetUp
		}
	}
}
