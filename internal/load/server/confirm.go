package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"routebench/internal/experiment"
	"routebench/internal/load/figures"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/route"
	"routebench/internal/traffic"
	"routebench/internal/workload"
	"routebench/internal/workload/service"
)

// ErrNoAnswer is wrapped by the error of Confirm for a server that gave none.
var ErrNoAnswer = errors.New("no answer")

// Confirm makes sure, with one GET, that a running server is 'routebench serve' before it
// gets a table's requests or the service's. A real service must never get those, which
// delete and overwrite things. allowWrites lets a table without a GET go unconfirmed.
func Confirm(ctx context.Context, c *experiment.Case, h host.Host, site Site, allowWrites bool) error {
	id, telling := h.Row().ID, mostTellingGet(c)
	var request traffic.Request
	var where, why string
	switch {
	case c.Exchanges != nil:
		request, where = service.Greeting().Request(), "in the service scenario"
		why = "That scenario places orders and deletes things, so it goes only to 'routebench serve SUBJECT --scenario service'. " +
			"To load a service of your own, leave out --scenario"
	case telling != nil:
		request, where = experiment.Routed(c.Scenario, *telling), "with this table"
		why = "A table's requests may change or delete data, so they go only to 'routebench serve SUBJECT', started with the same --routes or --suite. " +
			"To load a service of your own, leave out the table"
	case c.Table == nil || allowWrites:
		return nil
	default:
		return fmt.Errorf("the table has no GET route, so nothing harmless can confirm that %s is 'routebench serve'; if it is, add --allow-writes", id)
	}
	server, err := h.Start(ctx)
	if err != nil {
		return err
	}
	request = c.Direct(h, request)[0]
	got, err := (&Client{Endpoint: server.Endpoint(), site: site, Patience: firstPatience}).Ask(ctx, &request, false)
	if err != nil {
		return fmt.Errorf("%w from %s to %s: %s", ErrNoAnswer, id, c.NameOf(&request), traffic.Conceal(err.Error(), h.Secrets()))
	}
	if telling != nil {
		request.Want = newIdentities(c.Table.Table).adopt(*telling, request.Want, got)
	}
	var judge traffic.Judge
	response := traffic.Whole(&request.Want, got.Status, got.Header, got.Body)
	if failed := judge.Check(&request, response, &traffic.Draw{}); failed != nil {
		return fmt.Errorf("%s is not 'routebench serve' %s: it answered %s with %s, and was sent nothing else. %s",
			id, where, c.NameOf(&request), figures.DescribePrivately(loadgen.NewFault(&judge, &request, 0, response, failed, nil)), why)
	}
	return nil
}

// mostTellingGet picks the GET whose response repeats the most values, and so is the
// least likely to be given by chance. It is nil where the case has no table with a GET.
func mostTellingGet(c *experiment.Case) (best *route.Request) {
	if c.Table == nil {
		return nil
	}
	longest := 0
	for _, r := range workload.Sweeps(c.Table.Table, 1) {
		if length := len(experiment.Routed(c.Scenario, r).Want.Body); r.Method == http.MethodGet && r.Route != route.Miss && length > longest {
			best, longest = &r, length
		}
	}
	return best
}
