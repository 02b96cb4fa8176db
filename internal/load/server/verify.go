package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"routebench/internal/load/diagnose"
	"routebench/internal/load/figures"
	"routebench/internal/loadgen"
	"routebench/internal/private"
	"routebench/internal/result"
	"routebench/internal/traffic"
	"routebench/internal/workload/scenario"
	"routebench/internal/workload/service"
)

// probePatience is how long a server that gave no response gets to show that it speaks another protocol.
const probePatience = time.Second

// tries is how often a request is sent before it counts as broken, since a real service fails now and then.
const tries = 3

// verify sends each of some requests or flows by itself. No load follows where those that never get a
// correct response would spend the whole budget of errors.
func verify(ctx context.Context, in *Instance, checks []traffic.Flow, first bool) {
	t, c := in.Target, in.Client()
	defer c.Close()
	run, policy := t.Log.Begin(figures.Verification, in.round), t.Case.Policy
	if t.Case.Exchanges != nil {
		verifyService(ctx, in, c, first)
		return
	}
	if t.Case.Scenario == scenario.DB {
		verifyOrders(ctx, in, c, run, first)
		return
	}
	// persist is false where the request never gets a correct response.
	persist := func(requests []traffic.Request, send func() (bool, error)) (correct bool) {
		onlyOnce := policy.MaxErrors == nil && slices.ContainsFunc(requests, func(r traffic.Request) bool { return r.IsWrite() }) // it may have been processed
		for try := 1; try <= tries && !correct && t.Alive() && ctx.Err() == nil; try++ {
			var err error
			if correct, err = send(); err != nil && (onlyOnce || try == tries || errors.Is(err, errEndless)) {
				in.fail(ctx, err)
			}
		}
		return correct
	}
	var broken float64
	if !persist(run.Requests[traffic.FirstSetup(run.Requests):], func() (bool, error) { return setUpFirstUser(ctx, in, c, run) }) {
		broken = 1
	}
	for _, flow := range checks {
		if broken < 1 && !persist(run.Requests[flow.First:][:flow.Steps], func() (bool, error) { return askFlow(ctx, in, c, run, flow, first) }) {
			broken += flow.Share
		}
	}
	if !t.Alive() || ctx.Err() != nil {
		return
	}
	if broken > *cmp.Or(policy.MaxErrors, new(0.0)) || !policy.Tolerant && run.Result.Wrong() > 0 {
		t.Log.Add(figures.Dropout{Status: result.Wrong, Intermittent: broken == 0})
	}
}

// ask books one request. Its error says why that got no response.
func ask(ctx context.Context, in *Instance, c *Client, run *figures.Run, at int, draw traffic.Draw, first bool) (correct bool, err error) {
	t := in.Target
	request, tally := &run.Requests[at], &loadgen.Tally{Counts: loadgen.Counts{Sent: 1}}
	defer run.Result.Book(request, tally)
	draw.At = time.Now()
	sent := request.Drawn(draw)
	got, took, err := c.AskAgainIfClosed(ctx, &sent)
	if err != nil && (got == nil || request.Want.AnyBody || bytes.HasPrefix(request.Want.Body, got.Body)) {
		if errors.Is(err, os.ErrDeadlineExceeded) {
			tally.TimedOut++
		} else {
			tally.ConnectionError++
		}
		return false, explainSilence(ctx, in, request, got, err)
	}
	if t.streams = t.streams || got.events.Framing != traffic.NoStream; !request.Setup {
		t.noteLatency(took)
	}
	if t.identities != nil && first {
		request.Want = t.identities.adopt(t.Case.Table.Timed[at], request.Want, got)
	}
	var judge traffic.Judge
	response := traffic.Whole(&request.Want, got.Status, got.Header, got.Body)
	response.Took, response.Events = took, got.events.Count
	if got.events.Framing != traffic.NoStream && response.Coding != traffic.Identity {
		t.Log.Add(figures.Facts{Note: "the events of a compressed stream cannot be timed; leave out Accept-Encoding to time them"})
	}
	for header := range response.Values(traffic.SetCookie) {
		if draw.Run != nil {
			draw.Run.TakeCookie(header, sent.Target, time.Now())
		}
	}
	failed := judge.Check(request, response, &draw)
	if tally.Judged(got.Status, failed); failed != nil {
		run.Result.Faults = append(run.Result.Faults, loadgen.NewFault(&judge, request, at, response, failed, draw.Run))
		return false, nil
	}
	t.adopt(run.Requests, at, got)
	return true, nil
}

