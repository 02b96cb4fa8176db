package loadgen

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"time"
)

//go:embed wrk.lua
var wrkScript string

// FindWrk reports why wrk cannot be used here.
func FindWrk() error {
	if _, err := exec.LookPath("wrk"); err != nil {
		return errors.New("wrk is not installed; get it with `apt install wrk` or `brew install wrk`")
	}
	return nil
}

// wrk gives each load to the program wrk. That makes connections of its own,
// measures whole seconds from its first dial, reads no bodies, and knows a wrong
// status only if it is 400 or more.
type wrk struct{ plan *Plan }

func (wrk) Close() {}

func (w wrk) Load(ctx context.Context, schedule Schedule) (*Result, error) {
	if err := schedule.Validate(Wrk); err != nil {
		return nil, err
	}
	plan := w.plan
	script, err := newScript(plan)
	if err != nil {
		return nil, err
	}
	defer script.remove()
	scheme := "http://"
	if plan.TLS != nil {
		scheme = "https://"
	}
	cmd := exec.CommandContext(ctx, "wrk", "--threads", strconv.Itoa(plan.threads()), "--connections", strconv.Itoa(plan.Connections),
		"--duration", wholeSeconds(schedule.Window), "--timeout", wholeSeconds(plan.Timeout), "--script", script.path, scheme+plan.Address)
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err = onCPUs(plan.CPUs, cmd.Start); err == nil {
		err = cmd.Wait()
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case bytes.Contains(output.Bytes(), []byte("unable to connect")):
		return nil, fmt.Errorf("%w to %s: wrk: %s", ErrUnreachable, plan.Address, bytes.TrimSpace(output.Bytes()))
	case err != nil:
		return nil, fmt.Errorf("wrk: %w: %s", err, bytes.TrimSpace(output.Bytes()))
	}
	result, err := parseWrk(output.Bytes(), plan)
	if err != nil {
		return nil, err
	}
	result.CPU = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	result.Busy = min(1, float64(result.CPU)/float64(result.Active)/float64(plan.threads()))
	return result, nil
}

// script is where wrk finds a plan's requests, which may hold secrets.
type script struct {
	path   string
	remove func()
}

func wholeSeconds(d time.Duration) string { return strconv.Itoa(int(math.Ceil(d.Seconds()))) }

// luaFor writes every byte as a number, so that no request can be read as code.
func luaFor(plan *Plan) []byte {
	requests := plan.prepare()
	script := []byte("local messages = {\n")
	for first := 0; first < len(requests); first += plan.depth() {
		script = append(script, '"')
		for i := range plan.depth() {
			for _, c := range requests[(first+i)%len(requests)].wire {
				script = fmt.Appendf(script, `\%d`, c)
			}
		}
		script = append(script, "\",\n"...)
	}
	return append(append(script, "}\n"...), wrkScript...)
}

func parseWrk(output []byte, plan *Plan) (*Result, error) {
	var summary struct {
		Micros, Answers, Bytes, Status, Late, Socket, Fastest int64
		Latency                                               []struct{ Percent, Micros float64 }
	}
	_, line, _ := bytes.Cut(output, []byte("\nroutebench:"))
	if err := json.Unmarshal(line, &summary); err != nil || summary.Micros <= 0 {
		return nil, fmt.Errorf("wrk printed no summary: %s", bytes.TrimSpace(output))
	}
	result := &Result{Active: time.Duration(summary.Micros) * time.Microsecond, Fastest: time.Duration(summary.Fastest) * time.Microsecond}
	result.Window = result.Active
	if !slices.ContainsFunc(plan.Requests, func(r Request) bool { return r.Want.Status >= 400 }) && summary.Status > 0 {
		result.WrongStatus = summary.Status
		result.Faults = []Fault{{Kind: WrongStatus, Request: -1, Got: "a status of 400 or more"}}
	}
	// wrk counts a late answer both as an answer and as a timeout.
	result.TimedOut = min(summary.Late, summary.Answers-result.WrongStatus)
	result.Right = summary.Answers - result.WrongStatus - result.TimedOut
	result.ConnectionError = summary.Socket
	result.Sent = summary.Answers + summary.Socket
	result.RequestsPerSecond = float64(result.Right) / result.Active.Seconds()
	result.BytesPerSecond = float64(summary.Bytes) / result.Active.Seconds()
	for _, point := range summary.Latency {
		upTo := int64(math.Round(point.Percent / 100 * float64(result.Right)))
		if more := upTo - result.Latency.Count(); more > 0 {
			result.Latency.Record(time.Duration(point.Micros)*time.Microsecond, more)
		}
	}
	result.Latency.Record(plan.Timeout, result.TimedOut+result.ConnectionError)
	return result, nil
}
