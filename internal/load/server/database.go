package server

import (
	"context"
	"fmt"
	"time"

	"routebench/internal/load/figures"
	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/workload/orders"
	"routebench/internal/workload/scenario"
)

// verifyOrders asks the first process for orders of every kind. Every process must then notice that an order has changed.
func verifyOrders(ctx context.Context, in *Instance, c *Client, run *figures.Run, first bool) {
	t, change := in.Target, orders.NewChange()
	if run.Requests = orders.Checks(); !first {
		run.Requests = run.Requests[:1]
	}
	checks := len(run.Requests)
	run.Requests = append(run.Requests, change.Before, change.After)
	expect := func(at int, reason string) {
		if !t.Alive() {
			return
		}
		if correct, err := ask(ctx, in, c, run, at, t.draw(at), first); err != nil {
			in.fail(ctx, err)
		} else if !correct {
			t.Log.Add(figures.Dropout{Status: result.Wrong, Reason: reason})
		}
	}
	for at := range checks {
		expect(at, "")
	}
	if database := t.host.Traits().Database; database != nil {
		stale := "did not show that an order's rows had changed, as when it caches"
		// The site reports a database that fails.
		_ = database.WhileChanged(change.Apply, change.Undo, func() { expect(checks, "") }, func() { expect(checks+1, stale) })
	}
}

// meterDatabase comes before a load, during which no other server gets any. What it returns gives the
// database's CPU time for that load, and drops a target whose responses cannot all have come from the database.
func (t *Target) meterDatabase() func(*loadgen.Result) time.Duration {
	database := t.host.Traits().Database
	if database == nil {
		return func(*loadgen.Result) time.Duration { return 0 }
	}
	readsBefore, errBefore := database.Reads()
	before := database.CPU()
	return func(got *loadgen.Result) time.Duration {
		used := database.CPU() - before
		reads, err := database.Reads()
		// A query is counted a moment after its rows are sent.
		stragglers := int64(t.Case.Params.Connections) / 10
		if reads -= readsBefore; t.Case.Scenario == scenario.DB && errBefore == nil && err == nil && reads+stragglers < got.Right-got.Right/100 {
			t.Log.Add(figures.Dropout{Status: result.Wrong, Reason: fmt.Sprintf("gave %d responses for which the database counted only %d queries, as when it caches", got.Right, reads)})
		}
		return max(used, 0)
	}
}