// adopt makes the form of JSON that this server gives the one to expect, since the generator is fastest with the very bytes.
func (t *Target) adopt(requests []traffic.Request, at int, got *Response) {
	if want := &requests[at].Want; want.JSON && got.Header.Get("Content-Encoding") == "" {
		want.Body = got.Body
	}
	if at == 0 {
		t.Log.Add(figures.Facts{Header: got.Header})
	}
}

// verifyService sends the orders to every process, since some encoders order their
// keys anew in each. The first process gets the checks too.
func verifyService(ctx context.Context, in *Instance, c *Client, first bool) {
	t := in.Target
	exchanges, orders := t.Case.Exchanges, len(t.Log.Requests)
	if !first {
		exchanges = exchanges[:orders]
	}
	row := result.Row{Status: result.OK}
	for i, exchange := range exchanges {
		got, _, err := c.AskAgainIfClosed(ctx, &t.Case.Direct(t.host, exchange.Request())[0])
		if err != nil && (i < orders || ctx.Err() != nil) {
			in.fail(ctx, fmt.Errorf("no answer to %s: %s", exchange.Name(), private.Describe(err)))
			return
		} else if err != nil { // dropping the connection, or ending, is what a server without recovery does
			service.MarkWrong(&row, *exchange.Problem(exchange.Cause, "no answer"))
			break
		}
		if problem := exchange.Judge(got.Status, got.Header, got.Body); problem != nil {
			problem.Got = t.Log.Quote(problem.Got)
			service.MarkWrong(&row, *problem)
		}
		if i < orders && row.Status != result.OK { // the checks would only repeat this
			break
		} else if i < orders {
			t.adopt(t.Log.Requests, i, got)
		}
	}
	if row.Status != result.OK {
		t.Log.Add(figures.Dropout{Status: row.Status, Reason: row.Reason, Problems: row.Problems})
	}
}

// explainSilence says why a request got no whole answer, as far as that can be found out.
func explainSilence(ctx context.Context, in *Instance, request *traffic.Request, got *Response, err error) error {
	c, name := in.Client(), in.Target.Case.NameOf(request)
	defer c.Close()
	if errors.Is(err, errEndless) {
		return fmt.Errorf("its response to %s was %w after %s; if it has no end, give the request # @events N in a .http file, or else raise --timeout",
			name, err, diagnose.Span(c.longestStream()))
	}
	if got == nil && !errors.Is(err, os.ErrDeadlineExceeded) {
		if refusal := c.explainHandshake(ctx); refusal != nil {
			return refusal
		}
	}
	switch {
	case got != nil && errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("answered %s with status %d, but the body had not ended after %s; a stream can be measured only as text/event-stream or NDJSON, "+
			"so load another URL, or raise --timeout", name, got.Status, diagnose.Span(c.Patience))
	case got != nil:
		return fmt.Errorf("the answer to %s broke off: %s", name, private.Describe(err))
	case !c.Endpoint.HTTP2 && !errors.Is(err, os.ErrDeadlineExceeded) && !errors.Is(err, errLongHead):
		c.Endpoint.HTTP2, c.Patience = true, probePatience
		if _, refusal := c.session(ctx); refusal == nil {
			return fmt.Errorf("gave no answer to %s in HTTP/1.1, but speaks HTTP/2; add --http2", name)
		}
		c.Close()
		if c.Endpoint.HTTP2 = false; c.Endpoint.TLS == nil {
			if c.Endpoint.TLS = (&loadgen.TLS{Insecure: true}); c.dial(ctx) == nil { // a handshake, and no request
				return errors.New("it speaks TLS; write https:// in place of http://")
			}
		}
	}
	return fmt.Errorf("no answer to %s: %s", name, private.Describe(err))
}
