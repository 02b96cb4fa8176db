package load

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"

	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/route"
	"routebench/internal/workload"
)

// ErrNoAnswer is wrapped by the error of Confirm for a server that gave none.
var ErrNoAnswer = errors.New("no answer")

// Confirm makes sure, with one GET, that a borrowed server is 'routebench serve'
// with the case's table. A real service must never get a table's requests, which
// delete and overwrite things. allowWrites lets a table without a GET go unconfirmed.
func Confirm(ctx context.Context, c Case, url *host.URL, allowWrites bool) error {
	telling, found := mostTellingGet(c)
	switch {
	case !found && allowWrites:
		return nil
	case !found:
		return fmt.Errorf("the table has no GET route, so nothing harmless can confirm that %s is 'routebench serve'; "+
			"if it is, add --allow-writes", url.ID)
	}
	server, err := url.Start(ctx)
	if err != nil {
		return err
	}
	probe := url.Direct([]loadgen.Request{routed(c.Scenario, telling)})[0]
	asker := client{Endpoint: server.Endpoint(), patience: firstAnswerPatience}
	got, err := asker.ask(ctx, &probe, false)
	if err != nil {
		return fmt.Errorf("%w from %s to %s: %s", ErrNoAnswer, url.ID, nameOf(&probe), url.Conceal(err.Error()))
	}
	probe.Want = newIdentities(c.Table.Table).adopt(telling, probe.Want, got)
	if got.status == probe.Want.Status && bytes.Equal(got.body, probe.Want.Body) {
		return nil
	}
	return fmt.Errorf("%s is not 'routebench serve' with this table: it answered %s with %s, and was sent nothing else. "+
		"A table's requests may change or delete data, so they go only to 'routebench serve SUBJECT', started with the same --routes or --suite. "+
		"To load a service of your own, leave out the table", url.ID, nameOf(&probe), describePrivately(got.status, probe.Want.Status))
}

// mostTellingGet picks the GET whose answer repeats the most values, and so is the
// least likely to be given by chance.
func mostTellingGet(c Case) (best route.Request, found bool) {
	longest := 0
	for _, r := range workload.Sweeps(c.Table.Table, 1) {
		if length := len(routed(c.Scenario, r).Want.Body); r.Method == http.MethodGet && r.Route != route.Miss && length > longest {
			best, longest = r, length
		}
	}
	return best, longest > 0
}
