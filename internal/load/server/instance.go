package server

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"routebench/internal/load/figures"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/traffic"
)

const (
	// stopGrace is how long a server gets to end by itself, and to collect its workers.
	stopGrace = 2 * time.Second
	// A dying server's sockets close this long before its end is known.
	deathNotice = 100 * time.Millisecond
	// A first response may wait for classes to load.
	firstPatience = 10 * time.Second
	// restLimit is how long a server gets to finish starting once one of its workers has answered.
	restLimit = 2 * time.Second
)

// Instance is one process of a target. It is the one place that starts and ends servers.
type Instance struct {
	Target *Target
	Server host.Server
	round  int
	conns  connections
}

// Launch starts a fresh process and waits for its first response. The first process
// of a target gets every request. It returns nil where the target drops out.
func Launch(ctx context.Context, t *Target, round int) *Instance {
	in := &Instance{Target: t, round: round}
	if !in.start(ctx) {
		return nil
	}
	return in
}

// LaunchAll starts servers side by side, except for one whose start is timed. It calls ready with each as soon as it is.
func LaunchAll(ctx context.Context, targets []*Target, round int, ready func(*Instance)) []*Instance {
	instances := make([]*Instance, len(targets))
	launch := func(i int) {
		if instances[i] = Launch(ctx, targets[i], round); instances[i] != nil {
			ready(instances[i])
		}
	}
	var untimed []int
	for i, t := range targets {
		if t.timesStartUp(round) {
			launch(i)
		} else {
			untimed = append(untimed, i)
		}
	}
	var launches sync.WaitGroup
	for _, i := range untimed {
		launches.Go(func() { launch(i) })
	}
	launches.Wait()
	return slices.DeleteFunc(instances, func(in *Instance) bool { return in == nil })
}

func (in *Instance) start(ctx context.Context) bool {
	t := in.Target
	t.starting <- struct{}{}
	server, err := t.host.Start(ctx)
	<-t.starting
	if err != nil {
		t.fail(ctx, err, "")
		return false
	}
	in.Server = server
	first := !t.verified()
	if t.Case.Users > 0 && (first || !t.Log.Borrowed) { // a new process knows no one
		t.sessions = traffic.NewSessions(t.Case.Users, t.Log.Requests)
	}
	if first {
		in.watchIdle()
		negotiate(ctx, in)
	}
	if t.Alive() && t.timesStartUp(in.round) {
		in.timeStartUp(ctx, first)
	}
	switch {
	case !t.Alive():
	case first:
		verify(ctx, in, t.checks, first)
		countGoroutines(ctx, in)
	case !t.Log.Borrowed:
		verify(ctx, in, t.checks[:1], first)
	}
	if !t.Alive() || ctx.Err() != nil {
		server.Close(0)
		return false
	}
	in.AwaitIdle() // one worker has answered, and others may still be starting
	return true
}

// watchIdle notes what a running service uses without load, if its process is known.
func (in *Instance) watchIdle() {
	const watched = 500 * time.Millisecond
	if !in.Target.Log.Borrowed {
		return
	}
	if before := in.Server.Usage(); before.Memory > 0 {
		time.Sleep(watched)
		in.Target.Log.Add(figures.Facts{IdleCores: float64(in.Server.Usage().Ran-before.Ran) / float64(watched)})
	}
}

// AwaitIdle gives the server a moment to finish what it is doing.
func (in *Instance) AwaitIdle() { in.Server.AwaitIdle(acceptLimit) }

// timeStartUp ends at the first correct response, since some servers listen before they have
// built their router, and some build it for the first request.
func (in *Instance) timeStartUp(ctx context.Context, first bool) {
	verify(ctx, in, in.Target.checks[:1], first)
	start := figures.StartUp{Round: in.round}
	if launched := in.Server.Launched(); !launched.IsZero() { // on another machine, the way there and back would be part of it
		start.Took = time.Since(launched)
	}
	if in.Target.Alive() {
		in.Server.AwaitIdle(restLimit)
		start.Resident = in.Server.Usage().Resident
		in.Target.Log.Add(start)
	}
}

// Close ends the process.
func (in *Instance) Close(ctx context.Context) {
	in.Disconnect()
	in.Server.Resume()
	if !in.Target.Alive() || ctx.Err() != nil {
		in.Server.Close(0)
		return
	}
	notePeak(ctx, in)
	in.Server.Close(stopGrace)
}

// CloseAll ends processes side by side.
func CloseAll(ctx context.Context, instances []*Instance) {
	var closing sync.WaitGroup
	for _, in := range instances {
		closing.Go(func() { in.Close(ctx) })
	}
	closing.Wait()
}

// RelaunchIfClogged replaces a server that still holds requests which timed out,
// since it would serve them during its next load.
func (in *Instance) RelaunchIfClogged(ctx context.Context, after *loadgen.Result) (replaced bool) {
	t := in.Target
	if t.Log.Borrowed || after.TimedOut+after.Unanswered == 0 {
		return false
	}
	in.Disconnect()
	c := in.Client()
	defer c.Close()
	c.Patience = t.Case.Delay + 100*time.Millisecond
	if _, err := askFlow(ctx, in, c, t.Log.Begin(figures.Verification, in.round), t.checks[0], false); err == nil {
		return false
	}
	notePeak(ctx, in)
	in.Relaunch(ctx)
	return true
}

// Relaunch replaces the process. If the new one fails to start, the target drops out.
func (in *Instance) Relaunch(ctx context.Context) {
	in.Server.Close(0)
	in.start(ctx)
}

// Client makes a plain one for this process.
func (in *Instance) Client() *Client {
	c, log := in.Target.Case, in.Target.Log
	client := &Client{Endpoint: in.Server.Endpoint(), site: in.Target.site, Patience: max(c.Timeout, c.Delay+firstPatience), readsOn: c.Own}
	if c.Policy.Careful {
		client.onWrite = func() { log.Begin(figures.Verification, in.round).Result.Writes++ }
	}
	return client
}

// fail drops the target. If the server has ended, that is the better reason.
func (in *Instance) fail(ctx context.Context, err error) {
	in.Target.fail(ctx, cmp.Or(in.Server.Ended(deathNotice), err), in.Server.Output())
}
